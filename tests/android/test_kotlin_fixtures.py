"""The contract fixtures, through Kotlin and JNI."""

import functools
import json

import pytest
from scripts import fixtures_json
from scripts.android import jvm, native
from scripts.android.tools import installed, program, run

import contract

pytestmark = [pytest.mark.android, pytest.mark.usefixtures("around_noon")]

CASES = [case for path in fixtures_json.FILES for case in fixtures_json.load(path)]
PLAYER = "needle.sdk.FixturePlayerKt"
NEEDS_GENERATOR = pytest.mark.skipif(not contract.GENERATOR, reason="NEEDLE_TEST_GENERATOR is not set")
EACH_CASE = [pytest.param(case, id=case["name"], marks=[NEEDS_GENERATOR] * case["generator"]) for case in CASES]

# Emulation is slow, so each processor plays the first case of a few files. The second has the larger pages.
ARM64 = {
    "neon": (["-cpu", "cortex-a53"], ["run", "errors"]),
    "neon-i8mm": (["-cpu", "max,sve=off,pauth=off", "-p", "16384"], ["grounding", "extract"]),
}


def play(start, cases, folder):
    (folder / "cases.json").write_text(json.dumps(cases))
    start(folder / "cases.json", folder / "outcomes.json")
    return dict(zip((case["name"] for case in cases), json.loads((folder / "outcomes.json").read_bytes()), strict=True))


def assert_same_as_python(case, outcomes):
    assert contract.decisions(outcomes) == contract.decisions(contract.play_in_python(case))


@pytest.fixture(scope="module")
def outcomes(java, junit_jars, tmp_path_factory):
    cases = [case for case in CASES if contract.GENERATOR or not case["generator"]]
    return play(functools.partial(java, junit_jars, PLAYER), cases, tmp_path_factory.mktemp("fixtures"))


@pytest.mark.parametrize("case", EACH_CASE)
def test_fixture(outcomes, case):
    assert_same_as_python(case, outcomes[case["name"]])
    assert contract.failures(case, outcomes[case["name"]]) == []


@pytest.mark.slow
@pytest.mark.parametrize("kernels", ARM64)
def test_fixtures_on_an_arm64_jvm(junit_jars, kernels, tmp_path):
    processor, files = ARM64[kernels]
    cases = [next(case for case in CASES if case["name"].startswith(f"{file}:")) for file in files]
    root = installed("arm64")
    java = [program("qemu-aarch64"), "-L", root, *processor, root / "usr/lib/jvm/java-17-openjdk-arm64/bin/java"]
    arguments = ["-Xmx256m", *jvm.QUICK_START, *jvm.java_arguments(native.for_linux_arm64(), junit_jars, PLAYER)]
    played = play(functools.partial(run, *java, *arguments), cases, tmp_path)
    for case in cases:
        assert played[case["name"]][0] == {"kernels": kernels}
        assert_same_as_python(case, played[case["name"]])
        assert contract.failures(case, played[case["name"]]) == []
