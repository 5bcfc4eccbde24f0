"""Compiles Kotlin, and runs it on this machine's JVM."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from scripts.android.tools import MODEL, MODULE, installed, program, run, workspace

# These JVMs are too short-lived for the optimising compiler to pay.
QUICK_START = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")


def kotlin_home() -> Path:
    home = os.environ.get("KOTLIN_HOME")
    return Path(home) if home else installed("kotlin/libexec/kotlin")


def android_jar() -> Path:
    jar = os.environ.get("ANDROID_JAR")
    return Path(jar) if jar else installed("android/usr/share/java/com.android.android-23.jar")


def debian_jar(name: str) -> Path:
    return installed(f"jars/usr/share/java/{name}.jar")


def kotlin_jars() -> list[Path]:
    return [kotlin_home() / "lib" / name for name in ("kotlin-stdlib.jar", "kotlinx-coroutines-core-jvm.jar")]


def runtime_jars() -> list[Path]:
    """What an app gives the library: Kotlin's own, and Android's org.json."""
    return [*kotlin_jars(), debian_jar("com.android.json")]


def search_path(jars: Iterable[Path]) -> str:
    return os.pathsep.join(map(str, jars))


def compile_kotlin(name: str, sources: Iterable[Path], jars: Sequence[Path], *options: str) -> Path:
    """A jar, which is kept until one of its inputs changes."""
    files, compiler = sorted(sources), kotlin_home() / "bin/kotlinc"
    command = [*options, "-Werror", "-no-stdlib", "-module-name", name, "-cp", search_path(jars), *map(str, files)]
    digest = hashlib.sha256(repr(command).encode())
    for path in (*files, *jars):  # The standard library is among the jars, and stands for the compiler's version.
        digest.update(path.read_bytes())
    with workspace(name) as folder:
        jar, stamp = folder / f"{name}.jar", folder / "inputs.sha256"
        if not (jar.exists() and stamp.exists() and stamp.read_text() == digest.hexdigest()):
            stamp.unlink(missing_ok=True)
            run(compiler, *command, "-d", jar, environment={"JAVA_OPTS": " ".join(["-Xmx2g", *QUICK_START])})
            stamp.write_text(digest.hexdigest())
    return jar


def compile_for_android(name: str, sources: Iterable[Path], jars: Sequence[Path], *options: str) -> Path:
    """Against android.jar alone, so that nothing leans on a class that only the JDK has."""
    target = ("-no-jdk", "-jvm-target", "1.8", "-language-version", "2.1")
    return compile_kotlin(name, sources, [*jars, *kotlin_jars(), android_jar()], *target, *options)


def library_jar() -> Path:
    return compile_for_android("needle", (MODULE / "src/main/kotlin").rglob("*.kt"), [], "-Xexplicit-api=strict")


def java_arguments(jni: Path, jars: Iterable[Path], main: str) -> list[str]:
    """For a program that loads the JNI library `jni`, and finds the base model in the property needle.model."""
    return [f"-Djava.library.path={jni.parent}", f"-Dneedle.model={MODEL}", "-cp", search_path(jars), main]


def jdk_includes() -> list[Path]:
    include = program("javac").resolve().parents[1] / "include"
    return [include, *(header.parent for header in include.glob("*/jni_md.h"))]
