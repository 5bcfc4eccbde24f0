"""The tools of earlier steps, with the vectors that they had then: a large catalogue to find hard wrong answers in.

The vectors are stale, so no loss is taken on them. A model that is trained against them learns to drift away from
them, and ranks worse."""

from __future__ import annotations

from collections.abc import Sequence

from torch import Tensor

from .layout import Card


class Crowd:
    def __init__(self, size: int) -> None:
        self.size = size
        self.vectors: dict[Card, Tensor] = {}

    def add(self, cards: Sequence[Card], vectors: Tensor) -> None:
        self.vectors.update(zip(cards, vectors.detach(), strict=True))
        for card in list(self.vectors)[: max(len(self.vectors) - self.size, 0)]:
            del self.vectors[card]
