"""BERT's layers over packed sequences, with weights that can be rounded to int4 as they are used."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from ..quantize import GROUP

RELATIONS = 16
HIDDEN = -1e4  # The attention bias of padding.


def round_to_int4(weight: Tensor) -> Tensor:
    """What `quantize.unpack(*quantize.pack(weight))` gives, but for ties, and quickly enough for every step."""
    groups = weight.view(-1, GROUP)
    low, high = groups.amin(1, keepdim=True), groups.amax(1, keepdim=True)
    scale = (torch.where(-low >= high, low, high) / -8).half().float()
    return (groups / scale.masked_fill(scale == 0, 1)).round_().clamp_(-8, 7).mul_(scale).view_as(weight)


class _StraightThrough(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, weight: Tensor, dtype: torch.dtype) -> Tensor:
        return round_to_int4(weight).to(dtype)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return gradient.float(), None


class Linear(nn.Linear):
    """Keeps float32 weights, and computes with the copy that `prepare` makes for the step."""

    working: tuple[Tensor, Tensor]

    def prepare(self, dtype: torch.dtype, quantised: bool) -> None:
        weight = _StraightThrough.apply(self.weight, dtype) if quantised else self.weight.to(dtype)  # type: ignore[no-untyped-call, unused-ignore]
        self.working = (weight, self.bias.to(dtype))

    def forward(self, input: Tensor) -> Tensor:
        return functional.linear(input, *self.working)


class Norm(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.gain, self.bias = nn.Parameter(torch.ones(width)), nn.Parameter(torch.zeros(width))

    def forward(self, x: Tensor) -> Tensor:
        return functional.layer_norm(x, self.gain.shape, self.gain, self.bias, 1e-12)


@dataclass(frozen=True)
class Sight:
    """One sequence's rows among the packed tokens, the rows that it attends to, and how it stands to them."""

    queries: NDArray[np.int64]
    keys: NDArray[np.int64]
    relations: NDArray[np.uint8] | None = None


def _round_up(size: int, step: int) -> int:
    return -(-size // step) * step


class _Bucket:
    """Sequences of like length, padded to a few shapes so that their matrix kernels are compiled once."""

    def __init__(self, sights: Sequence[Sight], like: Tensor) -> None:
        rows = _round_up(max(len(sight.queries) for sight in sights), 4)
        columns = _round_up(max(len(sight.keys) for sight in sights), 16)
        queries, keys = np.zeros((len(sights), rows), np.int64), np.zeros((len(sights), columns), np.int64)
        relations = np.full((len(sights), rows, columns), RELATIONS, np.uint8)
        for at, sight in enumerate(sights):
            queries[at, : len(sight.queries)], keys[at, : len(sight.keys)] = sight.queries, sight.keys
            relations[at, :, : len(sight.keys)] = 0
            if sight.relations is not None:
                relations[at, : len(sight.queries), : len(sight.keys)] = sight.relations
        self.queries, self.keys = queries, keys
        marks = torch.from_numpy(relations).to(like.device)
        if sights[0].relations is None:
            self.marks = (marks[:, :1] == RELATIONS).to(like.dtype) * HIDDEN
        else:
            kinds = torch.arange(RELATIONS + 1, dtype=torch.uint8, device=like.device)
            self.marks = (marks.view(1, -1) == kinds[:, None]).to(like.dtype)

    def attend(self, q: Tensor, k: Tensor, v: Tensor, biases: Tensor | None) -> Tensor:
        """Each is [heads, padded tokens, size], as is the result."""
        heads, _, size = q.shape
        q, k, v = (x.reshape(heads * len(self.queries), -1, size) for x in (q, k, v))
        if biases is None:
            bias = self.marks.repeat(heads, 1, 1)
        else:
            bias = (functional.pad(biases, (0, 1), value=HIDDEN).to(q.dtype) @ self.marks).view(*q.shape[:2], -1)
        return (torch.baddbmm(bias, q, k.mT, alpha=size**-0.5).softmax(-1) @ v).view(heads, -1, size)


class Attention:
    """Who attends to whom among packed tokens."""

    def __init__(self, sights: Sequence[Sight], like: Tensor) -> None:
        groups: list[list[Sight]] = []
        rows = columns = used = 0
        for sight in sorted(sights, key=lambda sight: len(sight.queries) * len(sight.keys)):
            size = len(sight.queries), len(sight.keys)
            rows, columns, used = max(rows, size[0]), max(columns, size[1]), used + size[0] * size[1]
            if not groups or rows * columns * (len(groups[-1]) + 1) > 1.2 * used + 8000:
                groups.append([])
                rows, columns, used = *size, size[0] * size[1]
            groups[-1].append(sight)
        self.buckets = [_Bucket(group, like) for group in groups]
        order, start = np.zeros(len(like), np.int64), 0
        for group, bucket in zip(groups, self.buckets, strict=True):
            for sight in group:
                order[sight.queries] = start + np.arange(len(sight.queries))
                start += bucket.queries.shape[1]
        queries, keys = ([getattr(bucket, part).ravel() for bucket in self.buckets] for part in ("queries", "keys"))
        self.query_sizes, self.key_sizes = list(map(len, queries)), list(map(len, keys))
        self.order, self.queries, self.keys = (
            torch.from_numpy(rows).to(like.device) for rows in (order, np.concatenate(queries), np.concatenate(keys))
        )

    def __call__(self, queries: Tensor, memory: Tensor, heads: int, biases: Tensor | None) -> Tensor:
        """`memory` has each token's key and then its value."""
        seen = []
        for bucket, q, pairs in zip(
            self.buckets,
            torch.split(queries.index_select(0, self.queries), self.query_sizes),
            torch.split(memory.index_select(0, self.keys), self.key_sizes),
            strict=True,
        ):
            k, v = pairs.view(len(pairs), 2, heads, -1).permute(1, 2, 0, 3).unbind()
            seen.append(bucket.attend(q.view(len(q), heads, -1).transpose(0, 1), k, v, biases).transpose(0, 1))
        return torch.cat(seen).flatten(1).index_select(0, self.order)


class Layer(nn.Module):
    def __init__(self, width: int, heads: int, hidden: int) -> None:
        super().__init__()
        self.heads = heads
        self.qkv, self.out, self.norm1 = Linear(width, 3 * width), Linear(width, width), Norm(width)
        self.up, self.down, self.norm2 = Linear(width, hidden), Linear(hidden, width), Norm(width)

    def forward(
        self, x: Tensor, attention: Attention, memory: Tensor | None = None, biases: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """The next states, and this layer's keys and values. Those of `memory` are numbered after x's rows."""
        queries, own = torch.split(self.qkv(x), [x.shape[1], 2 * x.shape[1]], 1)
        seen = attention(queries, own if memory is None else torch.cat([own, memory]), self.heads, biases)
        x = self.norm1(x + self.out(seen))
        return self.norm2(x + self.down(functional.gelu(self.up(x)))), own
