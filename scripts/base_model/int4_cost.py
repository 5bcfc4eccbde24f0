"""What rounding a checkpoint's trained weights to int4 costs on the held-out apps.

The core runs int4 alone, so both sides run in PyTorch, and a case is right when the right answer holds over half of the
probability. That is stricter than the core's exact match."""

from __future__ import annotations

import argparse
from collections import Counter
from pathlib import Path
from random import Random

import torch

from needle.train import weights
from needle.train.crowd import Crowd
from needle.train.layout import Layout
from needle.train.lesson import teach
from needle.train.trainer import best_precision

from .corpus_expand import expand_app
from .heldout_suites import HELDOUT
from .mix import written_apps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder of a training run")
    work = parser.parse_args().work
    reader, layout = weights.load(work / "trained.safetensors"), Layout(work / "trained.safetensors")
    state = torch.load(work / "checkpoint.pt", map_location="cpu")
    reader.load_state_dict(state["reader"])
    apps = [expand_app(app, Random(0), []) for app in written_apps(list(HELDOUT.glob("*.apps")))]
    for name, quantised in (("float", False), ("int4", True)):
        sums = Counter[str]()
        with torch.no_grad():
            reader.prepare(best_precision(torch.device("cpu")), quantised)
            for app in apps:
                sums.update(teach(reader, layout, [app], Crowd(0), Random(0)).figures)
        print(f"step {state['step']}, {name}: {sums['right']:.0f} of {sums['requests']}", flush=True)


if __name__ == "__main__":
    main()
