"""One step's loss: rank the tools for each request, then read it beside the right ones and their nearest rivals."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from . import losses
from .crowd import Crowd
from .examples import App, Call, Example
from .layout import WINDOW, Card, Layout, Source, Utterance
from .network import Encoded, Reader
from .targets import Pass, Passes, context, tokens_of

MOST_TOOLS = 6
STRANGERS = 8  # Tools of the crowd that a step encodes afresh, to be read as rivals.
TWIN = 0.62  # The cosine of two tools' vectors.


@dataclass
class Outcome:
    loss: Tensor
    figures: dict[str, float]  # Sums over the requests.


def _width(call: Call) -> int:
    return call.clause[1] - call.clause[0] if call.clause else 0


@dataclass
class _Request:
    example: Example
    utterance: Utterance
    offered: dict[str, int]  # The app's tools, as places in the step's cards.
    called: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.called = list(dict.fromkeys(call.tool for call in self.example.calls))

    def claim(self, tool: str) -> NDArray[np.int8]:
        """Which tokens are the tool's clause: 1, 0, or -1 where that is unknown."""
        claim = np.full(len(self.utterance.ids), 1 if len(self.called) <= 1 else -1, np.int8)
        if len(self.called) > 1 and tool in self.called:
            # A clause within another, as a look-up's is, takes its words from the outer one.
            for call in sorted(self.example.calls, key=lambda call: (-_width(call), call.tool == tool)):
                spans = [tokens_of(self.utterance, argument) for argument in call.arguments]
                for span in [self.utterance.find(0, call.clause)] if call.clause else spans:
                    if span:
                        claim[span[0] : span[1]] = call.tool == tool
        return claim

    def allowed(self, card_count: int) -> NDArray[np.bool_]:
        """[tokens, cards]: the tools that each token may be about."""
        allowed = np.zeros((len(self.utterance.ids), card_count), bool)
        for tool in self.called:
            allowed[:, self.offered[tool]] = (self.claim(tool) != 0) & (self.utterance.words[:, 0] == 0)
        return allowed

    def without_twins(self, logits: Tensor, vectors: Tensor) -> Tensor:
        """Rules out the tools of other apps that are so like a right one that they may serve as well."""
        twins = (vectors[[self.offered[tool] for tool in self.called]] @ vectors.T > TWIN).any(0)
        twins[list(self.offered.values())] = False
        return logits.masked_fill(twins, losses.NEVER)

    def shares(self, logits: Tensor) -> Tensor:
        """[cards]: each one's largest share of a token of the request."""
        return logits.detach()[1 : 1 + int((self.utterance.words[:, 0] == 0).sum())].softmax(1).amax(0)

    def rivals(self, logits: Tensor, random: Random) -> list[int]:
        """The wrong tools to read: those that ranking would pass on, and now and then another."""
        offered = list(self.offered.values())
        wrong = [at for tool, at in self.offered.items() if tool not in self.called]
        shares = dict(zip(offered, self.shares(logits[:, offered]).tolist(), strict=True))
        wrong.sort(key=lambda at: -shares[at] * random.uniform(0.4, 1))
        chances = (0.45, 0.08) if self.called else (1.0, 0.6)
        chosen = [
            at for at, chance in zip(wrong, chances, strict=False) if shares[at] > 0.15 or random.random() < chance
        ]
        among_all = self.shares(logits).tolist()
        strangers = [at for at, share in enumerate(among_all) if at not in offered and share > 0]
        if strangers and self.called:
            closest = max(strangers, key=among_all.__getitem__)
            chosen += [closest] * (random.random() < among_all[closest] ** 0.6 + (0 if wrong else 0.3))
        elif strangers and random.random() < (0.08 if wrong else 0.5):
            chosen.append(random.choice(strangers))
        return chosen[: max(MOST_TOOLS - len(self.called), 0)]


def _gather(layout: Layout, apps: Sequence[App]) -> tuple[list[Card], list[_Request], dict[Utterance, bool]]:
    """The cards, the requests to read, and whether each utterance leans on an earlier turn."""
    cards: list[Card] = []
    requests, follows = [], {}
    for app in apps:
        offered = {tool["name"]: len(cards) + at for at, tool in enumerate(app.tools)}
        cards += [layout.card(tool) for tool in app.tools]
        for example in app.examples:
            request = _Request(example, layout.utterance(context(example)), offered)
            if len(request.utterance.ids) > WINDOW or not (request.utterance.words[:, 0] == 0).any():
                continue
            follows[request.utterance] = example.follows
            if example.follows:
                follows[layout.utterance([(example.text, Source.REQUEST)])] = True
            # After an unrelated turn the core reads a request afresh, so there only the relation is taught.
            if (example.follows or not example.before) and len(request.called) <= MOST_TOOLS:
                requests.append(request)
    return cards, requests, follows


def _rank(
    reader: Reader, encoded: Encoded, requests: Sequence[_Request], cards: Sequence[Card], vectors: Tensor
) -> list[Tensor]:
    """For each request, [tokens, cards] logits."""
    routes = reader.route(encoded, [request.utterance for request in requests], cards, vectors)
    return [request.without_twins(logits, vectors.detach()) for request, logits in zip(requests, routes, strict=True)]


@torch.no_grad()
def _strangers(
    reader: Reader, encoded: Encoded, requests: Sequence[_Request], cards: Sequence[Card], crowd: Crowd, random: Random
) -> list[Card]:
    """Tools of the crowd that a large catalogue would offer for these requests by mistake."""
    others, vectors = list(crowd.vectors), torch.stack([*reader.vectors(encoded, cards), *crowd.vectors.values()])
    closest = []
    for request, logits in zip(requests, _rank(reader, encoded, requests, [*cards, *others], vectors), strict=True):
        if request.called:
            share, at = request.shares(logits)[len(cards) :].max(0)
            closest.append((min(float(share), 0.1) * random.random(), others[int(at)]))
    return list(dict.fromkeys(card for _, card in sorted(closest, key=lambda each: -each[0])))[:STRANGERS]


def teach(reader: Reader, layout: Layout, apps: Sequence[App], crowd: Crowd, random: Random) -> Outcome:
    """The apps' tools join the crowd."""
    cards, requests, follows = _gather(layout, apps)
    encoded = reader.encode(cards, list(follows))
    if crowd.vectors and (strangers := _strangers(reader, encoded, requests, cards, crowd, random)):
        cards, encoded = cards + strangers, encoded + reader.encode(strangers, [])
    vectors = reader.vectors(encoded, cards)
    crowd.add(cards, vectors)
    answers = reader.tensor(list(follows.values())).float()
    helping = functional.binary_cross_entropy_with_logits(
        reader.follows(encoded, list(follows)), answers, reduction="sum"
    )
    helping = 0.5 * helping

    passes: list[Pass] = []
    owners: list[int] = []
    contests: list[losses.Contest] = []
    ranking = helping.new_zeros(())
    for request, logits in zip(requests, _rank(reader, encoded, requests, cards, vectors), strict=True):
        if request.called:
            ranking = ranking + losses.route_loss(logits, reader.tensor(request.allowed(len(cards))))
        names = {at: tool for tool, at in request.offered.items()}
        seated = [request.offered[tool] for tool in request.called] + request.rivals(logits, random)
        contest = losses.Contest(request.utterance, reader.priors(logits, request.utterance)[seated], [], [], [])
        for at in seated:
            tool = names.get(at, "")
            contest.passes.append(len(passes))
            contest.called.append(tool in request.called)
            contest.claims.append(request.claim(tool))
            passes += Passes(layout, request.example, request.utterance, tool, cards[at], random)
        if contest.passes:
            owners += [len(contests)] * (len(passes) - len(owners))
            contests.append(contest)

    read = reader.read(encoded, [taught.pairing for taught in passes])
    tools, guiding = losses.contest_losses(reader, read, contests)
    arguments, verdicts = losses.argument_losses(reader, read, passes), losses.verdict_losses(reader, read, passes)
    whole = tools.index_add(0, reader.tensor(owners), arguments + verdicts)
    loss = whole.sum() + guiding + helping + 0.5 * ranking + 0.2 * losses.evidence_loss(reader, read, passes)
    figures = {
        "tools": tools.sum(),
        "arguments": arguments.sum(),
        "verdicts": verdicts.sum(),
        "ranking": ranking,
        "follows": helping,
        "right": (whole < np.log(2)).sum(),  # The right answer holds over half of the probability.
    }
    sums = {name: float(value.detach()) for name, value in figures.items()}
    tokens = len(encoded.states) + sum(len(taught.pairing.features) for taught in passes) / 2
    return Outcome(loss / torch.tensor(max(len(contests), 16)), {**sums, "tokens": tokens, "requests": len(contests)})
