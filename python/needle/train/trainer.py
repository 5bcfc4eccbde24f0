"""The training loop, with checkpoints that it resumes from."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import torch

from .crowd import Crowd
from .examples import App
from .layers import Linear, round_to_int4
from .layout import Layout
from .lesson import teach
from .network import Reader
from .rotation import Rotation
from .spare import Figures, Spare

Sampler = Callable[[Random], Sequence[App]]
"""Draws one step's apps, each with a few examples."""


@dataclass(frozen=True)
class Schedule:
    """The rate warms up, holds, and falls to nothing over the last `decay` steps."""

    steps: int
    decay: int
    rate: float = 1.5e-4
    warmup: int = 60
    frozen: int = 3  # The lowest layers stay as they are.
    quantised_from: int = 0  # From this step on, the weights are rounded to int4 as they are used.
    crowd: int = 0  # How many tools of earlier steps are searched for rivals. A checkpoint does not keep them.

    def scale(self, step: int) -> float:
        return min((step + 1) / self.warmup, 1.0, (self.steps - step) / self.decay)


def best_precision(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware multiplies it natively, which is several times faster."""
    native = torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def _optimizer(reader: Reader, schedule: Schedule) -> tuple[torch.optim.AdamW, list[Rotation]]:
    for layer in reader.layers[: schedule.frozen]:
        layer.requires_grad_(False)
        for module in layer.modules():
            if isinstance(module, Linear):
                module.weight.data = round_to_int4(module.weight.data)
    heads = [p for head in (reader.token, reader.key, reader.hidden, reader.verdict) for p in head.parameters()]
    groups: list[dict[str, Any]] = []
    rotations = []
    for index in range(schedule.frozen, len(reader.layers)):
        own = [Rotation(parameter) for parameter in reader.layers[index].parameters() if parameter.dim() == 2]
        vectors = [parameter for parameter in reader.layers[index].parameters() if parameter.dim() == 1]
        pace = min(1.0, 0.85 ** (reader.shared - index))
        groups.append({"params": vectors + [rotation.change for rotation in own], "pace": pace})
        rotations += own
    groups += [
        {"params": heads, "pace": 3},
        {"params": [reader.features], "pace": 10},
        {"params": [reader.relations, reader.scalars], "pace": 60, "weight_decay": 0},
    ]
    if jargon := [parameter for parameter in reader.embed.parameters() if parameter.requires_grad]:
        # The large epsilon leaves nearly still the words that matter little.
        groups.append({"params": jargon, "pace": 40, "weight_decay": 1, "eps": 1e-4})
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True), rotations


class Trainer:
    """Trains `reader` in place. If `checkpoint` exists, it carries on from there."""

    def __init__(self, reader: Reader, layout: Layout, schedule: Schedule, checkpoint: Path) -> None:
        self.reader, self.layout, self.schedule, self.checkpoint = reader, layout, schedule, checkpoint
        self.optimizer, self.rotations = _optimizer(reader, schedule)
        self.dtype = best_precision(reader.features.device)
        self.crowd, self.step = Crowd(schedule.crowd), 0
        if checkpoint.exists():
            state = torch.load(checkpoint, map_location=reader.features.device)
            reader.load_state_dict(state["reader"])
            self.optimizer.load_state_dict(state["optimizer"])
            for rotation, (covariance, axes) in zip(self.rotations, state["rotations"], strict=True):
                rotation.covariance, rotation.axes = covariance, axes
            self.step = state["step"]

    def save(self) -> None:
        partial = self.checkpoint.with_suffix(".partial")
        state = {
            "reader": self.reader.state_dict(),
            "optimizer": self.optimizer.state_dict(),
            "rotations": [(rotation.covariance, rotation.axes) for rotation in self.rotations],
            "step": self.step,
        }
        torch.save(state, partial)
        os.replace(partial, self.checkpoint)

    def _backward(self, sample: Sampler, step: int, random: Random) -> Figures:
        self.reader.prepare(self.dtype, step >= self.schedule.quantised_from)
        outcome = teach(self.reader, self.layout, sample(random), self.crowd, random)
        outcome.loss.backward()  # type: ignore[no-untyped-call, unused-ignore]
        return outcome.figures

    def _descend(self) -> None:
        for group in self.optimizer.param_groups:
            group["lr"] = self.schedule.rate * group["pace"] * self.schedule.scale(self.step)
        torch.nn.utils.clip_grad_norm_(self.reader.parameters(), 2.0, error_if_nonfinite=True, foreach=True)
        for rotation in self.rotations:
            rotation.take_gradient(self.step, self.optimizer.state[rotation.change].get("exp_avg"), self.dtype)
        self.optimizer.step()
        for rotation in self.rotations:
            rotation.apply_change(self.dtype)
        self.optimizer.zero_grad()
        self.step += 1

    def run(self, sample: Sampler, spare_core: bool = False) -> Generator[Figures, None, None]:
        """Yields each step's figures. Without `spare_core` or a crowd, a step depends on its number alone, so a run
        can be repeated exactly and resuming changes nothing."""
        spare = None
        if spare_core:
            torch.set_num_threads(1)
            trained = [parameter for parameter in self.reader.share_memory().parameters() if parameter.requires_grad]
            spare = Spare(trained, lambda step: self._backward(sample, step, Random(f"spare {step}")), self.step)
        try:
            while self.step < self.schedule.steps:
                figures = (spare and spare.take(self.step)) or self._backward(sample, self.step, Random(self.step))
                self._descend()
                yield figures
        finally:
            if spare:
                spare.close()
