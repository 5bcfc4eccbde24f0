"""The held-out apps as suites. No model is trained on them: choices and calibration are made on them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from jsonschema import Draft202012Validator

from needle.responses import Call as Expected
from needle.suites import Case, Suite
from needle.train.examples import Argument, Example, Tool

from .corpus_expand import expand
from .corpus_files import WrittenApp, read

HELDOUT = Path(__file__).parent / "heldout"
DATE = "date: 2027-03-09 Tue 14:30; locale: en-US"
IMPOSSIBLE = "?"


def _nest(arguments: Sequence[Argument], depth: int = 0) -> Any:
    if arguments and len(arguments[0].path) == depth:
        return arguments[0].value
    keys = dict.fromkeys(argument.path[depth] for argument in arguments)
    members = {key: _nest([a for a in arguments if a.path[depth] == key], depth + 1) for key in keys}
    return [members[key] for key in sorted(keys)] if any(isinstance(key, int) for key in keys) else members


def _expect(example: Example, tools: dict[str, Tool]) -> tuple[list[Expected], str]:
    """The calls that stand, and the kind of case."""
    calls, faults = [], set()
    for call in example.calls:
        arguments = _nest(call.arguments)
        broken = {e.validator for e in Draft202012Validator(tools[call.tool]["parameters"]).iter_errors(arguments)}
        if call.negated:
            faults.add("negated")
        elif broken - {"required"} or any(argument.value == IMPOSSIBLE for argument in call.arguments):
            faults.add("invalid")
        elif broken:
            faults.add("missing")
        else:
            calls.append(Expected(name=call.tool, arguments=arguments))
    if example.before:
        return calls, "follow-up"
    return calls, max(faults) if faults else ("unserved", "single", "several")[min(len(calls), 2)]


def _suite(app: WrittenApp, path: Path) -> Suite:
    cases = []
    for line in app.lines:
        example = turn = expand(app, line, Random(0))
        calls, kind = _expect(example, app.tools)
        before: tuple[str, ...] = ()
        while turn.before:
            turn = turn.before
            before = (turn.text, *before)
        system = f"{DATE}; location: {example.location}" if example.location else DATE
        kind = "passage" if app.name.startswith("passage_") else kind
        cases.append(Case(example.text, calls, kind, before, system, int(line.where.rpartition(":")[2])))
    return Suite(app.name, path, list(app.tools.values()), DATE, cases)


def load() -> list[Suite]:
    return [_suite(app, path) for path in sorted(HELDOUT.glob("*.apps")) for app in read(path, [])]


def overlaps(app: str) -> set[tuple[str, ...]]:
    """The (app, tool) of others that would also be a right answer to some request of this app."""
    lines = (line.partition(": ") for line in (HELDOUT / "overlaps.txt").read_text(encoding="utf-8").splitlines())
    return {tuple(entry.split("/", 1)) for name, _, entries in lines if name == app for entry in entries.split(", ")}
