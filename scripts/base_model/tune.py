"""Fits a trained model's decoding biases (core/src/decode/work.h) and its calibration, on the held-out apps."""

from __future__ import annotations

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from needle import calibration, modelfile

from . import heldout_suites

# Where each search starts, and its stride.
BIASES = {
    "tool": (1.0, 0.75),
    "again": (1.0, 0.5),
    "more": (0.0, 0.75),
    "optional": (0.0, 0.4),
    "required": (1.0, 0.6),
    "negated": (0.0, 0.75),
}
WORTH = 3  # A step must gain this many cases, or it is taken for noise.
MISFIRE = 0.5  # A wrong call costs this much more than a wrong refusal.


def _merit(observations: list[calibration.Observation]) -> float:
    return sum(1 if each.outcome.right else -MISFIRE * (each.part == "calls") for each in observations)


def tune(trained: Path, out: Path, version: str, search: bool = True) -> None:
    """Without `search`, a bias stays as the file has it, or else where its search would start."""
    suites = heldout_suites.load()
    best = {name: start for name, (start, _) in BIASES.items()} | modelfile.read(trained)[0].get("decoding", {})
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor() as pool:

        def observe(decoding: dict[str, float]) -> list[calibration.Observation]:
            calibration.store(trained, Path(folder, "trial"), decoding=decoding)
            apps = pool.map(partial(calibration.observe, weights=Path(folder, "trial")), ([suite] for suite in suites))
            observations = [observation for app in apps for observation in app]
            print(f"{decoding}: {sum(each.outcome.right for each in observations)} right", flush=True)
            return observations

        seen = observe(best)
        for name, (_, stride) in BIASES.items() if search else ():
            start = best[name]
            for step in (stride, -stride):
                while _merit(trial := observe(moved := {**best, name: best[name] + step})) >= _merit(seen) + WORTH:
                    best, seen = moved, trial
                if best[name] != start:
                    break
    calibration.store(trained, out, decoding=best, calibration=calibration.fit(seen), version=version)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trained", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--version", required=True, help="what responses give as the model's version")
    parser.add_argument("--no-search", action="store_true", help="only calibrate")
    given = parser.parse_args()
    tune(given.trained, given.out, given.version, not given.no_search)


if __name__ == "__main__":
    main()
