"""Give a tuned model its confidence back.

CASES is a suite file, or JSON Lines, of requests that the model was not trained on. Only the calibration changes.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import cast

from needle._locate import base_model_path
from needle.cli import _reports
from needle.cli._tuning import check_output, read_model
from needle.errors import UsageError
from needle.train import datafiles

FEWEST = 100
FOLDS = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cases", nargs="+", type=Path, metavar="CASES", help="a suite file, or JSON Lines")
    parser.add_argument("--weights", type=Path, required=True, metavar="FILE", help="the model to calibrate")
    parser.add_argument("--out", type=Path, metavar="FILE", help="where to write it (default in place)")


def _check_enough(count: int) -> None:
    if count < FEWEST:
        raise UsageError(f"calibration needs at least {FEWEST} different held-out requests, and there are {count}")


def main(arguments: argparse.Namespace) -> int:
    from needle import calibration

    out = arguments.out or arguments.weights
    _, trained_on = read_model(arguments.weights)
    check_output(out)
    given = datafiles.load(arguments.cases)
    loaded = datafiles.without(given, trained_on)
    if trained := datafiles.count(given) - datafiles.count(loaded):
        print(f"Leaving out {trained} cases that the model was trained on, and would be too sure of.")
    _check_enough(len({datafiles.checksum(case) for suite in loaded for case in suite.cases}))

    observations = calibration.observe(loaded, arguments.weights)
    checksums = [datafiles.checksum(each.outcome.case) for each in observations]
    if failed := datafiles.count(loaded) - len(observations):
        print(f"Leaving out {failed} cases whose turns fail; `needle eval` shows why.")
    _check_enough(len(set(checksums)))

    prior = cast("calibration.Calibration | None", read_model(base_model_path())[0].get("calibration"))
    confidences = calibration.cross_validate(observations, [checksum % FOLDS for checksum in checksums], prior)
    outcomes = [
        replace(each.outcome, response={**each.outcome.response, "confidence": confidence})
        for each, confidence in zip(observations, confidences, strict=True)
    ]
    calibration.store(arguments.weights, out, calibration=calibration.fit(observations, prior))
    print(_reports.as_text(outcomes, None, quiet=True))
    print(f"Wrote {out}. The confidences above are cross-validated, in {FOLDS} folds.")
    return 0
