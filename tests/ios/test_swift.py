"""The Swift package: its own tests, their outcomes beside Python's, and an app that depends on it by URL and tag."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import swift_fixtures

import contract
import fixtures_json

pytestmark = [pytest.mark.ios, pytest.mark.usefixtures("around_noon")]

ROOT = fixtures_json.ROOT
CASES = {case["name"]: case for path in fixtures_json.FILES for case in fixtures_json.load(path)}
SNIPPETS = re.findall(r"^```swift\n(.*?)^```", (ROOT / "docs/ios.md").read_text("utf-8"), re.M | re.S)


def run(*command, cwd=ROOT, check=True, **variables):
    done = subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, **{name: str(value) for name, value in variables.items()}},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=1200,
    )
    if check and done.returncode:
        pytest.fail(f"{' '.join(map(str, command))} exited with {done.returncode}:\n{done.stdout}", pytrace=False)
    return done


def trouble(log):
    return "\n".join(line for line in log.splitlines() if not line.startswith(("◇", "✔", "[")))


@pytest.fixture(scope="module")
def swift(program):
    return program("swift")


# ---- In the checkout ----


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("swift")


@pytest.fixture(scope="module")
def swift_test(swift, scratch, tmp_path_factory):
    """The result of `swift test`, and the outcomes of each fixture by name."""
    folder = tmp_path_factory.mktemp("outcomes")
    done = run(swift, "test", "--scratch-path", scratch, check=False, NEEDLE_TEST_OUTCOMES=folder)
    return done, {name: steps for path in folder.iterdir() for name, steps in json.loads(path.read_bytes()).items()}


def test_the_copy_of_the_fixtures_is_current():
    is_current = swift_fixtures.COPY.read_text("utf-8") == swift_fixtures.text()
    assert is_current, "run: python tests/ios/swift_fixtures.py"


def test_the_copy_holds_every_case():
    assert fixtures_json.expand(json.loads(swift_fixtures.text())) == list(CASES.values())


def test_swift_test_passes_without_warnings(swift_test):
    done, _ = swift_test
    if done.returncode or "warning:" in done.stdout:
        pytest.fail(trouble(done.stdout), pytrace=False)


@pytest.mark.parametrize("name", CASES)
def test_swift_decides_as_python_does(swift_test, name):
    if CASES[name]["generator"] and not contract.GENERATOR:
        pytest.skip("NEEDLE_TEST_GENERATOR is not set")
    _, outcomes = swift_test
    assert name in outcomes, "Swift did not finish the case"
    _, *in_python = contract.play_in_python(CASES[name])
    assert contract.decisions(outcomes[name]) == contract.decisions(in_python)


def test_concurrent_use_is_clean_under_thread_sanitizer(swift, tmp_path):
    options = ["--sanitize=thread", "-Xcc", "-O1", "--filter", "ConcurrencyTests"]
    log = run(swift, "test", "--scratch-path", tmp_path, *options).stdout
    assert "Suite ConcurrencyTests passed" in log
    assert "ThreadSanitizer" not in log


def test_the_benchmark_runs(swift_test, scratch):
    options = ["--configuration", "debug", "--rounds", "1", "--scratch-path", scratch]
    report = json.loads(run(sys.executable, "scripts/benchmark/swift.py", *options).stdout)
    assert report["requests"] > 0
    assert report["core_ms"] > 0


def test_the_manifest_has_no_unsafe_flags_and_no_dependencies(swift, scratch):
    manifest = run(swift, "package", "--scratch-path", scratch, "dump-package").stdout
    assert "unsafeFlags" not in manifest
    assert json.loads(manifest)["dependencies"] == []


# ---- From outside ----


@pytest.fixture(scope="module")
def repository(program, tmp_path_factory):
    """The package's files as they are in the work tree, committed and tagged."""
    folder = tmp_path_factory.mktemp("remote") / "needle.git"
    for part in ("core", "ios"):
        shutil.copytree(ROOT / part, folder / part)
    shutil.copy(ROOT / "Package.swift", folder)
    git = [program("git"), "-c", "user.name=test", "-c", "user.email=test@example.com"]
    version = re.search(r'NEEDLE_VERSION "(.*)"', (ROOT / "core/include/needle.h").read_text("utf-8"))[1]
    for arguments in (["init"], ["add", "."], ["commit", "--message", "Release"], ["tag", version]):
        run(*git, *arguments, cwd=folder, GIT_CONFIG_GLOBAL=os.devnull)
    return folder


@pytest.fixture(scope="module")
def printed(swift, program, repository, tmp_path_factory):
    """The lines printed, in a German locale, by an app made of docs/ios.md's snippets, the sample and Probe.swift."""
    app = tmp_path_factory.mktemp("app")
    manifest, *code = SNIPPETS
    (app / "Package.swift").write_text(re.sub(r"https://[^\"]+", repository.as_uri(), manifest), "utf-8")
    sources = app / "Sources/App"
    sources.mkdir(parents=True)
    (sources / "main.swift").write_text("\n".join([*code, "try await probe()\n"]), "utf-8")
    shutil.copy(ROOT / "ios/Sample/Home.swift", sources)
    shutil.copy(ROOT / "tests/ios/Probe.swift", sources)
    log = run(swift, "build", "--configuration", "release", "--disable-dependency-cache", cwd=app).stdout
    assert "warning:" not in log

    run(program("localedef"), "--inputfile", "de_DE", "--charmap", "UTF-8", app / "de_DE.UTF-8")
    return run(app / ".build/release/App", LOCPATH=app, LC_ALL="de_DE.UTF-8").stdout.splitlines()


def test_the_snippets_print_what_the_page_says(printed):
    promised = re.findall(r"print\(.*  // (.*)", "".join(SNIPPETS))
    assert promised
    assert [line for line in printed if line in promised] == promised


def test_numbers_ignore_the_locale_of_the_process(printed):
    assert {"decimal point: ,", 'point: [["degrees": 21.5]]', 'comma: [["degrees": 21.5]]'} <= set(printed)


def test_the_sample_acts_on_a_request(printed):
    assert "sample: 18.0 Done." in printed
