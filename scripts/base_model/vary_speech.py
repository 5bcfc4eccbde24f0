"""Roughens a request as speech and thumbs do: with corrections, hesitations and slips."""

from __future__ import annotations

import re
from random import Random

from needle.train import edits
from needle.train.examples import App, Example

from .corpus_expand import choose

REPAIRS = (
    "< no | no |, no, | no wait | no sorry |, sorry, | sorry I mean |, I mean | i mean | or rather |... actually | "
    "actually no | uh no |, scratch that, | no no | - no, |, make that | wait no | er >"
)
HESITATIONS = "<um|uh|uh|er|erm|like|you know|hmm|um,|uh...>"
_WORD = re.compile(r"(?<!\S)[A-Za-z']+(?=\s|$)")


def _plain_words(example: Example) -> list[re.Match[str]]:
    """The words that are no part of an argument."""
    spans = edits.spans_of(example)
    return [w for w in _WORD.finditer(example.text) if all(w.end() <= a or b <= w.start() for a, b in spans)]


def _corrected(example: Example, app: App, random: Random) -> Example:
    """Says first what another request gave for one of the parameters, and takes it back."""
    given = [(call.tool, a) for call in example.calls for a in call.arguments if a.span and not a.source]
    if not given:
        return example
    tool, argument = random.choice(given)
    start, end = argument.span or (0, 0)
    right = example.text[start:end]
    wrong = [
        words
        for other in app.examples
        for call in other.calls
        for a in call.arguments
        if call.tool == tool and a.path == argument.path and a.span and not a.source
        if (a.value is None or a.value != argument.value) and len(words := other.text[slice(*a.span)].split()) <= 3
        if " ".join(words).lower() not in example.text.lower()
    ]
    if not wrong or len(right.split()) > 3 or isinstance(argument.value, bool):
        return example
    lead = re.search(r"\b(to|at|for|in|on|the|from|by) $", example.text[:start])
    again = lead[0] if lead and random.random() < 0.4 else ""
    repair = choose(f"_{REPAIRS}_", {}, random).strip("_")
    return edits.splice(example, start, start, " ".join(random.choice(wrong)) + repair + again)


def _hesitant(example: Example, random: Random) -> Example:
    starts = [word.start() for word in _plain_words(example)] + [start for start, _ in edits.spans_of(example)]
    if not starts:
        return example
    at = random.choice(starts)
    if at and example.text[at - 1] != " ":
        return example
    before = example.text[:at].split()[-1:]
    stutters = before and before[0] in ("the", "to", "my", "a", "for", "in", "on") and random.random() < 0.4
    return edits.splice(example, at, at, (before[0] if stutters else choose(HESITATIONS, {}, random)) + " ")


def _mistyped(example: Example, random: Random) -> Example:
    words = [word for word in _plain_words(example) if len(word[0]) > 3 and "n't" not in word[0]]
    if not words:
        return example
    match = random.choice(words)
    word, at = match[0], random.randrange(1, len(match[0]) - 1)
    dropped, doubled, swapped = word[at + 1 :], word[at] + word[at:], word[at + 1] + word[at] + word[at + 2 :]
    return edits.splice(example, *match.span(), word[:at] + random.choice((dropped, dropped, doubled, swapped)))


def roughen(example: Example, app: App, random: Random) -> Example:
    if random.random() < 0.06:
        example = _corrected(example, app, random)
    for _ in range(random.choices((0, 1, 2), (93, 4, 3))[0]):
        example = _hesitant(example, random)
    for _ in range(random.choices((0, 1, 2), (94, 4, 2))[0]):
        example = _mistyped(example, random)
    return example
