"""The contract fixtures, through ctypes, through needle-run with each kernel set, and on three emulated ARM cores."""

import functools
import json
import os
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import pytest

import contract
import fixtures_json
from contract import decisions
from needle.documents import Document

pytestmark = pytest.mark.usefixtures("around_noon")

SCHEMA = json.loads((fixtures_json.ROOT / "tests/fixtures/fixture.schema.json").read_bytes())
CASES = {case["name"]: case for path in fixtures_json.FILES for case in fixtures_json.load(path)}
KERNELS = {"cortex-a53": "neon", "cortex-a76": "neon-dotprod", "max": "neon-i8mm"}

# This alone would take about a minute, so it is left to the other two cores. Prose is too slow for all three,
# and for the reference set.
TOO_SLOW = ("extract: a passage longer than the model's window is read to its end", "cortex-a53")

no_generator = pytest.mark.skipif(not contract.GENERATOR, reason="NEEDLE_TEST_GENERATOR is not set")
each_case = pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[no_generator] if case["generator"] else []) for name, case in CASES.items()]
)


@functools.cache
def in_python(name):
    return contract.play_in_python(CASES[name])


def check(name, outcomes):
    failures = contract.failures(CASES[name], outcomes)
    assert not failures, "\n".join([*failures, *(each["reasoning"] for each in outcomes if "reasoning" in each)])


@pytest.mark.parametrize("path", fixtures_json.FILES, ids=lambda path: path.stem)
def test_the_file_follows_the_schema(path):
    written = Document(path).value
    jsonschema.validate(written, SCHEMA)
    assert len({case["description"] for case in written["cases"]}) == len(written["cases"])


@pytest.mark.parametrize(
    ("expected", "matching", "other"),
    [
        ({"a": 1}, {"a": 1.0, "b": 2}, {"a": True}),
        ({"a": None}, {"a": None}, {}),
        ([1, 2], [1, 2], [1, 2, 3]),
        (2**63 - 1, 2**63 - 1, 2**63 - 2),
        ("Oslo", "Oslo", "oslo"),
        ({"$exact": [{"a": {}}]}, [{"a": {}}], [{"a": {"b": 1}}]),
        ({"$exact": {"$any": [{"a": 1}, None]}}, None, {"a": 1, "b": 2}),
        ({"$contains": "ell"}, "hello", ["ell"]),
        ({"$between": [0, 1]}, 1, None),
    ],
)
def test_the_matcher(expected, matching, other):
    assert not list(contract.differences(expected, matching))
    assert list(contract.differences(expected, other))


@each_case
def test_ctypes(name):
    check(name, in_python(name))


@each_case
def test_needle_run(name, needle_run):
    [outcomes] = contract.play_in_runner([needle_run], [CASES[name]])
    assert decisions(outcomes) == decisions(in_python(name))
    check(name, outcomes)


def test_needle_run_refuses_an_empty_tools_file(needle_run, tiny_model, tmp_path):
    (tools := tmp_path / "tools.json").write_text("\n")
    done = subprocess.run([needle_run, tiny_model, tools], input="stop\n", capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "") and "tools.json is empty" in done.stderr


def sharing_tools():
    """The names of the cases without prose, in batches that can share an agent."""
    batches = defaultdict(list)
    for name, case in CASES.items():
        if not case["generator"]:
            batches[case["tools"]].append(name)
    return [pytest.param(names, id=names[0]) for names in batches.values()]


@pytest.mark.parametrize("names", sharing_tools())
@pytest.mark.parametrize("kernels", ["reference", "avx2"])
def test_a_slower_kernel_set(kernels, names, needle_run):
    if not contract.has_kernels(kernels):
        pytest.skip(f"this processor cannot run {kernels}")
    played = contract.play_in_runner([needle_run, "--kernels", kernels], [CASES[name] for name in names])
    for name, outcomes in zip(names, played, strict=True):
        assert CASES[name]["error"] or outcomes[0] == {"kernels": kernels}
        assert decisions(outcomes) == decisions(in_python(name)), name


@pytest.fixture(scope="module")
def emulated(request, needle_run_arm64, program):
    """Starts every selected emulation, as many at a time as there are cores, and gives a way to wait for one."""
    batches = defaultdict(list)
    for item in request.session.items:
        if "emulated" in getattr(item, "fixturenames", ()):
            cpu, name = item.callspec.params["cpu"], item.callspec.params["name"]
            batches[cpu, CASES[name]["tools"]].append(name)

    pool, started = ThreadPoolExecutor(os.cpu_count()), {}
    for (cpu, _), names in batches.items():
        command = [program("qemu-aarch64"), "-cpu", cpu, needle_run_arm64]
        batch = pool.submit(contract.play_in_runner, command, [CASES[name] for name in names])
        started |= {(cpu, name): (batch, place) for place, name in enumerate(names)}

    def wait(cpu, name):
        batch, place = started[cpu, name]
        return batch.result()[place]

    yield wait
    pool.shutdown(cancel_futures=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "cpu"),
    [(name, cpu) for name in CASES for cpu in KERNELS if not CASES[name]["generator"] and (name, cpu) != TOO_SLOW],
)
def test_arm64(name, cpu, emulated):
    outcomes = emulated(cpu, name)
    assert CASES[name]["error"] or outcomes[0] == {"kernels": KERNELS[cpu]}
    assert decisions(outcomes) == decisions(in_python(name))
    check(name, outcomes)
