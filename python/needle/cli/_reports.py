"""What `needle eval` writes. `others` are the outcomes of the same cases under the weights of --compare."""

import itertools
import re
import textwrap
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

from needle.scoring import Outcome, summarise

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_json(outcomes: list[Outcome], others: list[Outcome] | None) -> dict[str, Any]:
    cases = [
        {
            "suite": outcome.suite.name,
            "place": outcome.place,
            "kind": outcome.case.kind,
            "query": outcome.case.query,
            "expected": outcome.case.calls,
            "right": outcome.right,
            "differences": outcome.differences,
            "response": outcome.response,
        }
        for outcome in outcomes
    ]
    report = {**summarise(outcomes), "cases": cases}
    return report if others is None else {**report, "compared": as_json(others, None)}


def as_junit(outcomes: list[Outcome]) -> bytes:
    def add(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
        return ElementTree.SubElement(parent, tag, {key: str(value) for key, value in attributes.items()})

    root = ElementTree.Element("testsuites")
    for _, grouped in itertools.groupby(outcomes, lambda outcome: outcome.suite.path):
        group = list(grouped)
        name, failures = group[0].suite.name, sum(not outcome.right for outcome in group)
        suite = add(root, "testsuite", name=name, tests=len(group), failures=failures, errors=0)
        for outcome in group:
            case, seconds = outcome.case, f"{outcome.response['usage']['latency_ms'] / 1000:.4f}"
            place = {"file": outcome.suite.path, "line": case.line}
            test = add(suite, "testcase", classname=f"{name}.{case.kind}", name=case.query, time=seconds, **place)
            if not outcome.right:
                add(test, "failure", message=outcome.differences[0]).text = outcome.explain()
    ElementTree.indent(root)
    return _NOT_XML.sub("\ufffd", ElementTree.tostring(root, "unicode")).encode(errors="replace") + b"\n"


def as_text(outcomes: list[Outcome], others: list[Outcome] | None, quiet: bool) -> str:
    summaries = [summarise(run) for run in (outcomes, others) if run is not None]
    summary = summaries[0]
    blocks = [] if quiet else [_miss("MISS", outcome) for outcome in outcomes if not outcome.right]
    if others and not quiet:
        pairs = zip(outcomes, others, strict=True)
        blocks += [_miss("ONLY THE OTHER MISSES", other) for one, other in pairs if one.right and not other.right]

    blocks += [_scores(group, summaries) for group in ("tool", "kind", "suite") if summary[f"by_{group}"]]
    if summary["thresholds"]:
        rows = [
            [f"{row['threshold']:.2f}", row["acted"], row["wrong"], _percent(row["error"]), _percent(row["coverage"])]
            for row in summary["thresholds"]
        ]
        blocks.append(_table(["min_confidence", "acted", "wrong", "error", "coverage"], rows))

    totals = [_total(summary)]
    if others:
        changes = [other.right - one.right for one, other in zip(outcomes, others, strict=True)]
        totals.append(f"Other: {_total(summaries[1])} It gains {changes.count(1)} and loses {changes.count(-1)}.")
    return "\n\n".join([*blocks, "\n".join(totals)])


def _miss(label: str, outcome: Outcome) -> str:
    return f"{label} {outcome.place} ({outcome.case.kind})\n{textwrap.indent(outcome.explain(), '  ')}"


def _total(summary: dict[str, Any]) -> str:
    error = summary["calibration_error"]
    calibration = "The weights give no confidence." if error is None else f"Expected calibration error {error:.3f}."
    return f"{summary['right']} of {summary['total']} right ({_percent(summary['accuracy'])}). {calibration}"


def _scores(group: str, summaries: list[dict[str, Any]]) -> str:
    runs = [summary[f"by_{group}"] for summary in summaries]
    unwanted = ["unwanted"] if group == "tool" else []
    rows = []
    for name in dict.fromkeys(itertools.chain(*runs)):
        row = [name]
        for score in (run.get(name, {"right": 0, "total": 0, "unwanted": 0}) for run in runs):
            right, total = score["right"], score["total"]
            row += [f"{right}/{total}", _percent(right / total if total else None), *(score[key] for key in unwanted)]
        rows.append(row)
    return _table([group, "right", "", *unwanted, *(["other", "", *unwanted] if len(runs) > 1 else [])], rows)


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _table(heading: list[str], rows: Sequence[Sequence[object]]) -> str:
    cells = [heading, *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in cells)
    return "\n".join(line.rstrip() for line in lines)
