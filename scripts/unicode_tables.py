"""Writes core/src/model/unicode_tables.h.

Hugging Face's tokenizers mix several versions of Unicode, and the backbone was trained on what they do. So the tables
are not derived from the Unicode database: every character is put through that library and the outcome recorded.
"""

import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from pathlib import Path

from tokenizers import Regex, Tokenizer
from tokenizers.models import WordPiece
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer, Split

OUTPUT = Path(__file__).resolve().parents[1] / "core/src/model/unicode_tables.h"
CHARACTERS = [code for code in range(0x110000) if not 0xD800 <= code <= 0xDFFF]
HANGUL_SYLLABLES = range(0xAC00, 0xD7A4)  # Decomposed by arithmetic.
EMOJI_TAGS = range(0xE0020, 0xE0080)

# A run of folds sends its character i to target + (i & mask): each to its own, each pair to one, or all to one.
MASKS = (0xFF, 0xFE, 0x00)

CLASS_PATTERNS = (r"\p{L}", r"\p{N}", r"\s")  # In the order of nd_unicode_class.


class Role(IntEnum):
    """As nd_unicode_role."""

    WORD = 0
    ALONE = 1
    SPACE = 2
    IGNORED = 3
    MARK = 4


def splitter(pre_tokenizer: object, normalizer: object = None) -> Callable[[str], list[str]]:
    """Shows the words that a pipeline makes of a text, through a vocabulary that spells any word letter by letter."""
    pieces = ["[UNK]", *(prefix + chr(code) for code in CHARACTERS for prefix in ("", "##"))]
    tokenizer = Tokenizer(WordPiece({piece: number for number, piece in enumerate(pieces)}))
    tokenizer.pre_tokenizer, tokenizer.normalizer = pre_tokenizer, normalizer
    compiled = tokenizer.compile()

    def split(text: str) -> list[str]:
        words: list[str] = []
        for piece in (pieces[number] for number in compiled.encode(text).ids):
            words.append(piece if len(piece) == 1 else words.pop() + piece[2:])
        return words

    return split


def character_classes() -> dict[int, int]:
    classes = {}
    for number, pattern in enumerate(CLASS_PATTERNS, 1):
        split = splitter(Split(Regex(pattern), "removed"))
        classes.update({code: number for code in CHARACTERS if not split(chr(code))})
    return classes


def observe(split: Callable[[str], list[str]], code: int) -> tuple[Role, str]:
    """A character's role and what it folds to, seen between two letters."""
    match split(f"a{chr(code)}a"):
        case ["aa"]:
            attached = unicodedata.category(chr(code)).startswith("M") or code in EMOJI_TAGS
            return Role.MARK if attached else Role.IGNORED, ""
        case ["a", "a"]:
            return Role.SPACE, ""
        case ["a", folded, "a"]:
            return Role.ALONE, folded
        case [word]:
            return Role.WORD, word[1:-1]
        case words:
            raise ValueError(f"U+{code:04X} splits in a way that the tables cannot hold: {words}")


def fold_runs(folds: dict[int, int]) -> Iterator[tuple[int, int]]:
    def length(first: int, mask: int) -> int:
        return next((i for i in range(255) if folds.get(first + i, first + i) != folds[first] + (i & mask)), 255)

    yield 0, 0
    covered = 0
    for first, target in folds.items():
        if first >= covered:
            count, mask = max((length(first, mask), mask) for mask in MASKS)
            covered = first + count
            yield first << 8 | count, target << 8 | mask


def table(comment: str, declaration: str, items: Iterable[str]) -> str:
    rows = textwrap.fill(", ".join(items) + ",", 120, initial_indent="    ", subsequent_indent="    ")
    return f"/* {comment} */\nstatic const uint32_t {declaration} = {{\n{rows}\n}};\n"


def main() -> None:
    properties: list[int] = []
    folds: dict[int, int] = {}
    expansions: list[list[int]] = []
    classes = character_classes()
    split = splitter(BertPreTokenizer(), BertNormalizer())
    for code in CHARACTERS:
        role, folded = observe(split, code)
        value = classes.get(code, 0) << 4 | role
        if not properties or properties[-1] & 0xFF != value:
            properties.append(code << 8 | value)
        if len(folded) == 1 and folded != chr(code):
            folds[code] = ord(folded)
        elif len(folded) > 1 and code not in HANGUL_SYLLABLES:
            expansions.append([code, *map(ord, folded.ljust(3, "\0"))])

    runs, targets = zip(*fold_runs(folds), strict=True)
    parts = [
        "/* Written by scripts/unicode_tables.py, for unicode.c alone. */",
        "/* clang-format off */\n#include <stdint.h>\n",
        table("Runs of like characters: first << 8 | class << 4 | role.", "PROPERTIES[]", map(hex, properties)),
        table("Runs of characters that fold to one other: first << 8 | count.", "FOLD_RUNS[]", map(hex, runs)),
        table("target << 8 | mask: character i folds to target + (i & mask).", "FOLD_TARGETS[]", map(hex, targets)),
        table(
            "A character, then the two or three that it folds to.",
            "EXPANSIONS[][4]",
            ("{" + ",".join(map(hex, row)) + "}" for row in expansions),
        ),
    ]
    OUTPUT.write_text("\n".join(parts))


if __name__ == "__main__":
    main()
