"""Declarations as other libraries write them, with all the keys that a person would leave out."""

import datetime
import decimal
import enum
import uuid
from typing import Annotated, Literal

import jsonschema
import pydantic
import pytest

from needle import Needle, SchemaError

NAMED = {"name": "get_forecast", "description": "Get the weather forecast for a city."}

# Strict mode requires every property, so one that is optional must allow null.
STRICT = {
    "$defs": {"Scale": {"enum": ["celsius", "fahrenheit"], "title": "Scale", "type": "string"}},
    "title": "Forecast",
    "type": "object",
    "properties": {
        "city": {"title": "City", "type": "string"},
        "days": {"type": ["integer", "null"], "minimum": 1},
        "scale": {"anyOf": [{"$ref": "#/$defs/Scale"}, {"type": "null"}]},
    },
    "required": ["city", "days", "scale"],
    "additionalProperties": False,
}
FROM_HINTS = {
    "type": "object",
    "properties": {
        "city": {"type": "string"},
        "days": {"anyOf": [{"type": "integer"}, {"type": "null"}], "default": None},
    },
    "required": ["city"],
}
DRAFT_7 = {
    "$schema": "http://json-schema.org/draft-07/schema#",
    "type": "object",
    "properties": {
        "city": {"type": "string", "minLength": 1},
        "days": {"type": "integer", "exclusiveMinimum": 0, "maximum": 2**53 - 1, "default": 3},
    },
    "required": ["city"],
    "additionalProperties": False,
}
UNSET = dict.fromkeys(["title", "icons", "annotations", "execution", "_meta"])
OUTPUT = {"outputSchema": {"type": "object", "patternProperties": {"^t": {"type": "number"}}}}

DECLARATIONS = {
    "OpenAI's strict mode": (
        [{"type": "function", "function": NAMED | {"strict": True, "parameters": STRICT}}],
        STRICT,
        {"city": "Oslo", "days": None, "scale": None},
    ),
    "an MCP server in Python": (
        {"tools": [NAMED | UNSET | OUTPUT | {"inputSchema": FROM_HINTS}], "nextCursor": None},
        FROM_HINTS,
        {"city": "Oslo"},
    ),
    "an MCP server with draft 7": (
        {"tools": [NAMED | {"title": "Forecast", "annotations": {"readOnlyHint": True}, "inputSchema": DRAFT_7}]},
        DRAFT_7,
        {"city": "Oslo"},
    ),
}


@pytest.mark.parametrize(("tools", "schema", "arguments"), DECLARATIONS.values(), ids=list(DECLARATIONS))
def test_a_declaration_gives_a_valid_call(tools, schema, arguments):
    with Needle(tools) as agent:
        calls = agent.complete("get the weather forecast for Oslo")["function_calls"]
    assert calls == [{"name": "get_forecast", "arguments": arguments}]
    jsonschema.validate(arguments, schema)


class Scale(enum.Enum):
    CELSIUS = "celsius"
    FAHRENHEIT = "fahrenheit"


class Coast(pydantic.BaseModel):
    terrain: Literal["coast"]
    tide_table: bool


class Peak(pydantic.BaseModel):
    terrain: Literal["peak"]
    altitude: int


def forecast_with(hint):
    return pydantic.create_model("get_forecast", __doc__=NAMED["description"], city=(str, ...), extra=(hint, None))


@pytest.mark.parametrize(
    "hint",
    [
        Annotated[decimal.Decimal, pydantic.Field(gt=0, max_digits=6, decimal_places=2)],
        Annotated[Coast | Peak, pydantic.Field(discriminator="terrain")],
        datetime.timedelta,
        dict[Scale, int],
        pydantic.HttpUrl,
        pydantic.JsonValue,
        Scale | None,
        set[uuid.UUID],
        tuple[float, float],
    ],
    ids=["decimal", "discriminated", "timedelta", "map", "url", "json", "enum", "set", "tuple"],
)
def test_what_pydantic_writes_for_a_type(hint):
    with Needle([forecast_with(hint)]) as agent:
        calls = agent.complete("get the weather forecast for Oslo")["function_calls"]
    assert calls == [{"name": "get_forecast", "arguments": {"city": "Oslo"}}]


def test_what_cannot_be_enforced_is_named():
    with pytest.raises(SchemaError, match=r"get_forecast.*extra.*patternProperties"):
        Needle([forecast_with(dict[Annotated[str, pydantic.Field(pattern="^t")], int])])
