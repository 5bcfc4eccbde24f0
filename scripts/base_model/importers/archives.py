"""Reads the corpora's archives without unpacking them."""

from __future__ import annotations

import json
import tarfile
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any


def texts(corpora: Path, archive: str, *patterns: str) -> Iterator[tuple[str, str]]:
    """The name and text of each file of `archive`.tar.xz that matches a pattern. Bad UTF-8 becomes U+FFFD."""
    with tarfile.open(corpora / f"{archive}.tar.xz", "r|xz") as files:
        for member in files:
            if any(fnmatch(member.name, pattern) for pattern in patterns) and (file := files.extractfile(member)):
                yield member.name, file.read().decode("utf-8-sig", "replace")


def parse(text: str) -> Any:
    """A JSON document, or the list of a JSON Lines file's records."""
    try:
        return json.loads(text)
    except json.JSONDecodeError:
        return [json.loads(line) for line in text.split("\n") if line.strip()]


def records(corpora: Path, archive: str, *patterns: str) -> list[Any]:
    """The items of every matching file, each a JSON array or JSON Lines."""
    return [record for _, text in texts(corpora, archive, *patterns) for record in parse(text)]
