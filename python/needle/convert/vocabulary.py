"""The tables of a byte-level BPE tokenizer, as core/src/generate/bpe.h reads them."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from needle.errors import ModelError

_MARKS = {"open": "<|im_start|>", "close": "<|im_end|>"}
_SPLITTERS = [
    {"type": "Digits", "individual_digits": True},
    {"type": "ByteLevel", "add_prefix_space": False, "use_regex": True},
]
_UNSUPPORTED = ("dropout", "unk_token", "continuing_subword_prefix", "end_of_word_suffix", "ignore_merges")

# tokenizer.json spells a printable byte as itself, and the others, in order, as characters from U+0100 on.
_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_TO_LATIN_1 = dict(enumerate(sorted(set(range(0x100)) - set(_PRINTABLE)), 0x100))


def _check(tokenizer: dict[str, Any]) -> None:
    model, splitting = tokenizer["model"], tokenizer["pre_tokenizer"] or {}
    steps = splitting.get("pretokenizers", [splitting])
    if model["type"] != "BPE":
        raise ModelError(f"its tokenizer is {model['type']}, and only byte-level BPE is supported")
    if len(steps) != 2 or any(known.items() - step.items() for known, step in zip(_SPLITTERS, steps, strict=True)):
        raise ModelError(f"its tokenizer splits words by {json.dumps(splitting)}, and only SmolLM2's way is supported")
    for setting, value in [("normalizer", tokenizer["normalizer"]), *((key, model.get(key)) for key in _UNSUPPORTED)]:
        if value:
            raise ModelError(f"its tokenizer sets {setting}, which is not supported")


class Vocabulary:
    def __init__(self, tokenizer: dict[str, Any], size: int) -> None:
        _check(tokenizer)
        controls = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
        if not all(mark in controls for mark in _MARKS.values()):
            raise ModelError("its tokenizer lacks <|im_start|> and <|im_end|>, and only ChatML models are supported")
        self._marks = {key: controls[mark] for key, mark in _MARKS.items()}

        ids = {piece: number for piece, number in tokenizer["model"]["vocab"].items() if piece not in controls}
        self._pieces = [b""] * size
        for piece, number in ids.items():
            self._pieces[number] = piece.translate(_TO_LATIN_1).encode("latin-1")
        self._ids = {piece: number for number, piece in enumerate(self._pieces) if piece}
        pairs = (merge.split(" ") if isinstance(merge, str) else merge for merge in tokenizer["model"]["merges"])
        self._merges = sorted((ids[a], ids[b], rank, ids[a + b]) for rank, (a, b) in enumerate(pairs) if a + b in ids)

    def settings(self) -> dict[str, Any]:
        return {"merges": len(self._merges), **self._marks}

    def tensors(self) -> dict[str, NDArray[Any]]:
        return {
            "tokenizer.bytes": np.frombuffer(b"".join(self._pieces), np.uint8),
            "tokenizer.offsets": np.cumsum([0, *map(len, self._pieces)], dtype=np.int32),
            "tokenizer.singles": np.array([self._ids.get(bytes([byte]), -1) for byte in range(256)], np.int32),
            "tokenizer.merges": np.array(self._merges, np.int32).reshape(-1, 4),
        }

    def approximate(self, chat: str) -> list[int]:
        """Tokenizes ChatML by longest match, which is near enough to BPE for measuring a model's activations."""
        ids = self._ids | {mark.encode(): self._marks[key] for key, mark in _MARKS.items()}
        text, longest, tokens = chat.encode(), max(map(len, ids)), []
        while text:
            length = next((length for length in range(longest, 1, -1) if text[:length] in ids), 1)
            if text[:length] in ids:
                tokens.append(ids[text[:length]])
            text = text[length:]
        return tokens
