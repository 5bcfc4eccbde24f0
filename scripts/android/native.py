"""Builds libneedle_jni.so. Every build goes through the CMakeLists.txt that Gradle uses."""

import re
import shlex
from pathlib import Path

from scripts.android.jvm import jdk_includes
from scripts.android.tools import MIN_SDK, MODULE, BuildError, program, run, workspace

TRIPLES = {
    "arm64-v8a": "aarch64-linux-android",
    "armeabi-v7a": "armv7a-linux-androideabi",
    "x86_64": "x86_64-linux-android",
}
BIONIC = Path(__file__).with_name("bionic")

# What the NDK has by default, but for outline atomics, which live in its runtime library.
_ABI_FLAGS = {"arm64-v8a": ["-mno-outline-atomics"], "armeabi-v7a": ["-mthumb", "-mfpu=neon"], "x86_64": []}
_HEADERS = (
    *("errno.h", "fcntl.h", "math.h", "pthread.h", "sched.h", "stdio.h", "stdlib.h", "string.h", "time.h", "unistd.h"),
    *("sys/auxv.h", "sys/mman.h", "sys/resource.h", "sys/stat.h"),
)


def for_host() -> Path:
    return _cmake("jni-host", CMAKE_C_FLAGS=shlex.join(_jni_flags()), NEEDLE_WERROR="ON")


def for_linux_arm64() -> Path:
    return _cmake(
        "jni-linux-arm64",
        CMAKE_SYSTEM_NAME="Linux",
        CMAKE_SYSTEM_PROCESSOR="aarch64",
        CMAKE_C_COMPILER=program("aarch64-linux-gnu-gcc"),
        CMAKE_C_FLAGS=shlex.join(_jni_flags()),
        NEEDLE_WERROR="ON",
    )


def with_ndk(abi: str, ndk: Path) -> Path:
    toolchain = ndk.resolve() / "build/cmake/android.toolchain.cmake"
    if not toolchain.exists():
        raise BuildError(f"{ndk} is not an NDK: it has no build/cmake/android.toolchain.cmake")
    return _cmake(
        f"jni-ndk-{ndk.resolve().name}-{abi}",
        CMAKE_TOOLCHAIN_FILE=toolchain,
        ANDROID_ABI=abi,
        ANDROID_PLATFORM=f"android-{MIN_SDK}",
        ANDROID_STL="none",
        CMAKE_SHARED_LINKER_FLAGS="-s",
    )


def with_stubs(abi: str) -> Path:
    """Compiles against bionic/libc.h and libm.h, and links against empty libraries of the functions they declare."""
    clang = program("clang-19")
    flags = [f"--target={TRIPLES[abi]}{MIN_SDK}", "-nostdlibinc", *_ABI_FLAGS[abi]]
    link = ["-fuse-ld=lld", "-nostdlib"]
    with workspace(f"stubs-{abi}") as stubs:
        for header in _HEADERS:
            _write(stubs / header, f'#include "{BIONIC / ("libm.h" if header == "math.h" else "libc.h")}"\n')
        for library in ("libc", "libm"):
            source = stubs / f"{library}.c"
            _write(source, "".join(f"void {name}(void) {{}}\n" for name in declared(library)))
            shared = ["-w", "-fno-builtin", "-shared", f"-Wl,-soname,{library}.so"]
            run(clang, *flags, *link, *shared, source, "-o", source.with_suffix(".so"))
        run(clang, *flags, "-fPIC", "-c", BIONIC / "builtins.c", "-o", stubs / "builtins.o")
        return _cmake(
            f"jni-stubs-{abi}",
            CMAKE_SYSTEM_NAME="Linux",
            CMAKE_C_COMPILER=clang,
            CMAKE_C_FLAGS=shlex.join([*flags, "-fstack-protector-strong", "-isystem", str(stubs), *_jni_flags()]),
            CMAKE_C_STANDARD_LIBRARIES=shlex.join([str(stubs / "builtins.o"), "-lc"]),
            CMAKE_SHARED_LINKER_FLAGS=shlex.join([*link, f"-L{stubs}", "-s", "-Wl,-z,relro,-z,now"]),
            CMAKE_TRY_COMPILE_TARGET_TYPE="STATIC_LIBRARY",
            CMAKE_SKIP_RPATH="ON",
            CMAKE_HAVE_LIBC_PTHREAD="ON",
            NEEDLE_WERROR="ON",
        )


def declared(library: str) -> list[str]:
    """The symbols of bionic/LIBRARY.h: a declaration's own name, or the one that it is renamed to."""
    text = (BIONIC / f"{library}.h").read_text()
    found = re.findall(r'^(?!typedef)\w[\w *]*?(\w+)(?:\([^;{]*?\))?(?: LARGE\("(\w+)"\))?;$', text, re.MULTILINE)
    return [name for names in found for name in names if name]


def _jni_flags() -> list[str]:
    return [f"-isystem{folder}" for folder in jdk_includes()]


def _write(path: Path, text: str) -> None:
    """Leaves a file that is right alone, since its date decides what is compiled again."""
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)


def _cmake(name: str, **variables: str | Path) -> Path:
    variables |= {"CMAKE_BUILD_TYPE": "Release", "CMAKE_MAKE_PROGRAM": program("ninja")}
    definitions = [f"-D{key}={value}" for key, value in variables.items()]
    with workspace(name) as folder:
        run(program("cmake"), "-G", "Ninja", "-S", MODULE / "src/main/cpp", "-B", folder, *definitions)
        run(program("cmake"), "--build", folder, "--target", "needle_jni")
    return folder / "libneedle_jni.so"
