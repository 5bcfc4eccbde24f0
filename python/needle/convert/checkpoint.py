"""A Hugging Face checkpoint in a folder or on the Hub. Each file is fetched when it is first needed."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from needle.errors import FileError, ModelError

_WEIGHTS = "model.safetensors"
_INDEX = "model.safetensors.index.json"
_DTYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class Checkpoint:
    def __init__(self, source: str, revision: str | None) -> None:
        self._source, self._revision = source, revision
        self._folder = Path(source).resolve() if os.path.isdir(source) else None
        self.name = self._folder.name if self._folder else source.rpartition("/")[2]
        self.version = ""  # The commit, on the Hub.
        self.files: list[Path] = []
        self._tensors: dict[str, tuple[dict[str, Any], NDArray[np.uint8]]] = {}

    def json(self, name: str) -> Any:
        return json.loads(self._require(name).read_bytes())

    def open_weights(self) -> None:
        if whole := self._find(_WEIGHTS):
            shards = [whole]
        elif self._find(_INDEX):
            shards = [self._require(name) for name in sorted(set(self.json(_INDEX)["weight_map"].values()))]
        else:
            raise ModelError(f"it has no {_WEIGHTS}, and weights in other formats are not read")
        for path in shards:
            contents = np.memmap(path, np.uint8, "r")
            start = 8 + int.from_bytes(contents[:8].tobytes(), "little")
            header = json.loads(contents[8:start].tobytes())
            header.pop("__metadata__", None)
            self._tensors |= {name: (entry, contents[start:]) for name, entry in header.items()}

    def shapes(self) -> dict[str, list[int]]:
        return {name: entry["shape"] for name, (entry, _) in self._tensors.items()}

    def tensor(self, name: str, *shape: int) -> NDArray[np.float32]:
        if name not in self._tensors:
            raise ModelError(f"it has no tensor {name}")
        entry, data = self._tensors[name]
        if entry["dtype"] not in _DTYPES or tuple(entry["shape"]) != shape:
            raise ModelError(f"{name} is {entry['dtype']} {entry['shape']}, where floats {list(shape)} are expected")
        stored = np.asarray(data[slice(*entry["data_offsets"])]).view(_DTYPES[entry["dtype"]]).reshape(shape)
        values = (stored.astype("<u4") << 16).view("<f4") if entry["dtype"] == "BF16" else stored.astype(np.float32)
        if not np.isfinite(values).all():
            raise ModelError(f"{name} has a value that is not finite")
        return values

    def _require(self, name: str) -> Path:
        if path := self._find(name):
            return path
        raise ModelError(f"it has no {name}")

    def _find(self, name: str) -> Path | None:
        path = self._folder / name if self._folder else self._download(name)
        if path is None or not path.is_file():
            return None
        self.files.append(path)
        return path

    def _download(self, name: str) -> Path | None:
        from huggingface_hub import errors, hf_hub_download

        try:
            path = Path(hf_hub_download(self._source, name, revision=self._revision))
        except errors.RemoteEntryNotFoundError:
            return None
        except (errors.HFValidationError, errors.RepositoryNotFoundError):
            raise FileError(f"{self._source} is neither a folder nor a model that the Hub offers you") from None
        except Exception as error:  # The Hub's client lets through those of whichever HTTP library it uses.
            raise FileError(f"cannot download {name} of {self._source}: {error}") from error
        if not self.version:
            self._revision = path.parent.name  # So that every file comes from one commit.
            self.version = self._revision[:7]
        return path
