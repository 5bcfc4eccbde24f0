"""Builds and runs each C test in this folder."""

import subprocess
from pathlib import Path

import pytest


@pytest.mark.parametrize("name", sorted(path.stem for path in Path(__file__).parent.glob("test_*.c")))
def test_c(name, native_build, program):
    options = ["--test-dir", native_build(name), "-R", f"^{name}$", "--no-tests=error", "--output-on-failure"]
    done = subprocess.run([program("ctest"), *options, "--timeout", "600"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
