"""A second process that works out gradients on a spare core. Two cores train nearly twice as fast this way, where
sharing each matrix product between them gains much less."""

from __future__ import annotations

import multiprocessing
import signal
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection

import torch
from torch import Tensor

Figures = dict[str, float]

STALEST = 5  # Gradients of weights that are more steps old than this are dropped.


class Spare:
    """`backward(step)` leaves gradients on `parameters`, which must be in shared memory."""

    def __init__(self, parameters: Sequence[Tensor], backward: Callable[[int], Figures], step: int) -> None:
        self._parameters, self._step = parameters, multiprocessing.RawValue("q", step)
        self._gradients = [torch.zeros_like(parameter).share_memory_() for parameter in parameters]  # type: ignore[no-untyped-call, unused-ignore]
        self._pipe, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.get_context("fork").Process(
            target=self._serve, args=(theirs, backward), daemon=True
        )
        self._process.start()
        theirs.close()
        self._pipe.send(None)

    def _serve(self, pipe: Connection, backward: Callable[[int], Figures]) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        self._pipe.close()
        try:
            step = -1
            while True:
                step = max(step + 1, self._step.value)
                figures = backward(step)
                pipe.recv()  # The last gradients have been taken.
                for shared, parameter in zip(self._gradients, self._parameters, strict=True):
                    shared.zero_() if parameter.grad is None else shared.copy_(parameter.grad)
                    parameter.grad = None
                pipe.send((step, figures))
        except (EOFError, ConnectionError):
            return  # The trainer has gone.

    def take(self, step: int) -> Figures | None:
        """If fresh gradients are ready, puts them on the parameters. Never waits."""
        self._step.value = step
        if not self._pipe.poll():
            return None
        figures: Figures
        began, figures = self._pipe.recv()
        fresh = step - began <= STALEST
        for shared, parameter in zip(self._gradients, self._parameters, strict=True):
            parameter.grad = shared.clone() if fresh else None
        self._pipe.send(None)
        return figures if fresh else None

    def close(self) -> None:
        self._process.kill()
        self._process.join()
