"""The generator's tokens and logits, through core/src/generate/inspect.c."""

import ctypes
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from needle import _handles, _native


class Probe:
    def __init__(self, generator: str | Path, threads: int = 1, kernels: str = "") -> None:
        with open(generator, "rb") as file:
            header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        self._vocabulary = json.loads(header["__metadata__"]["needle"])["vocabulary"]
        model = _handles.Model.open(generator)
        options = _native.AgentOptions(generator=model.handle, threads=threads)
        options.kernels, options.kernels_length = _handles.sized(kernels)
        self.agent = _handles.Agent(_handles.Model.open(None), options, 0)

    def encode(self, text: str) -> list[int]:
        data = text.encode()
        ids = (ctypes.c_int32 * len(data))()
        count = _native.library().needle_inspect_bpe(
            self.agent._handle, data, ctypes.c_size_t(len(data)), ids, len(data)
        )
        if count < 0:
            raise MemoryError
        return ids[:count]

    def logits(self, ids: Sequence[int], start: int = 0) -> NDArray[np.float32]:
        """Reads `ids` after the first `start` tokens of what was read before, and predicts the next."""
        logits = np.empty(self._vocabulary, np.float32)
        status = _native.library().needle_inspect_logits(
            self.agent._handle, (ctypes.c_int32 * len(ids))(*ids), start, len(ids), ctypes.c_void_p(logits.ctypes.data)
        )
        _native.check(status, "the tokens cannot be read")
        return logits
