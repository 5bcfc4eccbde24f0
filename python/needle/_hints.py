"""Compiles a type hint into its JSON Schema, and a function that turns such JSON into that type."""

import copy
import datetime
import re
import types
from collections import abc
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from needle import _json
from needle._members import Member, Scope, is_pydantic, is_record, members_of
from needle.errors import SchemaError
from needle.fields import FieldInfo, field_info

Schema = dict[str, Any]

_NULL = {"type": "null"}
_DURATION = re.compile(r"P(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?)?")


@dataclass(frozen=True)
class Codec:
    """`read` raises TypeError or ValueError for JSON of another shape, which is how a union picks its branch."""

    schema: Schema
    read: Callable[[Any], Any]


def _read_duration(text: str) -> datetime.timedelta:
    if not (found := _DURATION.fullmatch(text)):
        raise ValueError(f"{text!r} is no duration of a fixed length")
    weeks, days, hours, minutes, seconds = map(float, found.groups("0"))
    return datetime.timedelta(weeks=weeks, days=days, hours=hours, minutes=minutes, seconds=seconds)


def _expect(value: Any, *kinds: type) -> Any:
    if type(value) not in kinds:
        raise TypeError(f"expected {kinds[0].__name__}, not {value!r}")
    return value


def _text(parse: Callable[[str], Any], **keywords: str) -> Codec:
    return Codec({"type": "string", **keywords}, lambda value: parse(_expect(value, str)))


_SCALARS: dict[Any, Codec] = {
    Any: Codec({}, lambda value: value),
    type(None): Codec(_NULL, lambda value: _expect(value, type(None))),
    str: _text(str),
    bool: Codec({"type": "boolean"}, lambda value: _expect(value, bool)),
    int: Codec({"type": "integer"}, lambda value: _expect(value, int)),
    float: Codec({"type": "number"}, lambda value: float(_expect(value, float, int))),
    Decimal: Codec({"type": "number"}, lambda value: Decimal(str(_expect(value, float, int)))),
    datetime.date: _text(datetime.date.fromisoformat, format="date"),
    datetime.time: _text(datetime.time.fromisoformat, format="time"),
    datetime.datetime: _text(datetime.datetime.fromisoformat, format="date-time"),
    datetime.timedelta: _text(_read_duration, format="duration"),
}

_COLLECTIONS: dict[Any, type] = {
    **dict.fromkeys([list, abc.Sequence, abc.MutableSequence, abc.Collection, abc.Iterable], list),
    **dict.fromkeys([set, abc.Set, abc.MutableSet], set),
    frozenset: frozenset,
    tuple: tuple,
}


def _choice(options: list[Any]) -> Codec:
    """Enum members go by their names where their values, such as 1 and 2, would say nothing to the model."""
    labels = [each.name if isinstance(each, Enum) and not isinstance(each.value, str) else each for each in options]
    labels = _json.plain(labels)
    kinds = {_SCALARS[type(label)].schema["type"] for label in labels}
    schema = {"type": kinds.pop()} if len(kinds) == 1 else {}
    return Codec({**schema, "enum": labels}, lambda value: options[labels.index(value)])


def _union(branches: list[Codec]) -> Codec:
    def read(value: Any) -> Any:
        for branch in branches[:-1]:
            try:
                return branch.read(value)
            except (TypeError, ValueError):
                continue
        return branches[-1].read(value)

    return Codec({"anyOf": [branch.schema for branch in branches]}, read)


def _constrain(schema: Schema, keywords: Schema) -> Schema:
    """Adds a Field's keywords. In a union they go on each branch but null, so that `enum` does not rule null out."""
    if "anyOf" in schema:
        shared = {key: value for key, value in keywords.items() if key == "description"}
        rules = {key: value for key, value in keywords.items() if key != "description"}
        branches = [branch if branch == _NULL else _constrain(branch, rules) for branch in schema["anyOf"]]
        return {**schema, "anyOf": branches, **shared}
    if schema.get("type") == "array":
        keywords = {key.replace("Length", "Items"): value for key, value in keywords.items()}
        if "enum" in keywords:
            schema = {**schema, "items": _constrain(schema["items"], {"enum": keywords.pop("enum")})}
    return {**schema, **_json.plain(keywords)}


def _property(member: Member, schema: Schema) -> Schema:
    if not member.required and _NULL in schema.get("anyOf", ()):
        # An optional argument is left out, and never null.
        branches = [branch for branch in schema["anyOf"] if branch != _NULL]
        rest = {key: value for key, value in schema.items() if key != "anyOf"}
        schema = {**branches[0], **rest} if len(branches) == 1 else {"anyOf": branches, **rest}
    if member.description:
        schema = {**schema, "description": schema.get("description", member.description)}
    if isinstance(member.default, Enum):
        return {**schema, "default": _choice([member.default]).schema["enum"][0]}
    if isinstance(member.default, str | int | float):
        return {**schema, "default": _json.plain(member.default)}
    return schema


class Compiler:
    """Compiles the hints of one tool. Their schemas may refer to `definitions`, which belongs at the root as $defs."""

    def __init__(self, tool: str, scope: Scope) -> None:
        self.definitions: dict[str, Schema] = {}
        self._tool = tool
        self._scope = scope
        self._open: dict[Any, Codec] = {}  # References to the records that are being compiled.
        self._recursive: set[Any] = set()

    def call(self, target: Any, path: str = "") -> Codec:
        """For a function or a class: reading an object calls it."""
        if is_pydantic(target):
            return self._pydantic(target, path)
        name = f"{getattr(target, '__name__', 'Record')}{len(self.definitions) + len(self._open)}"
        self._open[target] = Codec({"$ref": f"#/$defs/{name}"}, lambda value: read(value))
        try:
            members = list(members_of(target, self._scope))
        except NameError as error:
            raise self._refuse(path, f"a type hint cannot be resolved: {error}") from None
        codecs = {member.name: self._compile(member.hint, f"{path}.{member.name}".lstrip(".")) for member in members}
        del self._open[target]

        def read(value: Any) -> Any:
            given = _expect(value, dict)
            if unknown := given.keys() - codecs.keys():
                raise TypeError(f"unexpected arguments {sorted(unknown)}")
            values = {}
            for member in members:
                if member.name in given:
                    values[member.name] = codecs[member.name].read(given[member.name])
                elif member.required:
                    raise TypeError(f"the argument {member.name!r} is missing")
                elif member.default_in_field or member.positional:
                    values[member.name] = copy.copy(member.default)
            return target(*[values.pop(member.name) for member in members if member.positional], **values)

        schema = {
            "type": "object",
            "properties": {member.name: _property(member, codecs[member.name].schema) for member in members},
            "required": [member.name for member in members if member.required],
        }
        if target in self._recursive:
            self.definitions[name] = schema
        return Codec(schema, read)

    def _pydantic(self, model: Any, path: str) -> Codec:
        for name, field in model.model_fields.items():
            if any(isinstance(marker, FieldInfo) for marker in (field.default, *field.metadata)):
                cause = "a Pydantic model needs pydantic.Field, and would ignore needle.Field"
                raise self._refuse(f"{path}.{name}".lstrip("."), cause)
        prefix = f"{model.__name__}{len(self.definitions)}." if self._open else ""
        prefix = re.sub(r"[^\w.]", "_", prefix)
        schema = model.model_json_schema(ref_template=f"#/$defs/{prefix}{{model}}")
        definitions = schema.pop("$defs", {})
        self.definitions.update({prefix + name: definition for name, definition in definitions.items()})
        if "$ref" in schema:  # A model that holds itself.
            schema = self.definitions[schema["$ref"].rpartition("/")[2]]
        return Codec(schema, lambda value: model.model_validate_json(_json.encode(value)))

    def _compile(self, hint: Any, path: str) -> Codec:
        origin, arguments = get_origin(hint) or hint, get_args(hint)
        if origin is Annotated:
            return self._annotated(self._compile(arguments[0], path), arguments[1:])
        if origin is Literal:
            return _choice(list(arguments))
        if origin in (Union, types.UnionType):
            return _union([self._compile(argument, path) for argument in arguments])
        if origin in _SCALARS:
            return _SCALARS[origin]
        if origin in _COLLECTIONS:
            return self._collection(_COLLECTIONS[origin], arguments, path)
        if origin in (dict, Mapping):
            return Codec({"type": "object"}, lambda value: _expect(value, dict))
        if origin in self._open:
            self._recursive.add(origin)
            return self._open[origin]
        if is_record(origin) or is_pydantic(origin):
            return self.call(origin, path)
        if isinstance(origin, type) and issubclass(origin, Enum):
            return _choice(list(origin))
        if isinstance(origin, type) and issubclass(origin, str | PurePath):
            return _text(origin)
        if getattr(origin, "__module__", None) == "uuid":
            return _text(origin, format="uuid")
        if inner := getattr(hint, "__supertype__", None) or getattr(hint, "__value__", None):  # NewType, or `type X =`
            return self._compile(inner, path)
        raise self._refuse(path, f"{hint!r} has no JSON Schema")

    def _annotated(self, codec: Codec, markers: tuple[Any, ...]) -> Codec:
        schema = codec.schema
        for marker in markers:
            if isinstance(marker, str):
                schema = {**schema, "description": marker}
            elif info := field_info(marker):
                schema = _constrain(schema, info.keywords)
        return Codec(schema, codec.read)

    def _collection(self, kind: type, arguments: tuple[Any, ...], path: str) -> Codec:
        rules: Schema = {"uniqueItems": True} if kind in (set, frozenset) else {}
        if kind is tuple and arguments and arguments[-1] is not ...:
            if any(argument != arguments[0] for argument in arguments):
                raise self._refuse(path, "a tuple's items must have one type; use a dataclass")
            rules = {"minItems": len(arguments), "maxItems": len(arguments)}
        item = self._compile(arguments[0] if arguments else str, path)
        schema = {"type": "array", "items": item.schema, **rules}
        return Codec(schema, lambda value: kind(map(item.read, _expect(value, list))))

    def _refuse(self, path: str, cause: str) -> SchemaError:
        return SchemaError(f"tool {self._tool!r}{f', parameter {path!r}' if path else ''}: {cause}")
