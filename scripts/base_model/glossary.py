"""Compiles the model's glossary: other ways to say the words of tools' names, parameters and options."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from pathlib import Path

FOLDER = Path(__file__).parent / "glossary"


def _as_tokenized(text: str) -> str:
    plain = "".join(c for c in unicodedata.normalize("NFD", text.lower()) if unicodedata.category(c) != "Mn")
    spaced = "".join(f" {c} " if unicodedata.category(c)[0] == "P" or c in "$+<=>^`|~" else c for c in plain)
    return " ".join(spaced.split())


def compile_glossary(folder: Path = FOLDER) -> bytes:
    """Each line of the folder's files is `headword, headword: phrase, phrase`. Each headword says the others too."""
    entries = defaultdict[str, set[str]](set)
    for path in sorted(folder.glob("*.txt")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if not line.strip() or line.startswith("#"):
                continue
            sides = [list(filter(None, map(_as_tokenized, side.split(",")))) for side in re.split(r":(?: |$)", line)]
            if len(sides) != 2:
                raise ValueError(f"{path}:{number}: expected `headwords: phrases`")
            for headword in sides[0]:
                entries[headword] |= {*sides[0], *sides[1]} - {headword}
    lines = sorted(tuple(word.encode() for word in (headword, *sorted(entries[headword]))) for headword in entries)
    return b"".join(b"\t".join(line) + b"\n" for line in lines)
