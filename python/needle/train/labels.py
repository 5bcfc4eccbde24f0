"""Turns a user's cases into examples.

A case gives only the calls that should be proposed. The rest of an example is what the model itself makes of the
request, wherever the case does not contradict it: the calls that it withholds, and its reading of earlier turns.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from .. import scoring, suites
from ..agent import Needle
from ..responses import Call as Answer
from ..responses import Response, Withheld
from ..suites import Case, Suite
from .align import align, is_choice, options, scalars, schema_at, unfound
from .edits import name_of
from .examples import App, Argument, Call, Example, Path, Tool
from .layout import MAX_CARD_OPTIONS, MAX_EARLIER_TURNS, Layout, SlotKind
from .lesson import MOST_TOOLS


@dataclass(frozen=True)
class Note:
    """Something in the data that cannot be learnt."""

    place: str
    reason: str
    skipped: bool  # The whole case is left out, rather than one of its values.

    def __str__(self) -> str:
        return f"{self.place}: {'skipped' if self.skipped else 'cannot teach'}: {self.reason}"


def label(loaded: Sequence[Suite], weights: str | os.PathLike[str]) -> tuple[list[App], list[Note]]:
    """An app for each suite that has a case to learn from. `weights` is the model that will be tuned."""
    layout, apps, notes = Layout(weights), [], []
    for suite in loaded:
        with scoring.open_agent(suite.tools, suite.tool_places, weights=weights) as agent:
            labeller = _Labeller(suite, agent, layout)
            app = App(suite.name, list(labeller.tools.values()))
            for case in suite.cases:
                place = f"{suite.path}:{case.line}"
                try:
                    example, reasons = labeller.label(case)
                except ValueError as error:
                    notes.append(Note(place, str(error), skipped=True))
                    continue
                notes += [Note(place, reason, skipped=False) for reason in reasons]
                app.examples.append(example)
                if example.before and not example.follows:  # There, only the relation between the turns is taught.
                    app.examples.append(replace(example, before=None))
        apps += [app] if app.examples else []
    return apps, notes


def flatten(declared: Mapping[str, Any]) -> Tool:
    """A tool of any shape that the core reads, in the flat one."""
    inner = declared["function"] if isinstance(declared.get("function"), Mapping) else declared
    parameters = inner.get("parameters") or inner.get("input_schema") or inner.get("inputSchema") or {}
    return {"name": inner["name"], "description": inner.get("description") or "", "parameters": parameters}


def _is_results(turn: str) -> bool:
    """Tool results stand among a case's earlier turns, and the reader never sees them."""
    try:
        return isinstance(json.loads(turn), dict | list)
    except ValueError:
        return False


def _values(call: Call) -> dict[Path, Any]:
    return {argument.path: argument.value for argument in call.arguments}


class _Labeller:
    def __init__(self, suite: Suite, agent: Needle, layout: Layout) -> None:
        self.agent, self.layout = agent, layout
        self.tools = {tool["name"]: tool for tool in map(flatten, suite.tools)}
        self.seen: dict[tuple[str | None, ...], Case] = {}

    def label(self, case: Case) -> tuple[Example, list[str]]:
        """The example, and what it fails to teach. Raises ValueError if there is none."""
        if not self.tools:
            raise ValueError("it has no tools")
        if not case.query.strip():
            raise ValueError("the query is empty")
        if case.before and _is_results(case.query):
            raise ValueError("the query is tool results, which the model does not read")
        before = None
        for at, query in enumerate(case.before):
            if _is_results(query):
                continue
            turn = replace(case, query=query, before=case.before[:at])
            reply = self._play(turn)
            before = _after(before, self._align(turn, _spoken(reply)), reply, needs_context=reply["amends"])
        response = self._play(case)

        right = not suites.compare(case.calls, response["function_calls"])
        answers = response["function_calls"] if right else [self._settled(case, call) for call in case.calls]
        first = self.seen.setdefault((case.query.casefold(), case.system, *case.before), case)
        if first.calls != case.calls and suites.compare(first.calls, answers):
            raise ValueError(f"line {first.line} has the same request with other calls")
        reasons = [] if right else list(self._faults(case, answers))

        held = self._held(case, response, right)
        example = self._align(case, [*answers, *held])
        for call in held:
            example = self._withhold(example, call)
        if len({call.tool for call in example.calls}) > MOST_TOOLS:
            raise ValueError(f"it calls more than {MOST_TOOLS} different tools")
        if not before:
            return example, reasons
        # A request that needs no context may follow one to the same tool. The model's answer to it alone tells.
        alone = self._play(replace(case, before=()))
        same_tool = {call.tool for call in example.calls} & {call.tool for call in before.calls}
        needs_context = bool(same_tool) and bool(suites.compare(case.calls, alone["function_calls"]))
        return _after(before, example, response, needs_context=needs_context or (right and response["amends"])), reasons

    def _play(self, case: Case) -> Response:
        self.agent.reset()
        self.agent.set_facts(case.system)
        *_, response = (self.agent.complete(query) for query in (*case.before, case.query))
        if response["error_code"] not in (None, "NO_GENERATOR"):
            raise ValueError(response["error"])
        return response

    def _align(self, case: Case, answers: Sequence[Answer]) -> Example:
        earlier = [query for query in reversed(case.before) if not _is_results(query)][:MAX_EARLIER_TURNS]
        return align(case.query, list(self.tools.values()), answers, system=case.system, earlier=earlier)

    def _settled(self, case: Case, call: Answer) -> Answer:
        """Takes from each `$any` the first value that can be taught, and spells options as the schema does."""
        tool = self.tools[call["name"]]

        def teachable(value: Any, path: Path) -> bool:
            for part in reversed(path):
                value = {part: value} if isinstance(part, str) else [value]
            return not unfound(self._align(case, [Answer(name=call["name"], arguments=value)]), [tool])

        def settle(value: Any, path: Path) -> Any:
            if isinstance(value, Mapping) and "$any" in value:
                settled = [settle(each, path) for each in value["$any"]]
                return next((each for each in settled if teachable(each, path)), settled[0])
            if isinstance(value, Mapping):
                return {key: settle(member, (*path, key)) for key, member in value.items()}
            if isinstance(value, list):
                return [settle(item, (*path, index)) for index, item in enumerate(value)]
            if isinstance(value, str) and is_choice(schema := schema_at(tool, path)) and value not in options(schema):
                return next((o for o in options(schema) if isinstance(o, str) and o.lower() == value.lower()), value)
            return value

        return Answer(name=call["name"], arguments=settle(call["arguments"], ()))

    def _faults(self, case: Case, answers: Sequence[Answer]) -> Iterator[str]:
        yield from map(str, unfound(self._align(case, answers), list(self.tools.values())))
        for answer in answers:
            tool = self.tools[answer["name"]]
            for name in schema_at(tool, ()).get("required") or ():
                if name not in answer["arguments"]:
                    yield f"{tool['name']}.{name} is required, so a call without it is withheld"
            for path, _ in scalars(answer["arguments"]):
                if is_choice(schema := schema_at(tool, path)) and len(options(schema)) > MAX_CARD_OPTIONS:
                    yield f"{tool['name']}.{name_of(Argument(path))} has more than {MAX_CARD_OPTIONS} options"

    def _held(self, case: Case, response: Response, right: bool) -> list[Withheld]:
        """The calls that the request speaks of, and that should not be proposed."""
        if case.kind == "negated" and not case.calls:
            return [Withheld(**call, reason="negated", fields=[]) for call in _spoken(response)]
        if not right or case.kind == "unserved":
            return []
        # An unfinished call that takes its values from a right one is a second reading of the same words.
        used = [value for call in response["function_calls"] for _, value in scalars(call["arguments"])]
        withheld = [
            call
            for call in response["withheld"]
            if call["reason"] != "missing_argument" or all(value not in used for _, value in scalars(call["arguments"]))
        ]
        # A call that waits for a look-up shows only in the reasoning.
        waiting = [name for name in self.tools if f"; {name} (waits for a look-up" in f"; {response['reasoning']}"]
        return withheld + [Withheld(name=name, arguments={}, reason="missing_argument", fields=[]) for name in waiting]

    def _withhold(self, example: Example, held: Withheld) -> Example:
        """Teaches why the call is withheld, but not the model's own guess at its arguments."""
        calls, guessed = list(example.calls), dict(scalars(held["arguments"]))
        own = [at for at, call in enumerate(calls) if call.tool == held["name"]]
        at = next(at for at in reversed(own) if _values(calls[at]) == guessed)
        calls[at] = replace(calls[at], negated=held["reason"] == "negated")
        if len(own) == 1:  # Otherwise, the arguments are what tells the calls apart.
            probes = self.layout.card(self.tools[held["name"]]).probes
            kinds = {probe.path: probe.kind for probe in probes if probe.slot >= 0}
            lacking = held["fields"] if held["reason"] == "missing_argument" else []
            # The model also misses an option that is said in words it has yet to learn.
            absent = [name for name in lacking if kinds.get(name) != SlotKind.CHOSEN or len(lacking) == 1]
            labelled = bool(absent) and not any(probe.group for probe in probes)
            unknown = tuple(Argument((path,)) for path in kinds if labelled and path not in absent)
            calls[at] = replace(calls[at], arguments=unknown, labelled=labelled)
        return replace(example, calls=tuple(calls))


def _spoken(response: Response) -> list[Answer]:
    calls = [*response["function_calls"], *response["withheld"]]
    return [Answer(name=call["name"], arguments=call["arguments"]) for call in calls]


def _after(before: Example | None, example: Example, response: Response, *, needs_context: bool) -> Example:
    """Puts a turn after another. It leans on that one if it takes a value from it, or `needs_context`."""
    if before is None:
        return example
    carries = any(argument.source > 0 for call in example.calls for argument in call.arguments)
    pairs = [(old, new) for old in before.calls for new in example.calls if old.tool == new.tool]
    completes = any(_values(old).items() < _values(new).items() for old, new in pairs)
    # Only the model can tell "make that four" from "and four more", and only if it recognises the tool.
    recognised = any(call["name"] == new.tool for call in response["function_calls"] for _, new in pairs)
    amends = completes or (response["amends"] if recognised else bool(pairs) and carries)
    follows = needs_context or carries
    return replace(example, before=before, follows=follows, amends=follows and amends)
