"""Scores a base model for its card, through the C core: `python -m scripts.base_model.score MODEL --out FOLDER`."""

from __future__ import annotations

import argparse
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from needle import calibration, scoring, suites
from needle.suites import Case, Suite

from . import heldout_suites, sealtools_suite
from .plot import plot_error_against_coverage

FOLDS = 5


def held_out(model: Path) -> list[scoring.Outcome]:
    """Each app's confidences come from a calibration that was fitted on other apps."""
    loaded = heldout_suites.load()
    observations = calibration.observe(loaded, model)
    folds = {suite.name: index % FOLDS for index, suite in enumerate(loaded)}
    chances = calibration.cross_validate(observations, [folds[each.outcome.suite.name] for each in observations])
    return [
        replace(each.outcome, response={**each.outcome.response, "confidence": chance})
        for each, chance in zip(observations, chances, strict=True)
    ]


def seal_tools(model: Path, corpora: Path) -> list[scoring.Outcome]:
    def suite(case: dict[str, Any]) -> Suite:
        kind = (
            "nested" if "API_call_" in json.dumps(case["answers"]) else ("single", "several")[len(case["answers"]) > 1]
        )
        return Suite("seal-tools", corpora, case["tools"], None, [Case(case["query"], case["answers"], kind)])

    return scoring.evaluate(map(suite, sealtools_suite.cases(corpora)), weights=model)


def _digest(outcomes: Sequence[scoring.Outcome]) -> dict[str, Any]:
    summary = scoring.summarise(outcomes)
    return {key: summary[key] for key in ("right", "total", "accuracy", "by_kind", "thresholds", "calibration_error")}


def score(model: Path, out: Path, corpora: Path | None, suite_folder: Path | None) -> None:
    """Writes scores.json and coverage.svg."""
    sets = {"held-out apps": held_out(model)}
    if suite_folder:
        sets["outside suites"] = scoring.evaluate(map(suites.load, sorted(suite_folder.glob("*.yaml"))), weights=model)
    if corpora:
        sets["Seal-Tools, out of domain"] = seal_tools(model, corpora)
    digests = {name: _digest(outcomes) for name, outcomes in sets.items()}
    out.mkdir(parents=True, exist_ok=True)
    (out / "scores.json").write_text(json.dumps(digests, indent=1) + "\n")
    plot_error_against_coverage(sets, out / "coverage.svg")
    for name, digest in digests.items():
        print(f"{name}: {digest['right']} of {digest['total']}, calibration error {digest['calibration_error']:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--corpora", type=Path, help="the folder of archives, for Seal-Tools' test")
    parser.add_argument("--suites", type=Path, help="a folder of further suites")
    given = parser.parse_args()
    score(given.model, given.out, given.corpora, given.suites)


if __name__ == "__main__":
    main()
