"""The AAR, and programs that use it."""

import os
import re
import subprocess
import sys
import zipfile

import pytest
from scripts.android import jvm, native
from scripts.android.tools import MODEL, ROOT, program, run
from scripts.benchmark import kotlin as benchmark

pytestmark = pytest.mark.android

MACHINES = {"arm64-v8a": "AArch64", "armeabi-v7a": "ARM", "x86_64": "Advanced Micro Devices X86-64"}
SCRATCH_OUTPUT = ["[sunny in Oslo]", "PARSE_ERROR"]

each_abi = pytest.mark.parametrize("abi", MACHINES)


def readelf(aar, abi, *options):
    return run(program("llvm-readelf-19"), "-W", *options, aar / "jni" / abi / "libneedle_jni.so")


def symbols(aar, abi, which):
    return set(run(program("llvm-nm-19"), "-Dj", which, aar / "jni" / abi / "libneedle_jni.so").split())


def test_contents(aar, classes):
    assert {path.relative_to(aar).as_posix() for path in aar.rglob("*") if path.is_file()} == {
        *("AndroidManifest.xml", "R.txt", "classes.jar", "proguard.txt", "META-INF/LICENSE", f"assets/{MODEL.name}"),
        *(f"jni/{abi}/libneedle_jni.so" for abi in MACHINES),
    }
    assert (aar / "assets" / MODEL.name).read_bytes() == MODEL.read_bytes()
    assert (aar / "classes.jar").read_bytes() == classes.read_bytes()


def test_the_manifest_links_and_asks_for_no_permission(aar, tmp_path):
    apk = tmp_path / "library.apk"
    run(program("aapt2"), "link", "--manifest", aar / "AndroidManifest.xml", "-I", jvm.android_jar(), "-o", apk)
    assert run(program("aapt2"), "dump", "permissions", apk).splitlines() == ["package: needle.sdk"]


@each_abi
def test_segments_are_aligned_to_16_kb(aar, abi):
    headers = readelf(aar, abi, "--file-header", "--segments")
    assert re.search(rf"Machine: +{MACHINES[abi]}$", headers, re.M)
    loads = [line.split() for line in headers.splitlines() if line.lstrip().startswith("LOAD")]
    assert loads
    for _, offset, address, *_, alignment in loads:
        assert int(alignment, 16) == 16384
        assert (int(address, 16) - int(offset, 16)) % 16384 == 0


@each_abi
def test_imports(aar, abi):
    dynamic = readelf(aar, abi, "--dynamic")
    assert set(re.findall(r"NEEDED.*\[(.*)\]", dynamic)) == {"libc.so", "libm.so"}
    assert not re.search("TEXTREL|RPATH|RUNPATH", dynamic)
    imports = symbols(aar, abi, "--undefined-only")
    assert imports <= {*native.declared("libc"), *native.declared("libm")}
    # The page size is asked for, and a 32-bit process can map an asset that lies beyond 2 GB.
    assert {"sysconf", "mmap64" if abi == "armeabi-v7a" else "mmap"} <= imports


@each_abi
def test_the_exports_are_the_native_methods(aar, abi):
    members = run(program("javap"), "-cp", aar / "classes.jar", "needle.sdk.Native")
    methods = {f"Java_needle_sdk_Native_{name}" for name in re.findall(r" native \S+ (\w+)\(", members)}
    assert methods
    assert symbols(aar, abi, "--defined-only") == methods


def test_no_reflection_and_no_calls_from_c(aar):
    with zipfile.ZipFile(aar / "classes.jar") as jar:
        code = b"".join(jar.read(name) for name in jar.namelist() if name.endswith(".class"))
    assert not re.search(rb"java/lang/reflect|kotlin/reflect/(full|jvm)|forName", code)
    jni = (ROOT / "android/needle/src/main/cpp/needle_jni.c").read_text()
    assert not re.search(r"FindClass|(Method|Field)ID|->Call|->Throw", jni)


def test_a_release_needs_the_ndk(tmp_path):
    command = [sys.executable, ROOT / "scripts/build_android.py", "--out", tmp_path / "needle.aar"]
    environment = {key: value for key, value in os.environ.items() if key != "ANDROID_NDK_HOME"}
    for options, message in [([], "the NDK is needed"), (["--ndk", tmp_path], "is not an NDK")]:
        done = subprocess.run([*command, *options], env=environment, capture_output=True, text=True)
        assert done.returncode
        assert message in done.stderr
    assert not (tmp_path / "needle.aar").exists()


def test_the_docs_and_the_sample_compile(consumers):
    with zipfile.ZipFile(consumers) as jar:
        assert {"docs/SnippetsKt.class", "needle/sample/MainActivity.class"} <= set(jar.namelist())


def test_a_scratch_program_makes_a_call(aar, consumers, java):
    printed = java([consumers, aar / "classes.jar", *jvm.runtime_jars()], "scratch.ScratchKt")
    assert printed.splitlines()[-2:] == SCRATCH_OUTPUT


def test_a_minified_program_needs_no_rules_of_its_own(aar, consumers, java, tmp_path):
    """ProGuard stands in for R8, which reads the same rules. Only the library and the program are minified."""
    rules = f"""
        -injars "{consumers}"(scratch/**)
        -injars "{aar / "classes.jar"}"(**.class)
        -outjars "{tmp_path / "minified.jar"}"
        -libraryjars {jvm.search_path(f'"{jar}"(!META-INF/**)' for jar in [*jvm.kotlin_jars(), jvm.android_jar()])}
        -include "{aar / "proguard.txt"}"
        -keep class scratch.ScratchKt {{ public static void main(java.lang.String[]); }}
        -printmapping "{tmp_path / "mapping.txt"}"
        -dontwarn org.jetbrains.annotations.*
        -dontwarn java.lang.invoke.*,java.lang.Integer,java.lang.Double  # What API 24 and D8 add to this android.jar.
        -dontoptimize
    """
    (tmp_path / "rules.pro").write_text(rules)
    proguard = ["-cp", jvm.debian_jar("proguard"), "proguard.ProGuard", f"@{tmp_path / 'rules.pro'}"]
    run(program("java"), *jvm.QUICK_START, *proguard)
    renamed = dict(re.findall(r"^(needle\S+) -> (\S+):$", (tmp_path / "mapping.txt").read_text(), re.M))
    assert [name for name in renamed if renamed[name] == name] == ["needle.sdk.Native"]
    printed = java([tmp_path / "minified.jar", *jvm.runtime_jars()], "scratch.ScratchKt")
    assert printed.splitlines()[-2:] == SCRATCH_OUTPUT


def test_the_benchmark_runs(host_jni, classes, consumers):
    figures = benchmark.measure(benchmark.command(host_jni, [classes, consumers]), warm_up=1, requests=2)
    assert figures["core_ms"] > 0
    assert figures["from_main_ms"] > 0
