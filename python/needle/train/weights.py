"""Moves a reader between PyTorch and its int4 file. Loading and then exporting gives the same bytes."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from .. import modelfile, quantize
from .network import Reader

VOCABULARY = "tokenizer.vocabulary"
GLOSSARY = "glossary"


def matrix_name(parameter: str) -> str | None:
    """The name in the file of a parameter that is stored as int4."""
    if parameter in ("embed.words", "embed.places"):
        return parameter
    return parameter.removesuffix(".weight") if parameter.endswith(".weight") else None


def export(reader: Reader, path: str | os.PathLike[str]) -> None:
    tensors: dict[str, NDArray[Any]] = {VOCABULARY: np.frombuffer(reader.vocabulary, np.uint8)}
    if reader.glossary:
        tensors[GLOSSARY] = np.frombuffer(reader.glossary, np.uint8)
    for name, parameter in reader.named_parameters():
        values = parameter.detach().cpu().numpy()
        if matrix := matrix_name(name):
            tensors[f"{matrix}.quants"], tensors[f"{matrix}.scales"] = quantize.pack(values)
        else:
            tensors[name] = values
    modelfile.write(path, reader.config, tensors)


def load(path: str | os.PathLike[str]) -> Reader:
    config, tensors = modelfile.read(path)
    if config.get("kind") != "reader":
        raise ValueError(f"{os.fspath(path)} holds a {config.get('kind')}, not a reader")
    reader = Reader(config, tensors[VOCABULARY].tobytes(), bytes(tensors.get(GLOSSARY, b"")))
    for name, parameter in reader.named_parameters():
        if matrix := matrix_name(name):
            values = quantize.unpack(tensors[f"{matrix}.quants"], tensors[f"{matrix}.scales"], *parameter.shape)
        else:
            values = tensors[name]
        parameter.data.copy_(torch.from_numpy(values))
    return reader
