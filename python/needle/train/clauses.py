"""Puts the calls of a request in spoken order, and divides the request among them where its wording is clear."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from .examples import Span, Tool

_COMMON = frozenset(
    {"a", "an", "and", "at", "by", "for", "from", "get", "in", "is", "it", "of", "on", "or", "the", "to", "with"}
)
_ONWARD = (
    r"(?:also|then|next|finally|lastly|additionally|furthermore|moreover|afterwards?|after|once|plus|besides"
    r"|in addition|second(?:ly)?|third(?:ly)?)\b"
)
_SENTENCE_END = r"(?:(?<!\b[DM][rs])(?<!\bMrs)(?<!\bSt)(?<!\b[A-Za-z])\.|[?!;\n])[\"')]?\s+"
# The places where a clause can start, clearest first.
_BOUNDARIES = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_SENTENCE_END}(?={_ONWARD})",
        _SENTENCE_END,
        rf",\s+(?=and\b|but\b|{_ONWARD})|\s+(?=and {_ONWARD})",
        r"\s+(?=and\b|but\b)|(?<!\band)\s+(?=then\b)",
        r",\s+",
    )
)


def stem(word: str) -> str:
    return word.lower().removesuffix("s").removesuffix("e")[:5]


def stems(text: str) -> set[str]:
    """The telling words of prose, snake_case or camelCase, cut short so that inflections match."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", text)
    return {stem(word) for word in words if word.lower() not in _COMMON}


@dataclass(frozen=True)
class Mention:
    """What shows where a call is spoken of."""

    tool: Tool
    anchors: Sequence[Span]  # Words that can belong to no other call.


def _cues(text: str, mention: Mention, mentions: Sequence[Mention], *, described: bool) -> list[int]:
    """Where the text has a word of this call's tool that no other called tool has."""

    def words(tool: Tool) -> set[str]:
        return stems(tool["name"]) | stems(tool.get("description", "") if described else "")

    own = words(mention.tool).difference(*(words(m.tool) for m in mentions if m.tool is not mention.tool))
    return [match.start() for match in re.finditer(r"[A-Za-z]+", text) if stem(match[0]) in own]


def spoken_order(text: str, mentions: Sequence[Mention]) -> list[int]:
    """Indices into `mentions`. A call that leaves no trace in the text stays behind the one listed before it."""
    places: list[float] = []
    for mention in mentions:
        alone = sum(other.tool is mention.tool for other in mentions) == 1
        traces = [start for start, _ in mention.anchors]
        if not traces and alone:
            traces = _cues(text, mention, mentions, described=False)
        places.append(median(traces) if traces else places[-1] if places else 0)
    return sorted(range(len(mentions)), key=places.__getitem__)


def _boundaries(text: str) -> dict[int, int]:
    """Each place outside quotation marks where a clause can start, with how clear it is."""
    quoted = [match.span() for match in re.finditer(r'"[^"]*"|“[^”]*”', text)]
    found = {match.end(): rank for rank, pattern in enumerate(_BOUNDARIES[::-1]) for match in pattern.finditer(text)}
    return {at: rank for at, rank in found.items() if at < len(text) and not any(a < at < b for a, b in quoted)}


def divide(text: str, mentions: Sequence[Mention]) -> list[Span | None]:
    """The clause of each call, given in spoken order; None where the division is not clear.

    Calls of one tool share a clause when its words are not said again, as in "dim the hall and porch lights".
    """
    boundaries = _boundaries(text)
    cues = [_cues(text, mention, mentions, described=True) for mention in mentions]
    starts: list[int | None] = [0]
    low = 0
    for index, (left, right) in enumerate(pairwise(mentions)):
        low = max([low, *(end for _, end in left.anchors)])
        high = min((start for later in mentions[index + 1 :] for start, _ in later.anchors), default=len(text))
        if high < low:
            return [None] * len(mentions)
        scores = {
            at: (sum(low <= cue < at for cue in cues[index]) + sum(cue >= at for cue in cues[index + 1]) + rank, rank)
            for at, rank in boundaries.items()
            if low <= at <= high and at != starts[-1]
        }
        best = [at for at, score in scores.items() if score == max(scores.values())]
        if left.tool is right.tool and not (best and re.search(r"\w+\W+\w+\W+\w", text[best[0] : high])):
            starts.append(starts[-1] if left.anchors and right.anchors else None)
        else:
            starts.append(best[0] if len(best) == 1 else None)
        low = max(low, starts[-1] or 0)

    clauses: list[Span | None] = []
    for index, start in enumerate(starts):
        end = next((later for later in starts[index + 1 :] if later != start), len(text))
        clauses.append(None if start is None or end is None else (start, len(text[:end].rstrip())))
    return clauses
