"""Trains a reader on the mix, resuming from the checkpoint in its work folder."""

from __future__ import annotations

import argparse
import gc
import signal
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import torch

from needle.train import weights
from needle.train.layout import Layout
from needle.train.trainer import Schedule, Trainer

from .backbone import from_backbone
from .glossary import compile_glossary
from .mix import Mix

REPORT_STEPS = 50
SAVE_STEPS = 200
CROWD = 1024


def train(start: str, imported: Path | None, work: Path, schedule: Schedule) -> Path:
    """`start` is a model file or a backbone's name. Returns the uncalibrated model file."""
    work.mkdir(parents=True, exist_ok=True)
    trained = work / "trained.safetensors"
    reader = weights.load(start) if Path(start).is_file() else from_backbone(start)
    reader.glossary = compile_glossary()
    weights.export(reader, work / "start.safetensors")
    reader.to("cuda" if torch.cuda.is_available() else "cpu")
    trainer = Trainer(
        reader, Layout(work / "start.safetensors"), replace(schedule, crowd=CROWD), work / "checkpoint.pt"
    )

    mix = Mix(imported)
    gc.freeze()  # Or each full collection walks the whole corpus.

    stops: list[int] = []
    signal.signal(signal.SIGTERM, lambda number, _: stops.append(number))
    sums, since = Counter[str](), time.monotonic()
    for figures in trainer.run(mix, spare_core=not torch.cuda.is_available()):
        sums.update(figures)
        if trainer.step % REPORT_STEPS == 0:
            requests, tokens, seconds = sums.pop("requests"), sums.pop("tokens"), time.monotonic() - since
            means = " ".join(f"{name} {total / requests:.3f}" for name, total in sums.items())
            print(f"step {trainer.step}: {means}; {requests} requests, {tokens / seconds:.0f} tokens/s", flush=True)
            sums, since = Counter(), time.monotonic()
        if stops or trainer.step % SAVE_STEPS == 0 or trainer.step == schedule.steps:
            trainer.save()
            weights.export(reader, trained)
        if stops:
            raise SystemExit(f"stopped at step {trainer.step}")
    return trained


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("start", help="a model file, or the name of a backbone on Hugging Face")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--imported", type=Path, help="the folder that the importers wrote")
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--decay", type=int, required=True)
    parser.add_argument("--rate", type=float, default=Schedule.rate)
    parser.add_argument("--frozen", type=int, default=Schedule.frozen)
    parser.add_argument("--quantised-from", type=int, default=0)
    given = parser.parse_args()
    schedule = Schedule(given.steps, given.decay, given.rate, frozen=given.frozen, quantised_from=given.quantised_from)
    train(given.start, given.imported, given.work, schedule)


if __name__ == "__main__":
    main()
