"""Runs suites, and measures what came back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from needle.agent import Needle
from needle.errors import SchemaError
from needle.responses import Response
from needle.suites import Case, Suite, ToolPlaces, compare, unmatched

THRESHOLDS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Outcome:
    suite: Suite
    case: Case
    response: Response
    differences: list[str]

    @property
    def right(self) -> bool:
        return not self.differences

    @property
    def place(self) -> str:
        return f"{self.suite.path}:{self.case.line}"

    def explain(self) -> str:
        """The request, how the response differs, and the model's own account of it."""
        confidence = self.response["confidence"]
        lines = [f"before: {query}" for query in self.case.before]
        lines += [f"query: {self.case.query}", *(f"! {difference}" for difference in self.differences)]
        for call in self.response["withheld"]:
            lines.append(f"withheld: {call['name']}, {call['reason']} {' '.join(call['fields'])}".rstrip())
        lines.append(f"reasoning: {self.response['reasoning']}")
        return "\n".join(lines if confidence is None else [*lines, f"confidence: {confidence:.2f}"])


def open_agent(tools: list[dict[str, Any]], places: ToolPlaces | None, **options: Any) -> Needle:
    """An agent, by default without a generator, for tools from a file. A bad schema is a SuiteError with its line."""
    try:
        return Needle(tools, **{"generator": False, **options})
    except SchemaError as error:
        raise (places.locate(error) if places else error) from None


def run_case(agent: Needle, suite: Suite, case: Case) -> Outcome:
    """Plays one case from a fresh start. A turn that fails is wrong, even where no call was expected."""
    agent.reset()
    agent.set_facts(case.system)
    for query in case.before:
        agent.complete(query)
    response = agent.complete(case.query)
    # Prose is not scored: to want it is to make no call.
    failure = (
        [] if response["error_code"] in (None, "NO_GENERATOR") else [f"{response['error_code']}: {response['error']}"]
    )
    return Outcome(suite, case, response, failure or compare(case.calls, response["function_calls"]))


def evaluate(suites: Iterable[Suite], **options: Any) -> list[Outcome]:
    """Plays every case. `options` are those of Needle, such as `weights`."""
    outcomes = []
    for suite in suites:
        with open_agent(suite.tools, suite.tool_places, **options) as agent:
            outcomes += [run_case(agent, suite, case) for case in suite.cases]
    return outcomes


def summarise(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """Every measure of docs/suites.md, as JSON."""
    suites, kinds = defaultdict(list), defaultdict(list)
    for outcome in outcomes:
        suites[outcome.suite.name].append(outcome)
        kinds[outcome.case.kind].append(outcome)
    rated = [(each.response["confidence"], each.right) for each in outcomes if each.response["confidence"] is not None]
    return {
        **_score(outcomes),
        "by_suite": {name: _score(group) for name, group in suites.items()},
        "by_kind": {name: _score(group) for name, group in sorted(kinds.items())},
        "by_tool": _by_tool(outcomes),
        "thresholds": [_at_threshold(outcomes, threshold) for threshold in THRESHOLDS] if rated else [],
        "calibration_error": calibration_error(rated) if rated else None,
    }


def calibration_error(rated: Sequence[tuple[float, bool]]) -> float:
    """The gap between confidence and accuracy, averaged over bins of equal width by how many cases each holds."""
    gaps = [0.0] * CALIBRATION_BINS
    for confidence, right in rated:
        gaps[min(int(confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1)] += confidence - right
    return sum(map(abs, gaps)) / len(rated)


def _score(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    right = sum(outcome.right for outcome in outcomes)
    return {"right": right, "total": len(outcomes), "accuracy": right / len(outcomes) if outcomes else None}


def _by_tool(outcomes: Sequence[Outcome]) -> dict[str, dict[str, int]]:
    counts: dict[str, dict[str, int]] = defaultdict(lambda: {"right": 0, "total": 0, "unwanted": 0})
    for outcome in outcomes:
        expected, actual = outcome.case.calls, outcome.response["function_calls"]
        missing, _ = unmatched(expected, actual)
        for name in {call["name"] for call in [*expected, *actual]}:
            wanted, made, missed = (
                sum(call["name"] == name for call in calls) for calls in (expected, actual, missing)
            )
            counts[name]["right"] += wanted - missed
            counts[name]["total"] += wanted
            counts[name]["unwanted"] += max(made - wanted, 0)
    return dict(sorted(counts.items()))


def _at_threshold(outcomes: Sequence[Outcome], threshold: float) -> dict[str, Any]:
    """What `run` would do with this `min_confidence`."""
    acted = [
        outcome
        for outcome in outcomes
        if outcome.response["function_calls"] and (outcome.response["confidence"] or 0.0) >= threshold
    ]
    wanted = sum(bool(outcome.case.calls) for outcome in outcomes)
    wrong = sum(not outcome.right for outcome in acted)
    return {
        "threshold": threshold,
        "acted": len(acted),
        "wrong": wrong,
        "error": wrong / len(acted) if acted else None,
        "coverage": sum(bool(outcome.case.calls) for outcome in acted) / wanted if wanted else None,
    }
