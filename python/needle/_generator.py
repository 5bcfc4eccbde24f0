"""The default generator: downloaded and converted on first need, then cached."""

import os
import sys
from pathlib import Path

from needle._handles import Model
from needle.errors import FileError, ModelError

SOURCE = "HuggingFaceTB/SmolLM2-360M-Instruct"
REVISION = "a10cc1512eabd3dde888204e902eca88bddb4951"
DOWNLOAD_MB, FILE_MB = 726, 220

REMEDY = (
    "Try again online and without HF_HUB_OFFLINE, or pass generator=FILE, "
    f"having made the file with `needle convert {SOURCE} --out FILE`"
)


def cache_path() -> Path:
    """In NEEDLE_CACHE, or else in `needle` under the user's cache folder."""
    folder = os.environ.get("NEEDLE_CACHE") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "needle")
    return Path(folder, f"{SOURCE.rpartition('/')[2]}-{REVISION[:7]}.safetensors").expanduser()


def open_default() -> Model:
    import fcntl

    path = cache_path()
    if cached := _open_cached(path):
        return cached
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Another process or thread may be making it.
        return _open_cached(path) or _make(path)


def _open_cached(path: Path) -> Model | None:
    try:
        return Model.open(path)
    except (FileError, ModelError):
        return None


def _make(path: Path) -> Model:
    from needle.convert import convert

    print(
        f"needle: prose needs a generator. Fetching {SOURCE} ({DOWNLOAD_MB} MB), to keep as {path} ({FILE_MB} MB).",
        file=sys.stderr,
    )
    convert(SOURCE, path, REVISION)
    return Model.open(path)
