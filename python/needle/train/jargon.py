"""Lets an app's own words take on new meanings.

A small change to an int4 weight is rounded away, and a large one is felt by every request. The embedding of a rare word
can move far, and only requests that have the word feel it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from .examples import App
from .layout import Layout, Source
from .network import Embed, Reader

RARE = 0.02  # A token that more of the general apps use keeps its embedding.


def rare_tokens(reader: Reader, layout: Layout, apps: Sequence[App], general: Sequence[App]) -> list[int]:
    """The tokens of the apps' requests that are seldom said elsewhere. Numbers are never jargon."""

    def tokens(app: App) -> set[int]:
        return {at for each in app.examples for at in layout.utterance([(each.text, Source.REQUEST)]).ids.tolist()}

    uses, pieces = Counter(token for app in general for token in tokens(app)), reader.vocabulary.decode().split("\n")
    said = {token for app in apps for token in tokens(app)}
    return sorted(at for at in said if uses[at] <= RARE * len(general) and pieces[at].removeprefix("##").isalpha())


class ShiftedEmbed(Embed):
    """Adds a learnt shift to the embeddings of some tokens."""

    rows: Tensor

    def __init__(self, embed: Embed, tokens: Sequence[int]) -> None:
        super().__init__(0, 0, embed.words.shape[1])
        self.words, self.places, self.norm = embed.words, embed.places, embed.norm
        self.shifts = nn.Parameter(torch.zeros(1 + len(tokens), embed.words.shape[1]))  # Row 0 is for all the others.
        self.register_buffer("rows", torch.zeros(len(embed.words), dtype=torch.long))
        self.rows[list(tokens)] = torch.arange(1, 1 + len(tokens))

    def look_up(self, ids: Tensor) -> Tensor:
        return self.words[ids] + functional.embedding(self.rows[ids], self.shifts, padding_idx=0)

    def merged(self) -> Embed:
        """The same embeddings, as a model file holds them."""
        embed = Embed(0, 0, self.words.shape[1])
        embed.words.data = self.look_up(torch.arange(len(self.words))).detach()
        embed.places, embed.norm = self.places, self.norm
        return embed
