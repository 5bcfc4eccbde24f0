"""Finds and runs the tools that .ci/android installs. Outputs are kept under build/android."""

import contextlib
import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MODULE = ROOT / "android/needle"
MODEL = ROOT / "ios/Sources/Needle/Resources/needle-base.safetensors"
TOOLS = Path(os.environ.get("NEEDLE_TOOLS") or Path.home() / ".cache/needle-tools")
MIN_SDK = 24


class BuildError(Exception):
    pass


def installed(name: str) -> Path:
    if not (TOOLS / name).exists():
        raise BuildError(f"{TOOLS / name} is missing: .ci/android installs it")
    return TOOLS / name


def program(name: str) -> Path:
    path = shutil.which(name, path=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]))
    if not path:
        raise BuildError(f"{name} is not installed: docs/android.md lists what the build needs")
    return Path(path)


def run(*command: str | Path, environment: Mapping[str, str] | None = None) -> str:
    """What the command prints, on both streams."""
    done = subprocess.run(
        command,
        env={**os.environ, **(environment or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        timeout=1800,
    )
    if done.returncode:
        raise BuildError(f"{Path(command[0]).name} exited with {done.returncode}:\n{done.stdout}")
    return done.stdout


@contextlib.contextmanager
def workspace(name: str) -> Iterator[Path]:
    """A build folder that no other process is using."""
    folder = ROOT / "build/android" / name
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield folder
