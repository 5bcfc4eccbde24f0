"""The tools of earlier steps, with the vectors that they had then. Ranking among them costs next to nothing, and
teaches what a large catalogue asks for (cross-batch memory, Wang et al. 2020)."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from .layout import Card


class Crowd:
    def __init__(self, size: int) -> None:
        self.size = size
        self._vectors: dict[Card, Tensor] = {}

    def around(self, cards: Sequence[Card], vectors: Tensor) -> tuple[list[Card], Tensor]:
        """This step's cards and their vectors, and then the crowd's."""
        if not self._vectors:
            return list(cards), vectors
        # With no gradient of its own, the crowd would be escaped by moving every fresh vector the same way.
        drift = vectors.mean(0) - vectors.mean(0).detach()
        return [*cards, *self._vectors], torch.cat([vectors, torch.stack(list(self._vectors.values())) + drift])

    def remove(self, cards: Sequence[Card]) -> None:
        for card in cards:
            del self._vectors[card]

    def add(self, cards: Sequence[Card], vectors: Tensor) -> None:
        self._vectors.update(zip(cards, vectors.detach(), strict=True))
        self.remove(list(self._vectors)[: max(len(self._vectors) - self.size, 0)])
