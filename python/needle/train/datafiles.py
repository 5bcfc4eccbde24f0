"""Reads the cases that a user tunes or calibrates on: suite files, and JSON Lines of query, tools and answers."""

from __future__ import annotations

import json
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from .. import suites
from ..agent import Needle
from ..documents import read_text
from ..errors import SuiteError
from ..responses import Call
from ..suites import Case, Suite
from ..tools import Tool

TRAINED_ON = "training.requests"
"""The tensor of a tuned model that holds the `checksum` of each case that it was trained on."""

_BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")


def load(paths: Iterable[Path]) -> list[Suite]:
    """A JSON Lines file gives a suite for each set of tools. Raises SuiteError, which names the line."""
    return [suite for path in paths for suite in _load(path)]


def checksum(case: Case) -> int:
    """31 bits that stand for what is said, whatever its case and punctuation."""
    return zlib.crc32(" ".join(re.findall(r"\w+", " ".join([*case.before, case.query]).casefold())).encode()) >> 1


def split(loaded: Sequence[Suite], share: float) -> tuple[list[Suite], list[Suite]]:
    """The cases to train on, and about `share` of them to hold out. Repeats of a request stay on one side."""
    checksums = sorted({checksum(case) for suite in loaded for case in suite.cases})
    held = set(checksums[: int(share * len(checksums))])
    return without(loaded, held), without(loaded, set(checksums) - held)


def without(loaded: Sequence[Suite], checksums: set[int]) -> list[Suite]:
    kept = (replace(suite, cases=[c for c in suite.cases if checksum(c) not in checksums]) for suite in loaded)
    return [suite for suite in kept if suite.cases]


def count(loaded: Sequence[Suite]) -> int:
    return sum(len(suite.cases) for suite in loaded)


def _load(path: Path) -> list[Suite]:
    if path.suffix.lower() in (".yaml", ".yml"):
        return [suites.load(path)]
    grouped: dict[str, Suite] = {}
    for line, record in _records(path):
        if isinstance(record, dict) and "cases" in record and not grouped:
            return [suites.load(path)]
        try:
            tools, case = _case(record, path.parent, line)
            if (declared := json.dumps(tools)) not in grouped:
                Needle(tools, generator=False).close()  # A bad schema is reported here, where its line is known.
                grouped[declared] = Suite(path.stem, path, tools, None, [])
        except ValueError as error:
            raise SuiteError(path, line, str(error)) from None
        grouped[declared].cases.append(case)
    if not grouped:
        raise SuiteError(path, 1, "it holds no examples")
    return list(grouped.values())


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is no JSON value; write null")


def _records(path: Path) -> Iterator[tuple[int, Any]]:
    """Each value with its line, whether they stand one to a line, spread over several, or in an array."""
    text = read_text(path)
    decoder, line, start, end = json.JSONDecoder(parse_constant=_refuse_constant), 1, 0, 0
    while (gap := _BETWEEN_RECORDS.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            record, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise SuiteError(path, line, f"the example that starts here is not JSON: {error}") from None
        yield line, record


def _unpacked(holder: dict[str, Any], key: str) -> Any:
    """Many data sets, and OpenAI's `arguments`, keep JSON within a string."""
    value = holder.get(key)
    if not (isinstance(value, str) and value.lstrip()[:1] in ("[", "{")):
        return value
    try:
        return json.loads(value, parse_constant=_refuse_constant)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"`{key}` is a string that is not JSON: {error}") from None


def _named(record: dict[str, Any], key: str) -> list[dict[str, Any]]:
    value = _unpacked(record, key)
    listed = [value] if isinstance(value, dict) else value
    if not isinstance(listed, list) or not all(isinstance(each, dict) and Tool(each).name for each in listed):
        raise ValueError(f"`{key}` must be a list of objects, each with a `name`")
    return listed


def _call(answer: dict[str, Any], tools: list[dict[str, Any]]) -> Call:
    name = Tool(answer).name
    if all(Tool(tool).name != name for tool in tools):
        raise ValueError(f"no tool is named {name!r}")
    answer = answer["function"] if isinstance(answer.get("function"), dict) else answer
    if "arguments" not in answer and (others := answer.keys() - {"name", "id", "type"}):
        raise ValueError(f"the answer {name!r} has `{min(others)}` and no `arguments`")
    arguments = _unpacked(answer, "arguments") or {}
    if not isinstance(arguments, dict):
        raise ValueError(f"the `arguments` of {name!r} must be an object")
    _check_alternatives(arguments)
    return Call(name=name, arguments=arguments)


def _check_alternatives(value: Any) -> None:
    if isinstance(value, dict) and "$any" in value and not (isinstance(value["$any"], list) and value["$any"]):
        raise ValueError("`$any` must be a list of values")
    for member in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        _check_alternatives(member)


def _case(record: Any, folder: Path, line: int) -> tuple[list[dict[str, Any]], Case]:
    if not isinstance(record, dict):
        raise ValueError("expected an object with `query`, `tools` and `answers`")
    answers = "calls" if "calls" in record and "answers" not in record else "answers"
    if lacking := [key for key in ("query", "tools", answers) if record.get(key) is None]:
        raise ValueError(f"the example lacks `{lacking[0]}`" + "; write [] for no call" * (lacking[0] == answers))
    for key in ("query", "system", "kind"):
        if not isinstance(record.get(key), str | None):
            raise ValueError(f"`{key}` must be a string")
    before = record.get("before") or []
    if not isinstance(before, list) or not all(isinstance(query, str) for query in before):
        raise ValueError("`before` must be a list of strings")

    named = _unpacked(record, "tools")
    tools = suites.load_tools(folder / named)[0] if isinstance(named, str) else _named(record, "tools")
    calls = [_call(answer, tools) for answer in _named(record, answers)]
    return tools, Case(record["query"], calls, record.get("kind") or "plain", tuple(before), record.get("system"), line)
