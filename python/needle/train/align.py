"""Turns a request and its answers into an example, by finding the words that each value came from."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from .clauses import Mention, divide, spoken_order, stems
from .examples import LOCATION, Argument, Call, Example, Path, Span, Tool
from .values import find_values

Schema = Mapping[str, Any]

_CONVERTED_FORMATS = ("date", "time", "date-time", "duration")
_PYTHON_TYPES = {"int": "integer", "float": "number", "bool": "boolean"}
_CUE_REACH = 32  # Characters before a value in which its parameter's name counts as pointing at it.


@dataclass(frozen=True)
class Unfound:
    """A value that the example cannot teach."""

    tool: str
    path: Path
    value: Any
    reason: str

    def __str__(self) -> str:
        return f"{self.tool}.{'.'.join(map(str, self.path))} = {self.value!r}: {self.reason}"


@dataclass
class _Leaf:
    path: Path
    value: Any
    places: list[Span]
    choice: bool
    span: Span | None = None


def _plain(schema: Schema, root: Schema) -> Schema:
    """The schema behind references and optional types."""
    for _ in range(16):
        if "$ref" in schema:
            target = root
            for part in schema["$ref"].split("/")[1:]:
                target = target.get(part, {})
        elif branches := [b for key in ("anyOf", "oneOf", "allOf") for b in schema.get(key, ())]:
            branches = [branch for branch in branches if branch.get("type") != "null"]
            target = branches[0] if branches else {}
            if len(branches) > 1 and all(map(is_choice, branches)):
                target = {"enum": [option for branch in branches for option in options(branch)]}
        else:
            break
        schema = {**target, **{k: v for k, v in schema.items() if k not in ("$ref", "anyOf", "oneOf", "allOf")}}
    if isinstance(schema.get("type"), list):
        schema = {**schema, "type": next((name for name in schema["type"] if name != "null"), "null")}
    return {**schema, "type": _PYTHON_TYPES[schema["type"]]} if schema.get("type") in _PYTHON_TYPES else schema


def schema_at(tool: Tool, path: Path) -> Schema:
    """The schema of a place in a tool's arguments. Raises ValueError if the tool has no such place."""
    root = tool.get("parameters", {})
    is_bare = "properties" not in root and all(isinstance(member, Mapping) for member in root.values())
    schema = {"properties": root} if is_bare else _plain(root, root)
    for part in path:
        inner = schema.get("items") if isinstance(part, int) else schema.get("properties", {}).get(part)
        if not isinstance(inner, Mapping):
            raise ValueError(f"{tool['name']} has no parameter {'.'.join(map(str, path))}")
        schema = _plain(inner, root)
    return schema


def is_choice(schema: Schema) -> bool:
    return "enum" in schema or "const" in schema or schema.get("type") == "boolean"


def options(choice: Schema) -> list[Any]:
    return list(choice.get("enum", [choice["const"]] if "const" in choice else [True, False]))


def _is_converted(schema: Schema) -> bool:
    return schema.get("type") in ("integer", "number") or schema.get("format") in _CONVERTED_FORMATS


def scalars(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """The values within some arguments. A null or an empty string is a value not given."""
    if isinstance(value, Mapping | list):
        for key, inner in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from scalars(inner, (*path, key))
    elif value is not None and value != "":
        yield path, value


def find_words(text: str, words: str, *, gap: str = r"\s+") -> list[Span]:
    """Where the words stand whole in the text, ignoring case. `gap` matches what may divide them."""
    parts = [re.escape(part) for part in re.split(gap, words) if part]
    pattern = rf"(?<!\w)(?<!\d[.,:](?=\d)){gap.join(parts)}(?!\w)(?!(?<=\d)[.,:]\d)" if parts else "(?!)"
    return [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]


def _name(path: Path) -> str:
    return next(part for part in reversed(path) if isinstance(part, str))


def _same(read: Any, wanted: Any) -> bool:
    if isinstance(read, str) and isinstance(wanted, str):
        return wanted.removesuffix("Z") in (read, read.removesuffix(":00"))
    return bool(read == wanted)


def _places(text: str, tool: Tool, path: Path, value: Any, system: str | None) -> list[Span]:
    schema = schema_at(tool, path)
    if isinstance(value, bool):
        return []
    if is_choice(schema):
        return find_words(text, re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(value)), gap=r"[\s_-]+") or find_words(
            text, str(value)
        )
    if not _is_converted(schema) and (places := find_words(text, str(value))):
        return places
    # A string with no format is converted too, if its description asks for a date or a time.
    mentions = find_values(
        text, _name(path), dict(schema), tool=tool["name"], date=_fact(system, "date"), locale=_fact(system, "locale")
    )
    return [span for span, read in mentions if _same(read, value)]


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _anchors(own: Sequence[_Leaf], calls: Sequence[Sequence[_Leaf]]) -> list[Span]:
    """The values that are said once and that no other call could claim."""
    claimed = [place for call in calls if call is not own for leaf in call for place in leaf.places]
    single = [leaf.places[0] for leaf in own if len(leaf.places) == 1]
    return [place for place in single if not any(_overlap(place, other) for other in claimed)]


def _assign(text: str, leaves: Sequence[_Leaf], clause: Span | None, taken: list[Span]) -> None:
    """Gives each of a call's values its likeliest place. Those with the least freedom choose first."""
    own: list[Span] = []

    def merit(leaf: _Leaf, place: Span) -> tuple[int, ...]:
        start, end = place
        lead = re.split(r"[,;.] ", text[max(0, start - _CUE_REACH) : start])[-1]
        return (
            not any(_overlap(place, other) for other in own),
            clause is None or _overlap(place, clause),
            not any(_overlap(place, other) for other in taken),
            start > 0 and text[start - 1] in "\"'“‘",
            len(stems(_name(leaf.path)) & stems(lead)),
            text[start:end] == leaf.value,
            -min((abs(start - other[0]) for other in own), default=0) if clause is None else 0,
            -start,
        )

    for leaf in sorted(leaves, key=lambda leaf: (leaf.choice, len(leaf.places), -len(str(leaf.value)))):
        if leaf.places:
            leaf.span = max(leaf.places, key=lambda place: merit(leaf, place))
            own.append(leaf.span)
    taken += own


def _argument(leaf: _Leaf, tool: Tool, earlier: Sequence[str], system: str | None) -> Argument:
    """A value that the request lacks is looked for in the earlier turns, and then in the location."""
    argument = Argument(leaf.path, leaf.value, leaf.span)
    if leaf.span:
        return argument
    for back, text in enumerate(earlier, 1):
        if places := _places(text, tool, leaf.path, leaf.value, system):
            return replace(argument, span=places[-1], source=back)
    if places := find_words(_fact(system, "location") or "", str(leaf.value), gap=r"[\s_-]+"):
        return replace(argument, span=places[0], source=LOCATION)
    return argument


def _fact(system: str | None, key: str) -> str | None:
    match = re.search(rf"(?:^|[;\n])\s*{key}\s*:([^;\n]*)", system or "", re.IGNORECASE)
    return match[1].strip() or None if match else None


def _tool(tools: Sequence[Tool], name: str) -> Tool:
    for tool in tools:
        if tool["name"] == name:
            return tool
    raise ValueError(f"no tool is named {name}")


def align(
    query: str,
    tools: Sequence[Tool],
    answers: Sequence[Mapping[str, Any]],
    *,
    system: str | None = None,
    earlier: Sequence[str] = (),
) -> Example:
    """The example that teaches `answers`, each `{"name", "arguments"}`, for `query`.

    A value whose words are not found has no span; `unfound` lists those. `system` gives the facts, and `earlier`
    the turns before, latest first. Raises ValueError if an answer names a tool or parameter that `tools` lacks.
    """
    called = [_tool(tools, answer["name"]) for answer in answers]
    leaves: list[list[_Leaf]] = []
    for tool, answer in zip(called, answers, strict=True):
        values = [(path, value, schema_at(tool, path)) for path, value in scalars(answer.get("arguments") or {})]
        leaves.append([_Leaf(p, v, _places(query, tool, p, v, system), is_choice(s)) for p, v, s in values])

    mentions = [Mention(tool, _anchors(own, leaves)) for tool, own in zip(called, leaves, strict=True)]
    order = spoken_order(query, mentions)
    clauses = divide(query, [mentions[index] for index in order]) if order else []
    calls = []
    taken: list[Span] = []
    for index, clause in zip(order, clauses, strict=True):
        _assign(query, leaves[index], clause, taken)
        arguments = tuple(_argument(leaf, called[index], earlier, system) for leaf in leaves[index])
        calls.append(Call(called[index]["name"], arguments, clause))
    return Example(query, tuple(calls), location=_fact(system, "location"))


def _reason(argument: Argument, schema: Schema) -> str | None:
    if is_choice(schema):
        return None if argument.value in options(schema) else "it is not one of the parameter's options"
    if argument.span:
        return None
    if schema.get("type") in ("integer", "number") and isinstance(argument.value, str):
        return "it is a string, and the parameter takes a number"
    if schema.get("format") in ("date", "date-time"):
        return "no words of the request convert to it; write it in ISO 8601, and give a relative date the `date` fact"
    if _is_converted(schema):
        return "no words of the request convert to it"
    return "the request does not contain these words, and a string is copied from the request"


def unfound(example: Example, tools: Sequence[Tool]) -> list[Unfound]:
    """The values of an aligned example that training cannot use. A choice needs no words, only to be an option."""
    return [
        Unfound(call.tool, argument.path, argument.value, reason)
        for call in example.calls
        for argument in call.arguments
        if (reason := _reason(argument, schema_at(_tool(tools, call.tool), argument.path)))
    ]
