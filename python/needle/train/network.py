"""The reader in PyTorch: the arithmetic of core/src/model/reader.c, over many sequences at once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from .layers import RELATIONS, Attention, Layer, Linear, Norm, Sight
from .layout import Card, Pairing, Utterance

FEATURES = 64
VERDICTS = 16
POINT_SCALE = 0.125


class Verdict(IntEnum):
    MAIN = 0
    NEGATED = 1
    MORE = 2
    AMENDS = 3
    FOLLOWS = 4


class Scalar(IntEnum):
    ROUTE_MEANING = 0
    ROUTE_WORD = 1
    ROUTE_WORDS = 2
    RIVALRY = 3
    AFFINITY = 4
    AFFINITY_PIVOT = 5


Rows = NDArray[np.int64]


def _pack(lengths: Sequence[int]) -> list[Rows]:
    ends = np.cumsum(lengths)
    return [np.arange(end - length, end) for end, length in zip(ends, lengths, strict=True)]


def _padded(parts: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """Joined, with zeros up to a multiple of 64 rows: few shapes mean few matrix kernels to compile."""
    joined = np.concatenate(parts)
    return np.pad(joined, (0, -len(joined) % 64))


def _mentions(cards: Sequence[Card], ids: NDArray[np.int32]) -> NDArray[np.bool_]:
    """[ids, cards]: whether the card has that token."""
    words, places = np.unique(ids, return_inverse=True)
    theirs = np.concatenate([card.ids for card in cards])
    owners = np.repeat(np.arange(len(cards)), [len(card.ids) for card in cards])
    found, table = np.isin(theirs, words), np.zeros((len(words), len(cards)), bool)
    table[np.searchsorted(words, theirs[found]), owners[found]] = True
    return table[places]


@dataclass
class Encoded:
    """Cards and utterances, each read alone."""

    rows: dict[Card | Utterance, Rows]
    lower: Tensor  # The states after the lower layers.
    memories: list[Tensor]
    states: Tensor
    probe_rows: dict[Card, Rows]
    probes: Tensor  # The states that the cards' probes start from.

    def __add__(self, other: Encoded) -> Encoded:
        return Encoded(
            self.rows | {sequence: rows + len(self.lower) for sequence, rows in other.rows.items()},
            torch.cat([self.lower, other.lower]),
            [torch.cat(pair) for pair in zip(self.memories, other.memories, strict=True)],
            torch.cat([self.states, other.states]),
            self.probe_rows | {card: rows + len(self.probes) for card, rows in other.probe_rows.items()},
            torch.cat([self.probes, other.probes]),
        )


@dataclass
class Read:
    """What the heads make of some pairings. Probes are numbered across them all, as are tokens."""

    probe_rows: list[Rows]
    token_rows: list[Rows]
    verdicts: Tensor  # [probes, VERDICTS]
    points: Tensor  # [3, probes, tokens]: start, end, inside. Only a pairing's own block means anything.


class Embed(nn.Module):
    def __init__(self, vocabulary: int, positions: int, width: int) -> None:
        super().__init__()
        self.words, self.places = (
            nn.Parameter(torch.zeros(vocabulary, width)),
            nn.Parameter(torch.zeros(positions, width)),
        )
        self.norm = Norm(width)
        self.requires_grad_(False)

    def look_up(self, ids: Tensor) -> Tensor:
        return self.words[ids]


class Reader(nn.Module):
    def __init__(self, config: Mapping[str, Any], vocabulary: bytes, glossary: bytes = b"") -> None:
        super().__init__()
        self.config, self.vocabulary, self.glossary = dict(config), vocabulary, glossary
        width, heads, depth = config["width"], config["heads"], config["depth"]
        self.shared: int = config["shared"]
        self.layers = nn.ModuleList(Layer(width, heads, config["hidden"]) for _ in range(depth))
        self.features = nn.Parameter(torch.zeros(FEATURES, width))
        self.relations = nn.Parameter(torch.zeros(depth - self.shared, heads, RELATIONS))
        self.scalars = nn.Parameter(torch.zeros(len(Scalar)))
        self.token, self.key = Linear(width, width), Linear(width, width)
        self.hidden, self.verdict = Linear(width, width), Linear(width, VERDICTS)
        self.embed = Embed(config["vocabulary"], config["positions"], width)
        self.dtype = torch.float32

    def prepare(self, dtype: torch.dtype = torch.float32, quantised: bool = True) -> None:
        """Makes the working copies of the weights. Call it after every change to them."""
        self.dtype = dtype
        for module in self.modules():
            if isinstance(module, Linear):
                module.prepare(dtype, quantised and module.weight.requires_grad)

    def tensor(self, array: Any) -> Tensor:
        return torch.as_tensor(array, device=self.features.device)

    def _with_features(self, x: Tensor, features: Sequence[NDArray[np.uint64]]) -> Tensor:
        bits = np.unpackbits(_padded(features).view(np.uint8), bitorder="little").reshape(-1, FEATURES)
        return torch.addmm(x, self.tensor(bits).to(x.dtype), self.features.to(x.dtype))

    def _means(self, x: Tensor, spans: Sequence[tuple[int, int]] | NDArray[Any]) -> Tensor:
        start, end = self.tensor(np.asarray(spans, np.int64).reshape(-1, 2)).T
        sums = functional.pad(x.float().cumsum(0), (0, 0, 1, 0))
        means: Tensor = (sums[end] - sums[start]) / (end - start)[:, None]
        return means

    def _verdicts(self, x: Tensor) -> Tensor:
        verdicts: Tensor = self.verdict(functional.gelu(self.hidden(x)))
        return verdicts.float()

    def encode(self, cards: Sequence[Card], utterances: Sequence[Utterance]) -> Encoded:
        sequences: list[Card | Utterance] = [*cards, *utterances]
        rows = dict(zip(sequences, _pack([len(sequence.ids) for sequence in sequences]), strict=True))
        ids = self.tensor(_padded([sequence.ids for sequence in sequences]))
        places = self.tensor(_padded([np.arange(len(sequence.ids)) for sequence in sequences])) % len(self.embed.places)
        x = self.embed.norm(self.embed.look_up(ids) + self.embed.places[places]).to(self.dtype)
        attention = Attention([Sight(own, own) for own in rows.values()], x)
        for layer in self.layers[: self.shared]:
            x, _ = layer(x, attention)

        anchors = np.concatenate([card.anchors + rows[card][0] for card in cards])
        card_end = int(rows[cards[-1]][-1]) + 1
        probes = self._means(x[:card_end], anchors).view(len(anchors), 2, -1).mean(1).to(x.dtype)
        probe_rows = dict(zip(cards, _pack([len(card.probes) for card in cards]), strict=True))

        lower, x, memories = x, self._with_features(x, [sequence.features for sequence in sequences]), []
        for layer in self.layers[self.shared :]:
            x, memory = layer(x, attention)
            memories.append(memory)
        return Encoded(rows, lower, memories, x, probe_rows, probes)

    def vectors(self, encoded: Encoded, cards: Sequence[Card]) -> Tensor:
        """[cards, width]: each tool's meaning, for ranking."""
        spans = [
            (*(card.anchors[0, 2:] + encoded.rows[card][0]), *(encoded.rows[card][[0, -1]] + (0, 1))) for card in cards
        ]
        return functional.normalize(self._means(encoded.states, np.array(spans)).view(len(cards), 2, -1).sum(1))

    def queries(self, encoded: Encoded, utterances: Sequence[Utterance]) -> Tensor:
        """[tokens, width]: what each token of the utterances is about."""
        rows = [encoded.rows[utterance] for utterance in utterances]
        means = self._means(encoded.states, [(own[0], own[-1] + 1) for own in rows])
        owners = self.tensor(np.repeat(np.arange(len(rows)), [len(own) for own in rows]))
        return functional.normalize(encoded.states[self.tensor(np.concatenate(rows))].float() + means[owners])

    def follows(self, encoded: Encoded, utterances: Sequence[Utterance]) -> Tensor:
        first = self.tensor(np.array([encoded.rows[utterance][0] for utterance in utterances]))
        return self._verdicts(encoded.states[first])[:, Verdict.FOLLOWS]

    def route(
        self, encoded: Encoded, utterances: Sequence[Utterance], cards: Sequence[Card], vectors: Tensor
    ) -> list[Tensor]:
        """For each utterance, [tokens, cards]: the logit that a token is about a tool. core/src/decode/route.c."""
        lengths = [len(utterance.ids) for utterance in utterances]
        ids = np.concatenate([utterance.ids for utterance in utterances])
        shared = _mentions(cards, ids) & (ids >= self.config["common"])[:, None]
        totals = np.repeat(np.add.reduceat(shared, np.cumsum([0, *lengths[:-1]]), dtype=np.float32), lengths, 0)
        logits = (
            self.scalars[Scalar.ROUTE_MEANING] * self.queries(encoded, utterances) @ vectors.T
            + self.scalars[Scalar.ROUTE_WORD] * self.tensor(shared)
            + self.scalars[Scalar.ROUTE_WORDS] * self.tensor(np.log1p(totals))
        )
        return list(torch.split(logits, lengths))

    def priors(self, logits: Tensor, utterance: Utterance) -> Tensor:
        """[cards]: what each tool's likeness to the request adds to its logit, from what `route` gave."""
        best = logits[self.tensor(utterance.words[:, 0] == 0)].amax(0)
        return self.scalars[Scalar.AFFINITY] * (best - self.scalars[Scalar.AFFINITY_PIVOT])

    def read(self, encoded: Encoded, pairings: Sequence[Pairing]) -> Read:
        seeds, first_probe = torch.cat([encoded.lower, encoded.probes]), len(encoded.lower)
        sources = [
            np.r_[encoded.rows[p.utterance], first_probe + encoded.probe_rows[p.card][p.anchors]] for p in pairings
        ]
        rows = _pack([len(source) for source in sources])
        x = self._with_features(seeds[self.tensor(_padded(sources))], [p.features for p in pairings])
        sights = [
            Sight(own, np.r_[own, len(x) + encoded.rows[p.card]], p.relations)
            for own, p in zip(rows, pairings, strict=True)
        ]
        attention = Attention(sights, x)
        for layer, memory, biases in zip(self.layers[self.shared :], encoded.memories, self.relations, strict=True):
            x, _ = layer(x, attention, memory, biases)

        tokens = [own[: len(p.utterance.ids)] for own, p in zip(rows, pairings, strict=True)]
        probes = [own[len(p.utterance.ids) :] for own, p in zip(rows, pairings, strict=True)]
        token_x, probe_x = x[self.tensor(_padded(tokens))], x[self.tensor(_padded(probes))]
        targets = self.token(token_x).view(len(token_x), 3, -1).permute(1, 2, 0).float()
        keys = self.key(probe_x).view(len(probe_x), 3, -1).transpose(0, 1).float()
        numbered = (_pack([len(own) for own in part]) for part in (probes, tokens))
        return Read(next(numbered), next(numbered), self._verdicts(probe_x), (POINT_SCALE * keys) @ targets)
