"""The Snips benchmark's training requests, which are rich in rare names and titles."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path

from needle.train.examples import App

from .archives import texts
from .catalogue import Utterance, deal


def _utterances(corpora: Path) -> Iterator[Utterance]:
    for _, document in texts(corpora, "snips", "*/train_*_full.json"):
        ((label, rows),) = json.loads(document).items()
        for row in rows:
            text, slots = "", []
            for chunk in row["data"]:
                words = re.sub(r"\s+", " ", chunk["text"])
                words = words.lstrip() if text[-1:] in ("", " ") else words
                if "entity" in chunk:
                    slots.append((chunk["entity"], (len(text), len(text) + len(words.rstrip()))))
                text += words
            if "\ufffd" not in text:
                yield Utterance(text.rstrip(), label, tuple(slots))


def load(corpora: Path) -> list[App]:
    return deal("snips", _utterances(corpora), most=900)
