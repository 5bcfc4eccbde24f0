"""What any test may ask for. Builds of the C core are kept under build/tests, so only what changed is compiled."""

import fcntl
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


def pytest_addoption(parser):
    parser.addoption("--screenshot-to", type=Path, metavar="FILE", help="save a picture of the playground")


@pytest.fixture(scope="module")
def around_noon():
    """Some cases read the clock, and the date must not change between one runner and the next."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", f"Etc/GMT{time.gmtime().tm_hour - 12:+d}")
        time.tzset()
        yield
    time.tzset()


@pytest.fixture(scope="session")
def program():
    """Finds a program, beside this Python or on the PATH. One that is missing fails the test."""

    def find(name):
        path = shutil.which(name, path=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]))
        return path or pytest.fail(f"{name} is not installed; .ci/run lists what the tests need", pytrace=False)

    return find


@pytest.fixture(scope="session")
def cmake_build(program):
    """Builds a target in build/tests/NAME, with these CMake variables, and returns that folder."""

    def build(name, target, **variables):
        folder = ROOT / "build/tests" / name
        folder.mkdir(parents=True, exist_ok=True)
        variables |= {"CMAKE_MAKE_PROGRAM": program("ninja"), "NEEDLE_WERROR": "ON"}
        configure = ["-G", "Ninja", "-S", ROOT, "-B", folder, *(f"-D{key}={value}" for key, value in variables.items())]
        with (folder / ".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            for arguments in (configure, ["--build", folder, "--target", target]):
                done = subprocess.run([program("cmake"), *arguments], capture_output=True, text=True)
                if done.returncode:
                    pytest.fail(f"the {name} build failed:\n{done.stdout}{done.stderr}", pytrace=False)
        return folder

    return build


@pytest.fixture(scope="session")
def native_build(cmake_build):
    """Builds a target for this machine."""
    return lambda target: cmake_build("native", target, NEEDLE_BUILD_TESTS="ON")


@pytest.fixture(scope="session", autouse=True)
def library(native_build):
    """Python loads the checkout's core, never an installed one, unless NEEDLE_LIBRARY names another."""
    if not os.environ.get("NEEDLE_LIBRARY"):
        os.environ["NEEDLE_LIBRARY"] = str(next(native_build("needle").glob("libneedle.[sd]*")))
    return Path(os.environ["NEEDLE_LIBRARY"])


@pytest.fixture(scope="session")
def tiny_model(native_build):
    """A reader with random weights, for tests in which language does not matter."""
    return native_build("tiny-model") / "tiny.safetensors"


@pytest.fixture(scope="session")
def needle_run(native_build):
    return native_build("needle-run") / "needle-run"


@pytest.fixture(scope="session")
def needle_run_arm64(cmake_build, program):
    """Linked statically, so that qemu needs no sysroot."""
    folder = cmake_build(
        "arm64",
        "needle-run",
        CMAKE_SYSTEM_NAME="Linux",
        CMAKE_SYSTEM_PROCESSOR="aarch64",
        CMAKE_C_COMPILER=program("aarch64-linux-gnu-gcc"),
        CMAKE_EXE_LINKER_FLAGS="-static",
    )
    return folder / "needle-run"
