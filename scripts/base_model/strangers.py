"""Finds tools of other apps that share words with a request: the ones that a large catalogue would offer by mistake."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from random import Random

from needle.train.clauses import split_words
from needle.train.examples import App, Tool

CLOSEST = 6  # A stranger is drawn from among this many.
COMMONEST = 600  # A word that more tools have tells nothing.


def _words(text: str) -> set[str]:
    return {word.lower().removesuffix("s") for word in split_words(text)}


class Strangers:
    def __init__(self, tools: Iterable[Tool]) -> None:
        self.tools = list(tools)
        self.places = defaultdict[str, list[tuple[int, float]]](list)
        for at, tool in enumerate(self.tools):
            name, rest = _words(tool["name"]), _words(tool.get("description", ""))
            for word in name | rest:
                self.places[word].append((at, (2 if word in name else 1) / (len(name) + len(rest) + 4) ** 0.5))

    def draw(self, apps: Sequence[App], count: int, random: Random) -> App:
        """An app with no requests, and a tool for each of `count` of theirs. None is a namesake of their own."""
        own = [_words(tool["name"]) for app in apps for tool in app.tools]
        served = [example for app in apps for example in app.examples if example.calls]
        drawn = {}
        for example in random.sample(served, min(count, len(served))):
            scores = defaultdict[int, float](float)
            for places in (self.places.get(word, []) for word in sorted(_words(example.text))):
                for at, weight in places if len(places) < COMMONEST else ():
                    scores[at] += weight * math.log(len(self.tools) / len(places))
            close = [self.tools[at] for at, _ in Counter(scores).most_common(2 * CLOSEST)]
            if fair := [tool for tool in close if _words(tool["name"]) not in own][:CLOSEST]:
                tool = random.choice(fair)
                drawn[tool["name"]] = tool
        return App("strangers", list(drawn.values()), [])
