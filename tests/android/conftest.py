"""Builds that the Android tests share. A missing tool fails them, and says what installs it."""

import re
import sys
import zipfile

import pytest
from scripts.android import jvm, native
from scripts.android.tools import MIN_SDK, ROOT, installed, program, run, workspace

HERE = ROOT / "tests/android"

# What the snippets of docs/android.md take for granted.
SNIPPETS = """\
package docs

import android.content.Context
import needle.sdk.*
import java.io.File

enum class Room {{ KITCHEN, BEDROOM }}

interface App {{
    suspend fun startTimer(minutes: Int, label: String?)
    suspend fun setLight(room: Room, on: Boolean)
    suspend fun askUser(question: String): Boolean
    suspend fun callServer(name: String, arguments: Map<String, Any?>): Any?
    fun show(text: String)
}}

suspend fun snippets(context: Context, app: App, serverToolsJson: String) {{
{}
}}
"""


@pytest.fixture(scope="session")
def aar(tmp_path_factory):
    """The folder that the check build unzips to."""
    folder = tmp_path_factory.mktemp("aar")
    run(sys.executable, ROOT / "scripts/build_android.py", "--check-build", "--out", folder / "needle.aar")
    with zipfile.ZipFile(folder / "needle.aar") as archive:
        archive.extractall(folder / "contents")
    return folder / "contents"


@pytest.fixture(scope="session")
def classes():
    return jvm.library_jar()


@pytest.fixture(scope="session")
def host_jni():
    return native.for_host()


@pytest.fixture(scope="session")
def consumers(classes):
    """Everything that uses only the public API, in one jar because each start of kotlinc is slow."""
    snippets = re.findall(r"^```kotlin\n(.*?)^```", (ROOT / "docs/android.md").read_text("utf-8"), re.M | re.S)
    assert snippets
    with workspace("snippets") as folder:
        (folder / "Snippets.kt").write_text(SNIPPETS.format("\n".join(snippets)), "utf-8")
        sources = [folder / "Snippets.kt", HERE / "scratch/Scratch.kt", ROOT / "scripts/android/Benchmark.kt"]
        return jvm.compile_for_android("consumers", [*sources, *(ROOT / "android/sample/src").rglob("*.kt")], [classes])


@pytest.fixture(scope="session")
def junit_jars(classes):
    """The class path of everything in tests/android/kotlin."""
    jars = [classes, *jvm.runtime_jars(), *map(jvm.debian_jar, ["junit4", "hamcrest"])]
    jars.append(jvm.kotlin_home() / "lib/kotlin-test.jar")
    return [jvm.compile_kotlin("tests", (HERE / "kotlin").rglob("*.kt"), jars, f"-Xfriend-paths={classes}"), *jars]


@pytest.fixture(scope="session")
def java(host_jni):
    """Runs a program on this machine's JVM, in a German locale, and fails if -Xcheck:jni has anything to say."""

    def start(jars, main, *arguments, options=()):
        german = {"LOCPATH": str(installed("locales")), "LC_ALL": "de_DE.UTF-8"}
        command = ["-Xcheck:jni", *jvm.QUICK_START, *options, *jvm.java_arguments(host_jni, jars, main), *arguments]
        printed = run(program("java"), *command, environment=german)
        assert not re.search(r"WARNING in native|WARNING: JNI|Warning:|FATAL", printed), printed
        return printed

    return start


@pytest.fixture(scope="session")
def apks(aar, tmp_path_factory):
    """The sample's manifest and the AAR's assets, as an app packs them with and without noCompress."""
    folder = tmp_path_factory.mktemp("apks")
    manifest = (ROOT / "android/sample/src/main/AndroidManifest.xml").read_text()
    (folder / "AndroidManifest.xml").write_text(manifest.replace("<manifest ", '<manifest package="needle.sample" '))
    link = ["link", "--manifest", folder / "AndroidManifest.xml", "-I", jvm.android_jar(), "-A", aar / "assets"]
    stored, compressed = folder / "stored.apk", folder / "compressed.apk"
    run(program("aapt2"), *link, "--min-sdk-version", str(MIN_SDK), "-0", ".safetensors", "-o", stored)
    # aapt2 may not compress a file that gains as little as the model does.
    with zipfile.ZipFile(stored) as source, zipfile.ZipFile(compressed, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name))
    return {"stored": stored, "compressed": compressed}
