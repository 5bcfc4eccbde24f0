"""Finds the native library and the base model, in an installed package or in a checkout."""

import os
import sys
from pathlib import Path

from needle.errors import FileError, LibraryError

_LIBRARY = "libneedle.dylib" if sys.platform == "darwin" else "libneedle.so"
_MODEL = "needle-base.safetensors"
_CHECKOUT = Path(__file__).resolve().parents[2]


def base_model_path() -> Path:
    """The file that holds the weights which agents use by default."""
    # The checkout comes first, so that an editable install follows it.
    in_checkout = _CHECKOUT / "ios/Sources/Needle/Resources" / _MODEL
    path = in_checkout if in_checkout.is_file() else _installed(_MODEL)
    if path is None:
        raise FileError(f"the base model, {_MODEL}, is missing: install the package again, or pass weights")
    return path


def library_path() -> Path:
    """NEEDLE_LIBRARY, or else the installed library, or else one built from the checkout."""
    if override := os.environ.get("NEEDLE_LIBRARY"):
        return Path(override).absolute()
    if installed := _installed(_LIBRARY):
        return installed
    if not (_CHECKOUT / "core/include/needle.h").is_file():
        raise LibraryError(f"{_LIBRARY} is missing: install the package again, or set NEEDLE_LIBRARY")
    library = _CHECKOUT / "build/python" / _LIBRARY
    if _is_stale(library):
        _build(library)
    return library


def _installed(name: str) -> Path | None:
    # An editable install spreads the package over two directories.
    candidates = (Path(directory, name) for directory in sys.modules["needle"].__path__)
    return next((path for path in candidates if path.is_file()), None)


def _is_stale(library: Path) -> bool:
    sources = [_CHECKOUT / "CMakeLists.txt", *_CHECKOUT.glob("core/**/*.[ch]")]
    return not library.exists() or max(source.stat().st_mtime for source in sources) > library.stat().st_mtime


def _build(library: Path) -> None:
    import fcntl
    import shutil
    import subprocess

    cmake = shutil.which("cmake", path=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]))
    if cmake is None:
        raise LibraryError("running from a checkout needs CMake: install it, or run `pip install .`")
    directory = library.parent
    directory.mkdir(parents=True, exist_ok=True)
    with (directory / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for arguments in (["-S", str(_CHECKOUT), "-B", "."], ["--build", ".", "--target", "needle"]):
            build = subprocess.run([cmake, *arguments], cwd=directory, capture_output=True, text=True)
            if build.returncode:
                raise LibraryError(f"the library could not be built:\n{build.stdout}{build.stderr}")
        library.touch()
