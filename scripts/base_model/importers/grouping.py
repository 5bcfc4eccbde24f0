"""Gathers cases into apps whose tools are related but clearly distinct."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from needle.train.clauses import stems
from needle.train.examples import App, Example, Tool

from .cases import Case
from .spans import key

MOST_TOOLS = 8
FEWEST_TOOLS = 4
_VAGUE = stems("retrieve fetch find search check query view show list info information details data about specific")


def _likeness(tools: Sequence[Tool]) -> NDArray[np.float32]:
    """The cosine of each pair's words, weighted by rarity; 1 where one name says no more than the other."""
    names = [stems(tool["name"]) - _VAGUE for tool in tools]
    words = [name | (stems(tool["description"]) - _VAGUE) for name, tool in zip(names, tools, strict=True)]
    counts = Counter(word for own in words for word in own)
    columns = {word: column for column, word in enumerate(sorted(counts))}
    weights = np.zeros((len(tools), len(columns)), np.float32)
    named = np.zeros_like(weights)
    for row, own in enumerate(words):
        for word in own:
            named[row, columns[word]] = word in names[row]
            weights[row, columns[word]] = np.log(1 + len(tools) / counts[word]) * (2 if word in names[row] else 1)
    weights /= np.linalg.norm(weights, axis=1, keepdims=True) + 1e-9
    sizes = named.sum(axis=1)
    contained = named @ named.T >= np.minimum.outer(sizes, sizes)
    return np.where(contained, np.float32(1), weights @ weights.T)


def gather(source: str, cases: Iterable[Case | None], *, too_alike: float = 0.45) -> list[App]:
    """Every distinct case in one app. An app grows by the nearest cases that bring no tool `too_alike` its own."""
    numbers: dict[str, int] = {}
    tools: list[Tool] = []
    bundles: dict[frozenset[int], list[Example]] = defaultdict(list)  # By the tools that they call.
    distinct = {(key(c.example.text), c.example.before and c.example.before.text): c for c in cases if c}
    for case in distinct.values():
        own = []
        for tool in case.tools:
            own.append(numbers.setdefault(json.dumps(tool), len(numbers)))
            if own[-1] == len(tools):
                tools.append(tool)
        bundles[frozenset(own)].append(case.example)

    likeness = _likeness(tools)
    waiting = list(bundles)
    Random(0).shuffle(waiting)
    waiting.sort(key=len)
    apps: list[App] = []
    while waiting:
        members = waiting[-1]
        examples = bundles[waiting.pop()]
        while True:
            nearness = likeness[sorted(members)].max(axis=0).tolist()
            merits = {
                index: max((nearness[number] for number in new), default=1) + len(bundle & members)
                for index, bundle in enumerate(waiting)
                if len(members) + len(new := bundle - members) <= MOST_TOOLS
                and all(nearness[number] < too_alike for number in new)
            }
            if not merits:
                break
            bundle = waiting.pop(max(merits, key=merits.__getitem__))
            members, examples = members | bundle, examples + bundles[bundle]
        for _ in range(FEWEST_TOOLS - len(members)):
            closeness = likeness[sorted(members)].max(axis=0)
            if closeness.min() < too_alike:
                members |= {int(np.where(closeness < too_alike, closeness, -1).argmax())}
        apps.append(App(f"{source}_{len(apps)}", [tools[number] for number in sorted(members)], examples))
    return apps
