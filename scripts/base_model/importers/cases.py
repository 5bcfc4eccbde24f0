"""Finds the spans for corpora that give only calls, and drops what the words do not bear out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

from needle.train.align import align, find_words, is_choice, scalars, schema_at
from needle.train.clauses import stems
from needle.train.examples import Argument, Call, Example, Tool

from .schemas import coerce
from .spans import trim

_EARLIER_OUTPUT = re.compile(r"API_call_\d+|\$\$\$")
_FORMATS = {"date": r"(\d{4})-\d\d-\d\d", "time": r"()\d\d:\d\d(?::00)?"}


class Doubtful(ValueError):
    """The label cannot be trusted."""


@dataclass(frozen=True)
class Case:
    """An example with the tools that it calls."""

    example: Example
    tools: tuple[Tool, ...]


def _given(arguments: Mapping[str, Any], tool: Tool) -> dict[str, Any]:
    """Without the values that an earlier call supplies: no words of the request give those."""
    own = {name: value for name, value in arguments.items() if not _EARLIER_OUTPUT.search(str(value))}
    return dict(coerce(own, tool["parameters"]))


def _expect_formats(text: str, tool: Tool, arguments: Mapping[str, Any]) -> str | None:
    """Gives a format to each string parameter that holds a rewritten date or time. Returns a year that was used."""
    year = None
    for path, value in scalars(arguments):
        schema = tool["parameters"]
        for part in path:
            schema = schema.get("items", {}) if isinstance(part, int) else schema.get("properties", {}).get(part, {})
        for name, pattern in _FORMATS.items():
            if isinstance(value, str) and (match := re.fullmatch(pattern, value)) and not find_words(text, value):
                schema["format"], year = name, match[1] or year
    return year


def _reviewed(text: str, tool: Tool, argument: Argument) -> Argument | None:
    """The argument as it should be taught, or None if it should be absent."""
    schema = schema_at(tool, argument.path)
    name = next(part for part in reversed(argument.path) if isinstance(part, str))
    if schema["type"] in ("array", "object") or isinstance(argument.value, bool) != (schema["type"] == "boolean"):
        raise Doubtful("the value is of the wrong type")
    if is_choice(schema):
        if argument.value not in schema.get("enum", (True, False)):
            raise Doubtful("the value is not an option")
        hints = stems(name if schema["type"] == "boolean" else str(argument.value))
        if argument.span or (hints and 2 * len(hints & stems(text)) > len(hints)):
            return argument
        if argument.value == schema.get("default"):
            return None
        raise Doubtful("nothing in the words supports the choice")
    if not argument.span:
        return replace(argument, value=None)
    words = text[slice(*argument.span)]
    if schema["type"] != "string" or "format" in schema:
        return argument
    if words.isalpha() and stems(words) == stems(name):  # "the specified address"
        return Argument(argument.path)
    span = trim(text, argument.span, "name") if len(words.split()) <= 4 else argument.span
    return Argument(argument.path, text[slice(*span)] if span else None, span)


def case(text: str, calls: Iterable[tuple[Tool, Mapping[str, Any]]], *, unfound_share: float = 0.34) -> Case | None:
    """None if the label breaks its schema, or if more than `unfound_share` of its values are not in the words."""
    given = [(tool, _given(arguments, tool)) for tool, arguments in calls]
    tools = {tool["name"]: tool for tool, _ in given}
    expecting = deepcopy(tools)
    years = [year for tool, arguments in given if (year := _expect_formats(text, expecting[tool["name"]], arguments))]
    answers = [{"name": tool["name"], "arguments": arguments} for tool, arguments in given]
    try:
        example = align(text, list(expecting.values()), answers, system=f"date: {min(years, default='2023')}-01-01")
        reviewed = [
            replace(call, arguments=tuple(filter(None, (_reviewed(text, tools[call.tool], a) for a in call.arguments))))
            for call in example.calls
        ]
    except ValueError:
        return None
    values = [argument.value for call in reviewed for argument in call.arguments]
    if not reviewed or values.count(None) > unfound_share * len(values):
        return None
    return Case(replace(example, calls=tuple(reviewed)), tuple(tools.values()))


def amendment(before: Example, text: str, arguments: Sequence[Argument]) -> Example:
    """The turn that adds `arguments` to the one call of `before`, or changes them."""
    (call,) = before.calls
    changed = {argument.path for argument in arguments}
    kept = [replace(a, source=a.source + 1) for a in call.arguments if a.path not in changed]
    return Example(text, (Call(call.tool, (*arguments, *kept), (0, len(text))),), before, follows=True, amends=True)
