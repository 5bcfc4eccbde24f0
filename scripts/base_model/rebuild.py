"""Rebuilds the base model: imports the corpora, trains, calibrates and scores. Run it again to resume."""

from __future__ import annotations

import argparse
from pathlib import Path

from needle.train.trainer import Schedule

from .importers import SOURCES, convert
from .score import score
from .train import train
from .tune import tune

BACKBONE = "sentence-transformers/all-MiniLM-L12-v2"
STEPS = 9500
RATE = 3e-4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of archives that docs/model.md lists")
    parser.add_argument("--work", type=Path, required=True, help="a folder for checkpoints and results")
    parser.add_argument("--start", default=BACKBONE, help="a backbone on Hugging Face, or a model file to go on from")
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--version", default="1", help="what responses give as the model's version")
    parser.add_argument("--suites", type=Path, help="a folder of further suites to score")
    given = parser.parse_args()

    imported, model = given.work / "imported", given.work / "needle-base.safetensors"
    convert(given.corpora, imported, [name for name in SOURCES if not (imported / f"{name}.pickle").exists()])
    schedule = Schedule(given.steps, decay=given.steps * 3 // 5, rate=RATE, quantised_from=given.steps * 7 // 10)
    trained = train(given.start, imported, given.work, schedule)
    if not model.exists() or model.stat().st_mtime < trained.stat().st_mtime:
        tune(trained, model, given.version)
    score(model, given.work, given.corpora, given.suites)
    print(f"the model is {model}")


if __name__ == "__main__":
    main()
