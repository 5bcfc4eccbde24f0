"""Suites: requests with the calls that they should give. See docs/suites.md for the format."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from needle.documents import Document, Location
from needle.errors import SchemaError, SuiteError
from needle.responses import Call
from needle.tools import Tool

SCHEMA_PATH = Path(__file__).with_name("suite.schema.json")

_ABSENT: Any = object()
_SCHEMA_FAULT = re.compile(r'tool (?:"(?P<name>.*?)"|(?P<number>\d+)): (?:(?P<path>.*?): )?')


@dataclass(frozen=True)
class ToolPlaces:
    """Where in a file some tools were declared."""

    document: Document
    tools: dict[Location, dict[str, Any]]

    def locate(self, error: SchemaError) -> SuiteError:
        """The core's complaint about one of the tools, with the line of the part that it names."""
        location: Location = ()
        if fault := _SCHEMA_FAULT.match(str(error)):
            path = [
                int(index) if index else key for index, key in re.findall(r"\[(\d+)]|([^.[]+)", fault["path"] or "")
            ]
            for number, (at, tool) in enumerate(self.tools.items(), 1):
                if Tool(tool).name == fault["name"] or str(number) == fault["number"]:
                    location = (*at, *(["function"] if "function" in tool else []), *path)
        return self.document.error(location, str(error))


@dataclass(frozen=True)
class Case:
    query: str
    calls: list[Call]  # Their arguments may hold {"$any": [...]}.
    kind: str = "plain"
    before: tuple[str, ...] = ()
    system: str | None = None  # The case's own facts, or else the suite's.
    line: int = 0


@dataclass(frozen=True)
class Suite:
    name: str
    path: Path
    tools: list[dict[str, Any]]
    system: str | None
    cases: list[Case]
    tool_places: ToolPlaces | None = None


def load(path: str | os.PathLike[str], text: str | None = None) -> Suite:
    """Reads a YAML or JSON suite, or `text` in its place. Raises SuiteError, which names the line."""
    document = Document(path, text)
    document.check(json.loads(SCHEMA_PATH.read_bytes()))
    written = document.value
    if isinstance(written["tools"], str):
        tools, places = load_tools(document.path.parent / written["tools"])
    else:
        tools, places = _tools(document, written["tools"], ("tools",))

    names = {Tool(each).name for each in tools}
    cases = []
    for index, case in enumerate(written["cases"]):
        for number, call in enumerate(case["calls"]):
            if call["name"] not in names:
                raise document.error(("cases", index, "calls", number), f"no tool is named {call['name']!r}")
        cases.append(
            Case(
                query=case["query"],
                calls=[Call(name=call["name"], arguments=call.get("arguments", {})) for call in case["calls"]],
                kind=case.get("kind", "plain"),
                before=tuple(case.get("before", ())),
                system=case.get("system", written.get("system")),
                line=document.line(("cases", index)),
            )
        )
    name = written.get("name", document.path.stem.removesuffix(".needle"))
    return Suite(name, document.path, tools, written.get("system"), cases, places)


def load_tools(path: str | os.PathLike[str], text: str | None = None) -> tuple[list[dict[str, Any]], ToolPlaces]:
    """The tools of a file, or of `text`, that holds a list of them, {"tools": [...]}, a suite or one tool."""
    document = Document(path, text)
    if isinstance(document.value, dict) and isinstance(document.value.get("tools"), str) and text is None:
        document = Document(document.path.parent / document.value["tools"])
    return _tools(document, document.value, ())


def load_facts(path: str | os.PathLike[str]) -> str | None:
    """The `system` that stands beside a file's tools, if any."""
    value = Document(path).value
    return value["system"] if isinstance(value, dict) and isinstance(value.get("system"), str) else None


def _tools(document: Document, value: Any, at: Location) -> tuple[list[dict[str, Any]], ToolPlaces]:
    while isinstance(value, dict) and "tools" in value:
        value, at = value["tools"], (*at, "tools")
    if not isinstance(value, list | dict):
        raise document.error(at, "expected a list of tools")
    found = {at: value} if isinstance(value, dict) else {(*at, index): each for index, each in enumerate(value)}
    for location, each in found.items():
        if not isinstance(each, dict) or not Tool(each).name:
            raise document.error(location, "a tool must be a mapping with a `name`")
    return list(found.values()), ToolPlaces(document, found)


def compare(expected: Sequence[Call], actual: Sequence[Call]) -> list[str]:
    """How the actual calls differ from the expected, a line for each difference. Empty when they are right."""
    missing, extra = unmatched(expected, actual)
    lines = []
    for call in missing:
        if namesakes := [other for other in extra if other["name"] == call["name"]]:
            nearest = min(namesakes, key=lambda other: len(_call_differences(call, other)))
            extra.remove(nearest)
            lines += _call_differences(call, nearest)
        else:
            lines.append(f"missing {show_call(call)}")
    return lines + [f"unexpected {show_call(call)}" for call in extra]


def unmatched(expected: Sequence[Call], actual: Sequence[Call]) -> tuple[list[Call], list[Call]]:
    """The expected calls and the actual calls that are left when as many as possible are paired."""
    partner: dict[int, int] = {}

    # With $any, the first fit may take the only call that suits a later one, so pairs can be undone.
    def pair(wanted: int, tried: set[int]) -> bool:
        for index, call in enumerate(actual):
            if index in tried or call["name"] != expected[wanted]["name"] or _call_differences(expected[wanted], call):
                continue
            tried.add(index)
            if index not in partner or pair(partner[index], tried):
                partner[index] = wanted
                return True
        return False

    missing = [call for wanted, call in enumerate(expected) if not pair(wanted, set())]
    return missing, [call for index, call in enumerate(actual) if index not in partner]


def show_call(call: Call) -> str:
    return f"{call['name']}({', '.join(f'{key}={_show(value)}' for key, value in call['arguments'].items())})"


def _show(value: Any) -> str:
    if isinstance(value, Mapping) and "$any" in value:
        return " or ".join(_show(_ABSENT if option is None else option) for option in value["$any"])
    return "nothing" if value is _ABSENT else json.dumps(value, ensure_ascii=False)


def _call_differences(expected: Call, actual: Call) -> list[str]:
    return list(_differences(expected["arguments"], actual["arguments"], expected["name"]))


def _differences(expected: Any, actual: Any, path: str) -> Iterator[str]:
    if isinstance(expected, Mapping) and "$any" not in expected and isinstance(actual, Mapping):
        for key in {**expected, **actual}:
            yield from _differences(expected.get(key, _ABSENT), actual.get(key, _ABSENT), f"{path}.{key}")
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        for index, (wanted, given) in enumerate(zip(expected, actual, strict=True)):
            yield from _differences(wanted, given, f"{path}.{index}")
    elif not _same(expected, actual):
        yield f"{path}: expected {_show(expected)}, got {_show(actual)}"


def _same(expected: Any, actual: Any) -> bool:
    if isinstance(expected, Mapping) and "$any" in expected:
        given = None if actual is _ABSENT else actual
        return any(not any(_differences(option, given, "")) for option in expected["$any"])
    if isinstance(expected, str) and isinstance(actual, str):
        return expected.casefold() == actual.casefold()
    return isinstance(expected, bool) == isinstance(actual, bool) and bool(expected == actual)
