"""Runs the JUnit tests of tests/android/kotlin in one JVM, and reports each one."""

import json
import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.android

TESTS = [
    (source.stem, name)
    for source in sorted(Path(__file__).with_name("kotlin").glob("*Test.kt"))
    for name in re.findall(r"@Test\s+fun `(.*?)`", source.read_text("utf-8"))
]


@pytest.fixture(scope="module")
def report(java, junit_jars, apks, tmp_path_factory):
    file = tmp_path_factory.mktemp("junit") / "report.json"
    options = ["--add-opens=java.base/java.io=ALL-UNNAMED", *(f"-Dneedle.{name}={apk}" for name, apk in apks.items())]
    java(junit_jars, "needle.sdk.Report", file, *sorted({f"needle.sdk.{suite}" for suite, _ in TESTS}), options=options)
    outcomes = json.loads(file.read_bytes())
    assert len(outcomes) == len(TESTS), outcomes
    return outcomes


@pytest.mark.parametrize(("suite", "name"), TESTS)
def test_junit(report, suite, name):
    match report[f"{name}(needle.sdk.{suite})"]:
        case {"failed": trace}:
            pytest.fail(trace, pytrace=False)
        case {"skipped": reason}:
            pytest.skip(reason)
