"""What the reader is given for a tool and a request. The core lays it out, for training as for inference."""

from __future__ import annotations

import ctypes
import json
import os
import weakref
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._native import Output, library
from .examples import Tool

MAX_CARD_OPTIONS = 32
MAX_EARLIER_TURNS = 4
WINDOW = 512

_NIBBLES = str.maketrans("abcdefghijklmnop", "0123456789abcdef")


class Source(IntEnum):
    REQUEST = 0
    EARLIER_TURN = 1
    FACT = 2


class SlotKind(IntEnum):
    COPIED = 0
    CONVERTED = 1
    CHOSEN = 2


class When(IntEnum):
    EARLIER_CALL = 0
    LAST_CALL = 1
    EARLIER_TURN = 2


@dataclass(frozen=True)
class Probe:
    """Stands for a group (the tool, or an item of a list of objects), a slot, or an option."""

    path: str
    group: int
    slot: int
    option: int
    kind: int | None = None
    is_list: bool = False
    value: Any = None


@dataclass(frozen=True, eq=False)
class Card:
    declaration: str
    ids: NDArray[np.int32]
    features: NDArray[np.uint64]
    anchors: NDArray[np.int32]  # [probes, 4]: the tokens of the label, and of the segment
    probes: tuple[Probe, ...]


@dataclass(frozen=True, eq=False)
class Utterance:
    texts: tuple[tuple[str, Source], ...]
    ids: NDArray[np.int32]
    features: NDArray[np.uint64]
    words: NDArray[np.int32]  # [tokens, 5]: which text, first byte, end byte, may open a value, may close one

    def find(self, text: int, span: tuple[int, int]) -> tuple[int, int] | None:
        """The tokens [start, end) of the whole words that overlap some characters of one text."""
        start, end = (len(self.texts[text][0][:edge].encode()) for edge in span)
        which, first, last, opens, closes = self.words.T
        hits = np.flatnonzero((which == text) & (first < end) & (last > start))
        if not len(hits):
            return None
        low, high = int(hits[0]), int(hits[-1])
        while not opens[low]:
            low -= 1
        while not closes[high]:
            high += 1
        return low, high + 1


@dataclass(frozen=True)
class Use:
    """An argument of a call that is already made, and its tokens."""

    when: When
    slot: int
    option: int
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Pairing:
    card: Card
    utterance: Utterance
    anchors: list[int]  # The card's probes that follow the utterance's tokens.
    features: NDArray[np.uint64]
    relations: NDArray[np.uint8]  # [tokens + probes, tokens + probes + card tokens]


def _array(letters: str, dtype: type[np.generic]) -> NDArray[Any]:
    return np.frombuffer(bytearray.fromhex(letters.translate(_NIBBLES)), dtype)


def _texts(texts: Sequence[tuple[str, Source]]) -> list[dict[str, Any]]:
    return [{"text": text, "source": source} for text, source in texts]


class Layout:
    """Lays out inputs with the vocabulary and word embeddings of a model file, which training never changes."""

    def __init__(self, model_path: str | os.PathLike[str]) -> None:
        self._core = ctypes.CDLL(library()._name)
        self._model = ctypes.c_void_p()
        self._buffer = ctypes.create_string_buffer(1 << 22)
        path = os.fsencode(model_path)
        if self._core.needle_model_open(path, ctypes.c_size_t(len(path)), ctypes.byref(self._model), None):
            raise ValueError(f"{os.fspath(model_path)} is not a reader model")
        weakref.finalize(self, self._core.needle_model_close, self._model)

    def _ask(self, **query: Any) -> dict[str, Any]:
        text = json.dumps(query, ensure_ascii=False).encode()
        while True:
            output = Output(self._buffer, len(self._buffer), 0)
            status = self._core.needle_inspect_layout(
                self._model, text, ctypes.c_size_t(len(text)), ctypes.byref(output)
            )
            if output.length <= len(self._buffer):
                break
            self._buffer = ctypes.create_string_buffer(output.length)
        if status:
            raise ValueError(f"the core cannot lay out {text[:200]!r}")
        answer: dict[str, Any] = json.loads(ctypes.string_at(self._buffer, output.length))
        return answer

    def card(self, tool: Tool) -> Card:
        declaration = json.dumps(tool)
        shown = self._ask(tool=declaration)
        ids, features = _array(shown["ids"], np.int32), _array(shown["features"], np.uint64)
        anchors = _array(shown["anchors"], np.int32).reshape(-1, 4)
        return Card(declaration, ids, features, anchors, tuple(Probe(**probe) for probe in shown["probes"]))

    def utterance(self, texts: Sequence[tuple[str, Source]]) -> Utterance:
        shown = self._ask(texts=_texts(texts))
        ids, features = _array(shown["ids"], np.int32), _array(shown["features"], np.uint64)
        return Utterance(tuple(texts), ids, features, _array(shown["words"], np.int32).reshape(-1, 5))

    def pairing(
        self,
        card: Card,
        utterance: Utterance,
        *,
        group: int = 0,
        uses: Sequence[Use] = (),
        repeating: bool = False,
        called_before: bool = False,
    ) -> Pairing:
        shown = self._ask(
            tool=card.declaration,
            texts=_texts(utterance.texts),
            group=group,
            uses=[asdict(use) for use in uses],
            repeating=repeating,
            called_before=called_before,
        )
        features = _array(shown["features"], np.uint64)
        anchors = [index for index, probe in enumerate(card.probes) if probe.group == group]
        return Pairing(
            card, utterance, anchors, features, _array(shown["relations"], np.uint8).reshape(len(features), -1)
        )

    def logits(self, card: Card, utterance: Utterance, kernels: str = "", threads: int = 1) -> dict[str, NDArray[Any]]:
        """The core's own `vector`, `queries`, `verdicts` and `points` for a first call, each flat."""
        texts = _texts(utterance.texts)
        shown = self._ask(tool=card.declaration, texts=texts, logits=True, kernels=kernels, threads=threads)
        return {name: _array(shown[name], np.float32) for name in ("vector", "queries", "verdicts", "points")}
