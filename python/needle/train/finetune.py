"""Tunes a model on a user's apps, going over some of the base model's corpus beside them."""

from __future__ import annotations

import glob
import hashlib
import pickle
import sys
import tempfile
from collections.abc import Generator, Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch

from .. import modelfile
from ..errors import FileError
from . import edits, jargon, replay, weights
from .datafiles import TRAINED_ON
from .examples import App, Example
from .layout import Layout
from .spare import Figures
from .trainer import Schedule, Trainer

STEP_TOKENS = 420  # Of the user's requests and tools, roughly.
MOST_OFFERED = 12  # A step reads only so many of a large catalogue's tools, beside those that are called.
SWAPPING = 0.3
JOINING = 0.1
JOINERS = (" and ", " and ", ", and ", ", then ", ", ", ". ")


class Sampler:
    """Draws a step: some of the user's examples, varied, and one app of the replayed corpus."""

    def __init__(self, apps: Sequence[App], replayed: Sequence[App]) -> None:
        self.apps, self.replayed = apps, replayed
        self.values = [edits.values_of(app) for app in apps]
        self.sizes = [len(app.examples) for app in apps]

    def __call__(self, random: Random) -> list[App]:
        drawn, tokens = [], 0.0
        while tokens < STEP_TOKENS:
            (at,) = random.choices(range(len(self.apps)), self.sizes)
            app, examples = self.apps[at], []
            for example in random.sample(app.examples, min(len(app.examples), 32)):
                examples.append(self._varied(example, at, random))
                tokens += len(examples[-1].text) / 4 + 8
                if tokens >= STEP_TOKENS:
                    break
            drawn.append(_offering(app, examples, random))
            tokens += sum(len(str(tool)) / 20 for tool in drawn[-1].tools)
        return [*drawn, random.choice(self.replayed)]

    def _varied(self, example: Example, at: int, random: Random) -> Example:
        other = random.choice(self.apps[at].examples)
        if random.random() < JOINING and _can_join(example, other):
            example = edits.join(example, random.choice(JOINERS), other)
        return edits.retype(edits.swap_values(example, self.values[at], random, SWAPPING), random)


def _can_join(first: Example, second: Example) -> bool:
    """Only whole calls to different tools, since one that lacks a value could take it from the other."""
    whole = all(
        len(part.calls) == 1
        and part.calls[0].labelled
        and all(argument.value is not None for argument in part.calls[0].arguments)
        and len(part.text) < 160
        and not (part.before or part.location)
        for part in (first, second)
    )
    return whole and first.calls[0].tool != second.calls[0].tool


def _offering(app: App, examples: list[Example], random: Random) -> App:
    names = {call.tool for example in examples for call in example.calls}
    names |= {tool["name"] for tool in random.sample(app.tools, min(len(app.tools), MOST_OFFERED))}
    return App(app.name, [tool for tool in app.tools if tool["name"] in names], examples)


class Tuning:
    """One run. Its checkpoint lies beside `out`, and is named after all that decides the result."""

    def __init__(self, start: Path, apps: Sequence[App], out: Path, steps: int, rate: float, cores: int) -> None:
        # One helper process beats threads on few cores. It is forked, which is only safe on Linux.
        self._spare_core = sys.platform == "linux" and cores in (2, 3)
        torch.set_num_threads(1 if self._spare_core else cores)
        reader = weights.load(start)
        schedule = Schedule(steps, max(steps * 3 // 5, 1), rate, warmup=min(steps // 10 + 1, 15), frozen=reader.shared)
        recipe = repr(([(app.tools, app.examples) for app in apps], schedule)).encode()
        self.digest = hashlib.sha256(start.read_bytes() + recipe).hexdigest()[:8]
        self.out, self.checkpoint = out, out.with_name(f"{out.name}.{self.digest}.checkpoint")
        layout, replayed = Layout(start), replay.read()
        self._sampler = Sampler(apps, replayed)
        tokens = jargon.rare_tokens(reader, layout, apps, replayed)
        reader.embed = self._embed = jargon.ShiftedEmbed(reader.embed, tokens)
        try:
            self.trainer = Trainer(reader, layout, schedule, self.checkpoint)
        except (RuntimeError, EOFError, pickle.UnpicklingError) as error:
            if not self.checkpoint.exists():
                raise
            raise FileError(f"{self.checkpoint} is damaged: delete it to start again") from error

    def checkpoints(self) -> list[Path]:
        """Those of every run that was to write `out`."""
        return sorted(self.out.parent.glob(f"{glob.escape(self.out.name)}.{'[0-9a-f]' * 8}.checkpoint"))

    def run(self) -> Generator[Figures, None, None]:
        return self.trainer.run(self._sampler, self._spare_core)

    def finish(self, name: str, version: str | None, checksums: set[int]) -> None:
        """Replaces `out` all at once. The calibration is dropped, since it was fitted to other weights."""
        self.trainer.reader.embed = self._embed.merged()
        with tempfile.TemporaryDirectory() as folder:
            weights.export(self.trainer.reader, Path(folder, "tuned"))
            config, tensors = modelfile.read(Path(folder, "tuned"))
        config.pop("calibration", None)
        config |= {"name": name, "version": version or self.digest}
        modelfile.write(self.out, config, {**tensors, TRAINED_ON: np.array(sorted(checksums), np.int32)})
        for checkpoint in self.checkpoints():
            checkpoint.unlink()
