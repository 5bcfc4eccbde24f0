"""The core, compiled for Apple's targets with no flags but those that SwiftPM gives it.

The headers are the macOS libc that Zig ships, not Apple's SDK, so this cannot show that an API exists on iOS.
"""

import os
import plistlib
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import ziglang

pytestmark = pytest.mark.ios

ROOT = Path(__file__).resolve().parents[2]
HEADERS = Path(ziglang.__file__).parent / "lib/libc/include/any-darwin-any"


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("target", "level", "platform", "instructions"),
    [
        ("arm64-apple-ios15.0", "-O2", "ios", ["sdot", "smmla"]),
        ("arm64-apple-ios15.0-simulator", "-O0", "iossimulator", ["sdot", "smmla"]),
        ("x86_64-apple-ios15.0-simulator", "-O0", "iossimulator", ["vpmaddubsw"]),
    ],
)
def test_the_core_compiles(program, tmp_path, target, level, platform, instructions):
    flags = [f"--target={target}", level, "-std=c11", "-nostdlibinc", "-isystem", HEADERS]
    flags += ["-I", ROOT / "core/include", "-I", ROOT / "core/src", "-Wall", "-Wextra", "-Werror"]
    flags += ["-Wframe-larger-than=131072"]  # A dispatch queue's thread has 512 KB of stack.

    def compile_one(source):
        built = tmp_path / f"{source.parent.name}-{source.stem}.o"
        output_of(program("clang-19"), *flags, "-c", source, "-o", built)
        return built

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objects = list(pool.map(compile_one, sorted(ROOT.glob("core/src/**/*.c"))))
    archive = tmp_path / "libneedle.a"
    output_of(program("llvm-libtool-darwin-19"), "-static", "-o", archive, *objects)

    declared = re.findall(r"^NEEDLE_API .*?(needle_\w+)\(", (ROOT / "core/include/needle.h").read_text("utf-8"), re.M)
    defined = output_of(program("llvm-nm-19"), "--defined-only", "--just-symbol-name", archive).split()
    assert declared
    assert {f"_{name}" for name in declared} <= set(defined)

    objdump = program("llvm-objdump-19")
    assert f"platform {platform}\n" in output_of(objdump, "--macho", "--private-headers", objects[0])
    code = output_of(objdump, "--disassemble", *tmp_path.glob("kernels-*.o"))
    assert [name for name in instructions if name not in code] == []


def test_the_privacy_manifest_parses_and_covers_fstat():
    manifest = plistlib.loads((ROOT / "ios/Sources/Needle/PrivacyInfo.xcprivacy").read_bytes())
    categories = [each["NSPrivacyAccessedAPIType"] for each in manifest["NSPrivacyAccessedAPITypes"]]
    assert categories == ["NSPrivacyAccessedAPICategoryFileTimestamp"]
