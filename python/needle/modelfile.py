"""Reads and writes model files: safetensors, with the model's configuration as JSON under the metadata key "needle"."""

import json
import math
import os
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

FORMAT_VERSION = 1

_ALIGNMENT = 64
_PADDING = "__padding__."  # Safetensors allows no gaps between tensors, so each gap is a tensor of this prefix.
_DTYPES: dict[str, np.dtype[Any]] = {
    "U8": np.dtype("u1"),
    "I32": np.dtype("<i4"),
    "F16": np.dtype("<f2"),
    "F32": np.dtype("<f4"),
}


def write(path: str | os.PathLike[str], config: Mapping[str, Any], tensors: Mapping[str, NDArray[Any]]) -> None:
    """Replaces `path` all at once. The same input gives the same bytes, with tensors in order and 64-byte aligned."""
    settings = json.dumps(
        {**config, "format_version": FORMAT_VERSION}, sort_keys=True, separators=(",", ":"), allow_nan=False
    )
    header: dict[str, Any] = {"__metadata__": {"needle": settings}}
    data = bytearray()

    def add(name: str, array: NDArray[Any]) -> None:
        dtype = _dtype_name(name, array)
        start = len(data)
        data.extend(array.astype(_DTYPES[dtype], copy=False).tobytes())
        header[name] = {"dtype": dtype, "shape": list(array.shape), "data_offsets": [start, len(data)]}

    for index, (name, array) in enumerate(tensors.items()):
        if name == "__metadata__" or name.startswith(_PADDING):
            raise ValueError(f"the tensor name {name!r} is reserved")
        if gap := -len(data) % _ALIGNMENT:
            add(f"{_PADDING}{index}", np.zeros(gap, np.uint8))
        add(name, array)

    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-(8 + len(text)) % _ALIGNMENT)

    target = Path(path)
    partial = target.with_name(f".{target.name}.{uuid.uuid4().hex}")
    try:
        with partial.open("xb") as file:
            file.writelines([len(text).to_bytes(8, "little"), text, data])
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def read(path: str | os.PathLike[str]) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """The configuration and the tensors, in the file's order. Writing them again gives the same bytes."""
    contents = bytearray(Path(path).read_bytes())
    start = 8 + int.from_bytes(contents[:8], "little")
    try:
        header = json.loads(contents[8:start])
        config = json.loads(header.pop("__metadata__")["needle"])
        version = config["format_version"]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ValueError(f"{path} is not a Needle model file, or its header is damaged") from None
    if version != FORMAT_VERSION:
        raise ValueError(f"{path} has format version {version}, and this package reads version {FORMAT_VERSION}")

    tensors = {}
    for name, entry in header.items():
        try:
            shape, offset = entry["shape"], start + entry["data_offsets"][0]
            array = np.frombuffer(contents, _DTYPES[entry["dtype"]], math.prod(shape), offset).reshape(shape)
        except (ValueError, LookupError, TypeError):
            raise ValueError(f"{path} is truncated or corrupt at the tensor {name!r}") from None
        if not name.startswith(_PADDING):
            tensors[name] = array
    return config, tensors


def _dtype_name(name: str, array: NDArray[Any]) -> str:
    for label, dtype in _DTYPES.items():
        if array.dtype.newbyteorder("<") == dtype:
            return label
    raise ValueError(f"the tensor {name!r} is {array.dtype}; a model file holds uint8, int32, float16 and float32")
