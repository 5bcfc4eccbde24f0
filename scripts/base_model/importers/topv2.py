"""TOPv2: the training requests whose parse is one intent with plain slots."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from needle.train.examples import App

from .archives import texts
from .catalogue import Utterance, deal

# Where the annotators were seen to slip: a time given as a name, or a name that only says what kind of thing it is.
_SLIPS = {
    "ALARM_NAME": re.compile(r"\d|alarm|^wake|^get up|^(morning|noon)", re.IGNORECASE),
    "TIMER_NAME": re.compile(r"\d|timer|countdown", re.IGNORECASE),
    "DATE_TIME": re.compile(r"\b(more|another|additional|extra|zero)\b|\b0$", re.IGNORECASE),
    "MUSIC_PLAYLIST_TITLE": re.compile(r"playlist|\bmusic$", re.IGNORECASE),
    "PERSON_REMINDED": re.compile(r"^(?!(me|i|my|us|we|our|myself)$)", re.IGNORECASE),
    "RECIPIENT": re.compile(r"^(me|i|my)$", re.IGNORECASE),
    "SENDER": re.compile(r"^(me|i|my)$", re.IGNORECASE),
}


def _utterance(text: str, parse: str) -> Utterance | None:
    """The parse is tokenised and the text is not, so the two are matched on their visible characters."""
    visible = [index for index, character in enumerate(text) if not character.isspace()]
    opening, *tokens = parse.split()
    slots = []
    seen, slot, start = "", "", 0
    for token in tokens[:-1]:
        if token.startswith("[SL:"):
            slot, start = token[4:], len(seen)
        elif token != "]":
            seen += token
        elif start < len(seen) <= len(visible):
            slots.append((slot, (visible[start], visible[len(seen) - 1] + 1)))
    if seen.lower() != "".join(text.split()).lower():
        return None
    if any(slot in _SLIPS and _SLIPS[slot].search(text[start:end]) for slot, (start, end) in slots):
        return None
    return Utterance(text, opening[4:], tuple((slot.removesuffix("_RECURRING"), span) for slot, span in slots))


def _utterances(corpora: Path) -> Iterator[Utterance]:
    for _, table in texts(corpora, "topv2", "*_train.tsv"):
        for row in table.strip().split("\n")[1:]:
            _, text, parse = row.split("\t")
            if parse.count("[IN:") == 1 and (utterance := _utterance(text, parse)):
                yield utterance


def load(corpora: Path) -> list[App]:
    return deal("topv2", _utterances(corpora), most=900)
