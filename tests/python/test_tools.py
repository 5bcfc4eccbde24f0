"""Hints and docstrings become schemas, and arguments become the hinted types. The model plays no part."""

import dataclasses
import datetime
import enum
import functools
import uuid
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, NewType, Optional, TypedDict

import jsonschema
import pydantic
import pytest

from needle import Field, Needle, SchemaError, Tool, tool


class Colour(enum.Enum):
    RED = "red"
    GREEN = "green"


class Speed(enum.IntEnum):
    SLOW = 1
    FAST = 2


@dataclasses.dataclass
class Address:
    city: str
    floor: int = 0


class Guest(pydantic.BaseModel):
    name: str
    born: datetime.date | None = None
    colour: Colour = Colour.RED


class Size(TypedDict):
    width: float


class Point(NamedTuple):
    x: int


@dataclasses.dataclass
class Folder:
    name: str
    folders: list["Folder"] = dataclasses.field(default_factory=list)


def declared(target):
    """The tool for `target`, once both the core and jsonschema have accepted its schema."""
    found = Tool.of(target)
    jsonschema.Draft202012Validator.check_schema(found.schema["parameters"])
    Needle([found]).close()
    return found


def taking(hint, *default):
    def echo(value):
        return value

    echo.__annotations__, echo.__defaults__ = {"value": hint}, default
    return declared(echo)


def schema_of(found):
    return found.schema["parameters"]["properties"]["value"]


def record(**properties):
    return {"type": "object", "properties": properties, "required": list(properties)[:1]}


STRING, INTEGER, NUMBER = {"type": "string"}, {"type": "integer"}, {"type": "number"}
ADDRESS = record(city=STRING, floor={**INTEGER, "default": 0})
UUID = "123e4567-e89b-12d3-a456-426614174000"


@pytest.mark.parametrize(
    ("hint", "schema", "argument", "received"),
    [
        (str, STRING, "hi", "hi"),
        (int, INTEGER, 2**63 - 1, 2**63 - 1),
        (float, NUMBER, 3, 3.0),
        (bool, {"type": "boolean"}, False, False),
        (Decimal, NUMBER, 19.99, Decimal("19.99")),
        (Any, {}, "hi", "hi"),
        (Path, STRING, "a.txt", Path("a.txt")),
        (uuid.UUID, {**STRING, "format": "uuid"}, UUID, uuid.UUID(UUID)),
        (NewType("UserId", int), INTEGER, 7, 7),
        (datetime.date, {**STRING, "format": "date"}, "2027-03-10", datetime.date(2027, 3, 10)),
        (datetime.time, {**STRING, "format": "time"}, "09:30:00", datetime.time(9, 30)),
        (
            datetime.datetime,
            {**STRING, "format": "date-time"},
            "2027-03-10T09:30:00",
            datetime.datetime(2027, 3, 10, 9, 30),
        ),
        (datetime.timedelta, {**STRING, "format": "duration"}, "PT1H15M", datetime.timedelta(minutes=75)),
        (Literal["low", "high"], {**STRING, "enum": ["low", "high"]}, "low", "low"),
        (Literal[1, "max"], {"enum": [1, "max"]}, 1, 1),
        (Colour, {**STRING, "enum": ["red", "green"]}, "green", Colour.GREEN),
        (Speed, {**STRING, "enum": ["SLOW", "FAST"]}, "FAST", Speed.FAST),
        (Optional[int], {"anyOf": [INTEGER, {"type": "null"}]}, None, None),  # noqa: UP045
        (int | str, {"anyOf": [INTEGER, STRING]}, "five", "five"),
        (list[int], {"type": "array", "items": INTEGER}, [1, 2], [1, 2]),
        (Sequence[float], {"type": "array", "items": NUMBER}, [1], [1.0]),
        (set[str], {"type": "array", "items": STRING, "uniqueItems": True}, ["a"], {"a"}),
        (tuple[int, ...], {"type": "array", "items": INTEGER}, [1], (1,)),
        (tuple[int, int], {"type": "array", "items": INTEGER, "minItems": 2, "maxItems": 2}, [1, 2], (1, 2)),
        (dict[str, int], {"type": "object"}, {}, {}),
        (Annotated[int, "How many."], {**INTEGER, "description": "How many."}, 1, 1),
        (Annotated[int, pydantic.Field(ge=1)], {**INTEGER, "minimum": 1}, 1, 1),
        (Address, ADDRESS, {"city": "Oslo"}, Address("Oslo")),
        (list[Address], {"type": "array", "items": ADDRESS}, [{"city": "Oslo", "floor": 2}], [Address("Oslo", 2)]),
        (Size, record(width=NUMBER), {"width": 2}, {"width": 2.0}),
        (Point, record(x=INTEGER), {"x": 1}, Point(1)),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_hint_gives_its_schema_and_its_type(hint, schema, argument, received):
    found = taking(hint)
    assert schema_of(found) == schema
    assert found.schema["parameters"]["required"] == ["value"]
    assert repr(found.handler(value=argument)) == repr(received)


@pytest.mark.parametrize(
    ("hint", "options", "keywords"),
    [
        (str, {"description": "Which."}, {"description": "Which."}),
        (str, {"enum": ("a", "b")}, {"enum": ["a", "b"]}),
        (str, {"const": "a"}, {"const": "a"}),
        (int, {"ge": 0, "le": 9}, {"minimum": 0, "maximum": 9}),
        (float, {"gt": 0, "lt": 1}, {"exclusiveMinimum": 0, "exclusiveMaximum": 1}),
        (int, {"multiple_of": 5}, {"multipleOf": 5}),
        (str, {"min_length": 0, "max_length": 8}, {"minLength": 0, "maxLength": 8}),
        (str, {"pattern": "^[A-Z]+$"}, {"pattern": "^[A-Z]+$"}),
        (str, {"format": "email"}, {"format": "email"}),
        (list[str], {"min_items": 1, "max_items": 3}, {"minItems": 1, "maxItems": 3}),
        (list[str], {"unique_items": True}, {"uniqueItems": True}),
        (list[str], {"max_length": 3}, {"maxItems": 3}),
        (list[str], {"enum": ["a"]}, {"items": {**STRING, "enum": ["a"]}}),
    ],
    ids=str,
)
def test_a_field_option_gives_its_keyword(hint, options, keywords):
    for found in (taking(hint, Field(**options)), taking(Annotated[hint, Field(**options)])):
        assert schema_of(found) == schema_of(taking(hint)) | keywords
        assert found.schema["parameters"]["required"] == ["value"]


@pytest.mark.parametrize("declaration", [(int, 5), (int, Field(5)), (Annotated[int, Field(default=5)],)])
def test_a_default_makes_it_optional_and_reaches_the_handler(declaration):
    found = taking(*declaration)
    assert found.schema["parameters"]["required"] == []
    assert (found.handler(), found.handler(value=6)) == (5, 6)


def test_an_optional_argument_is_absent_and_never_null():
    found = taking(int | None, Field(None, ge=1, description="How many."))
    assert schema_of(found) == {**INTEGER, "minimum": 1, "description": "How many."}
    assert found.handler() is None


def test_a_list_default_is_not_shared():
    found = taking(list[str], Field([]))
    found.handler().append("left over")
    assert found.handler() == []


def test_a_pydantic_model_is_a_tool():
    found = declared(Guest)
    assert (found.name, found.schema["parameters"]["required"]) == ("Guest", ["name"])
    assert found.handler(name="Ada", born="1990-05-01") == Guest(name="Ada", born=datetime.date(1990, 5, 1))


def test_a_nested_pydantic_model_keeps_its_definitions():
    found = taking(list[Guest])
    arguments = {"value": [{"name": "Ada", "colour": "green"}]}
    jsonschema.validate(arguments, found.schema["parameters"])
    assert found.handler(**arguments) == [Guest(name="Ada", colour=Colour.GREEN)]


@pytest.mark.parametrize("declaration", [(int, Field(le=9)), (Annotated[int, Field(le=9)], ...)])
def test_our_field_in_a_pydantic_model_is_refused(declaration):
    with pytest.raises(SchemaError, match=r"'count'.*pydantic\.Field"):
        Tool.of(pydantic.create_model("Order", count=declaration))


def test_a_dataclass_is_a_tool():
    @dataclasses.dataclass
    class Order:
        """Order a dish."""

        dish: str = Field(description="From the menu.")
        count: int = Field(1, le=9)

    found = declared(Order)
    assert found.schema == {
        "name": "Order",
        "description": "Order a dish.",
        "parameters": record(
            dish={**STRING, "description": "From the menu."}, count={**INTEGER, "maximum": 9, "default": 1}
        ),
    }
    assert found.handler(dish="soup") == Order("soup", 1)
    assert "description" not in declared(Address).schema


def test_a_record_may_hold_itself():
    found, arguments = declared(Folder), {"name": "a", "folders": [{"name": "b"}]}
    jsonschema.validate(arguments, found.schema["parameters"])
    assert found.handler(**arguments) == Folder("a", [Folder("b")])


@pytest.mark.parametrize(
    "parameters",
    [
        "Args:\n    room (str): Which room,\n        by name.\n    level: From 0: dark.\n\nReturns:\n    level: No.",
        ":param str room: Which room,\n    by name.\n:param level: From 0: dark.\n:returns: No.",
    ],
    ids=["google", "sphinx"],
)
def test_the_docstring_describes_the_tool_and_its_parameters(parameters):
    def dim(room: str, level: int): ...

    dim.__doc__ = f"Dim the lights\nof one room.\n\n{parameters}"
    schema = declared(dim).schema
    assert schema["description"] == "Dim the lights of one room."
    described = [each["description"] for each in schema["parameters"]["properties"].values()]
    assert described == ["Which room, by name.", "From 0: dark."]


def test_the_decorator_takes_options_and_leaves_the_function_callable():
    @tool(name="erase", description="Erase a file.", confirm=True)
    def delete(path: str):
        return path

    assert delete("a") == "a"
    assert declared(delete).schema == {
        "name": "erase",
        "description": "Erase a file.",
        "parameters": record(path=STRING),
        "confirm": True,
    }


def test_a_quoted_hint_may_name_a_local_type():
    class Mood(enum.Enum):
        CALM = "calm"

    @tool
    def set_mood(mood: "Mood") -> "NeverImported":  # noqa: F821
        return mood

    assert declared(set_mood).handler(mood="calm") is Mood.CALM


def test_methods_partials_and_unhinted_parameters():
    class Home:
        @tool
        def dim(self, room, /, level=50, *rest, **options):
            return self, room, level

    home = Home()
    found = declared(home.dim)
    assert found.schema["parameters"] == record(room=STRING, level={**INTEGER, "default": 50})
    assert found.handler(room="hall") == (home, "hall", 50)

    found = declared(functools.partial(home.dim, level=0))
    assert (found.name, found.schema["parameters"]) == ("dim", record(room=STRING))
    assert found.handler(room="hall") == (home, "hall", 0)


@pytest.mark.parametrize(
    ("hint", "cause"),
    [(bytes, "'value'.*bytes.*no JSON Schema"), (tuple[int, str], "'value'.*one type"), ("Missing", "Missing")],
)
def test_a_hint_without_a_schema_is_refused(hint, cause):
    with pytest.raises(SchemaError, match=f"tool 'echo'.*{cause}"):
        taking(hint)


def test_something_else_is_no_tool():
    with pytest.raises(SchemaError, match="42 is no tool"):
        Needle([42])
