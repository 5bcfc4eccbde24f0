"""The likelihood of the right answers, under the same distributions that the core decodes from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from .layout import SlotKind, Utterance
from .network import Read, Reader, Scalar, Verdict
from .targets import Pass, SlotTarget

NEVER = -1e4


def _stack(rows: Sequence[NDArray[np.generic]], fill: int = 0) -> NDArray[np.generic]:
    stacked = np.full((len(rows), max(map(len, rows))), fill, rows[0].dtype)
    for at, row in enumerate(rows):
        stacked[at, : len(row)] = row
    return stacked


def _selection(scores: Tensor, is_list: Tensor, items: Sequence[tuple[int, int, int]]) -> Tensor:
    """The loss of each row of `scores`, which are logits against "absent". An item (row, start, end) is right
    anywhere in that range of columns. A scalar is one softmax; each item of a list is decided by itself."""
    table = torch.tensor(items, dtype=torch.long, device=scores.device).view(-1, 3)
    columns = torch.arange(scores.shape[1], device=scores.device)
    row, within = table[:, 0], (columns >= table[:, 1:2]) & (columns < table[:, 2:])
    right = scores[row].masked_fill(~within, NEVER).logsumexp(1)
    taken = torch.zeros_like(scores).index_add_(0, row, within.float()).bool() & is_list[:, None]
    rest = functional.softplus(scores.masked_fill(taken, NEVER).logsumexp(1))
    return rest.index_add(0, row, torch.where(is_list[row], functional.softplus(-right), -right))


class _Slots:
    """The slots of one kind across a batch."""

    def __init__(self, reader: Reader, read: Read, passes: Sequence[Pass], found: list[tuple[int, SlotTarget]]) -> None:
        self.tensor, self.read = reader.tensor, read
        self.targets = [target for _, target in found]
        self.owners = [at for at, _ in found]
        self.utterances = [passes[at].pairing.utterance for at in self.owners]
        self.probes = self.tensor([read.probe_rows[at][target.probe] for at, target in found])
        self.absent = read.verdicts[self.probes, Verdict.MAIN]
        self.is_list = self.tensor([target.is_list for target in self.targets])

    def _words(self, column: int, fill: int) -> Tensor:
        return self.tensor(_stack([utterance.words[:, column] for utterance in self.utterances], fill))

    def _points(self) -> Tensor:
        tokens = self.tensor(_stack([self.read.token_rows[at] for at in self.owners]))
        return self.read.points[:, self.probes[:, None], tokens]

    def copied(self) -> Tensor:
        """A span scores its start, its end and every token in it."""
        start, end, inside = self._points()
        text, sums = self._words(0, -1), inside.cumsum(1)
        first = (start - sums + inside - self.absent[:, None]).masked_fill(self._words(3, 0) == 0, NEVER)
        last = (end + sums).masked_fill(self._words(4, 0) == 0, NEVER)
        scores = (first[:, :, None] + last[:, None]).masked_fill(~(text[:, :, None] == text[:, None]).triu(), NEVER)
        size = text.shape[1]
        items = [(row, a * size + b - 1, a * size + b) for row, t in enumerate(self.targets) for a, b in t.spans]
        return _selection(scores.flatten(1), self.is_list, items)

    def converted(self) -> Tensor:
        """Any token of the value will do: the core finds its edges."""
        scores = (self._points()[2] - self.absent[:, None]).masked_fill(self._words(0, -1) < 0, NEVER)
        return _selection(
            scores, self.is_list, [(row, *span) for row, t in enumerate(self.targets) for span in t.spans]
        )

    def chosen(self) -> Tensor:
        offsets = self.tensor(_stack([np.arange(1, max(target.options, 1) + 1) for target in self.targets]))
        scores = self.read.verdicts[self.probes[:, None] + offsets, Verdict.MAIN] - self.absent[:, None]
        items = [(row, option, option + 1) for row, t in enumerate(self.targets) for option in t.chosen]
        return _selection(scores.masked_fill(offsets == 0, NEVER), self.is_list, items)


def argument_losses(reader: Reader, read: Read, passes: Sequence[Pass]) -> Tensor:
    """For each pass, the loss of all its slots."""
    total = read.verdicts.new_zeros(len(passes))
    for kind, loss in zip(SlotKind, (_Slots.copied, _Slots.converted, _Slots.chosen), strict=True):
        found = [(at, slot) for at, taught in enumerate(passes) for slot in taught.slots if slot.kind == kind]
        found = [(at, slot) for at, slot in found if kind != SlotKind.CHOSEN or slot.options]
        # Spans cost the square of the longest text, so short requests are kept apart from passages.
        for is_long in (False, True):
            if part := [(at, slot) for at, slot in found if (len(read.token_rows[at]) > 40) == is_long]:
                slots = _Slots(reader, read, passes, part)
                total = total.index_add(0, reader.tensor(slots.owners), loss(slots))
    return total


def evidence_loss(reader: Reader, read: Read, passes: Sequence[Pass]) -> Tensor:
    """A chosen option points at the words that gave it."""
    found = [(at, probe, span) for at, taught in enumerate(passes) for probe, span in taught.evidence]
    if not found:
        return read.verdicts.new_zeros(())
    probes = reader.tensor([read.probe_rows[at][probe] for at, probe, _ in found])
    tokens = reader.tensor(_stack([read.token_rows[at] for at, _, _ in found], -1))
    chances = read.points[2, probes[:, None], tokens].masked_fill(tokens < 0, NEVER).log_softmax(1)
    spans, columns = reader.tensor([span for _, _, span in found]), reader.tensor(np.arange(tokens.shape[1]))
    within = (columns >= spans[:, :1]) & (columns < spans[:, 1:])
    return -((chances * within).sum(1) / within.sum(1) + within.sum(1).log()).sum()


def verdict_losses(reader: Reader, read: Read, passes: Sequence[Pass]) -> Tensor:
    """For each pass, the loss of its yes-or-no answers."""
    found = [(at, read.probe_rows[at][0], *verdict) for at, p in enumerate(passes) for verdict in p.verdicts.items()]
    owners, probes, which, answers = reader.tensor(np.array(found, np.int64).reshape(-1, 4)).T
    losses = functional.binary_cross_entropy_with_logits(
        read.verdicts[probes, which], answers.float(), reduction="none"
    )
    return read.verdicts.new_zeros(len(passes)).index_add(0, owners, losses)


@dataclass
class Contest:
    """The tools that were read for one request."""

    utterance: Utterance
    priors: Tensor
    passes: list[int]
    called: list[bool]
    claims: list[NDArray[np.int8]]  # For each, which tokens are its clause: 1, 0, or -1 where that is unknown.


def contest_losses(reader: Reader, read: Read, contests: Sequence[Contest]) -> tuple[Tensor, Tensor]:
    """For each request, the loss of its set of tools; and a sum of the losses that only help to teach that.

    A set scores the sum of its tools' logits, less a penalty for each pair that claims the same words."""
    passes = [at for contest in contests for at in contest.passes]
    heads = reader.tensor([read.probe_rows[at][0] for at in passes])
    tokens = reader.tensor(_stack([read.token_rows[at] for at in passes]))
    spoken = reader.tensor(_stack([c.utterance.words[:, 0] == 0 for c in contests for _ in c.passes]))
    wanted = reader.tensor(_stack([claim for contest in contests for claim in contest.claims], -1))
    logits = read.verdicts[heads, Verdict.MAIN] + torch.cat([contest.priors for contest in contests])
    claims = read.points[2, heads[:, None], tokens]
    known = spoken & (wanted >= 0)
    misclaimed = functional.binary_cross_entropy_with_logits(claims, wanted.clamp(min=0).float(), reduction="none")
    clause_loss = ((misclaimed * known).sum(1) / known.sum(1).clamp(min=1)).sum()

    seats = reader.tensor(
        _stack(np.split(np.arange(len(passes)), np.cumsum([len(c.passes) for c in contests])[:-1]), -1)
    )
    called = reader.tensor(_stack([np.array(contest.called) for contest in contests]))
    scores, shares = logits[seats].masked_fill(seats < 0, NEVER), (claims.sigmoid() * spoken)[seats]
    sizes = shares.sum(2)
    overlaps = (shares @ shares.mT / (torch.minimum(sizes[:, :, None], sizes[:, None]) + 0.5)).triu(1)
    count = seats.shape[1]
    sets = reader.tensor((np.arange(2**count)[:, None] >> np.arange(count) & 1).astype(np.float32))
    energies = scores @ sets.T - reader.scalars[Scalar.RIVALRY] * torch.einsum("si,eij,sj->es", sets, overlaps, sets)
    right = (called.long() << reader.tensor(np.arange(count))).sum(1)
    # Had the right tools not been offered, none of the others should be called.
    unserved = (functional.softplus(scores) * (~called & called.any(1, keepdim=True))).sum()
    return functional.cross_entropy(energies, right, reduction="none"), 0.5 * clause_loss + 0.35 * unserved


def route_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """Each token should favour a tool that it may be about, and each such tool should win some token."""
    chances = logits.log_softmax(1).masked_fill(~allowed, NEVER)
    return -(chances.logsumexp(1)[allowed.any(1)].mean() + chances.amax(0)[allowed.any(0)].mean()) / 2
