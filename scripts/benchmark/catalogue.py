"""The part that plays held-out cases with each app's own tools, and again among 500."""

import statistics
from dataclasses import dataclass
from random import Random

from needle import Needle, scoring
from needle.scoring import Outcome
from needle.suites import Case, Suite
from scripts.base_model import heldout_suites
from scripts.benchmark import workloads
from scripts.benchmark.figures import Figure, Table
from scripts.benchmark.harness import Bench

SIZE = 500
CASES_AN_APP = 12


@dataclass(frozen=True)
class Trial:
    outcome: Outcome
    first_ms: float  # Among many tools, some candidates must be encoded.
    warm_ms: float


def _among_distractors(app: Suite, size: int) -> workloads.Tools:
    """The other held-out apps' tools, but for those that would rightly serve one of this app's requests."""
    overlaps, by_name = heldout_suites.overlaps(app.name), {tool["name"]: tool for tool in app.tools}
    for owner, tool in workloads.heldout_tools():
        if (owner, tool["name"]) not in overlaps:
            by_name.setdefault(tool["name"], tool)
    return [*by_name.values()][: max(size, len(app.tools))]


def _try(bench: Bench, agent: Needle, app: Suite, case: Case) -> Trial:
    outcomes = []
    first, warm = (bench.milliseconds(lambda: outcomes.append(scoring.run_case(agent, app, case))) for _ in range(2))
    return Trial(outcomes[0], first, warm)


def _play(bench: Bench, size: int) -> list[tuple[Trial, Trial]]:
    """A sample of the cases, each with few tools and with many. One index serves every app, so it is built once."""
    apps, pairs = workloads.heldout_apps(), []
    cases = max(CASES_AN_APP, bench.repeats(CASES_AN_APP))  # A smaller run takes fewer apps, and a larger more cases.
    for app in Random(0).sample(apps, min(len(apps), bench.repeats(len(apps)))):
        few = bench.agent(app.tools, index=bench.scratch / "own.index")
        many = bench.agent(_among_distractors(app, size), index=bench.scratch / "catalogue.index")
        with few, many:
            for case in Random(app.name).sample(app.cases, min(len(app.cases), cases)):
                pairs.append((_try(bench, few, app, case), _try(bench, many, app, case)))
    return pairs


def _calls_a_distractor(outcome: Outcome) -> bool:
    own = {tool["name"] for tool in outcome.suite.tools}
    return any(call["name"] not in own for call in outcome.response["function_calls"])


def catalogue(bench: Bench) -> Table:
    size = min(SIZE, bench.most_tools)
    pairs = _play(bench, size)
    lost = [many.outcome for few, many in pairs if few.outcome.right and not many.outcome.right]
    (bench.work / "catalogue-lost.txt").write_text("".join(f"{each.place}\n{each.explain()}\n\n" for each in lost))

    def row(chosen: list[tuple[Trial, Trial]], few: Figure, many: Figure, change: Figure) -> dict[str, Figure]:
        return {"Cases": Figure(len(chosen)), "Own tools": few, f"{size} tools": many, "Cost": change}

    table: Table = {}
    served = [pair for pair in pairs if pair[0].outcome.case.calls]
    for label, chosen in (("Right, of those that expect calls", served), ("Right, of all", pairs)):
        few, many = (100 * statistics.mean(pair[side].outcome.right for pair in chosen) for side in (0, 1))
        table[label] = row(chosen, Figure(few, "%"), Figure(many, "%"), Figure(few - many, "points", at_most=5))
    single = [pair for pair in pairs if not pair[0].outcome.case.before]
    for label, time, limit in (("Warm request", "warm_ms", 2), ("The same, the first time", "first_ms", None)):
        few, many = (statistics.median(getattr(pair[side], time) for pair in single) for side in (0, 1))
        table[label] = row(single, Figure(few, "ms"), Figure(many, "ms"), Figure(many / few, "×", at_most=limit))
    table["Lost, with a call to a distractor"] = {"Cases": Figure(sum(map(_calls_a_distractor, lost)))}
    return table
