"""Parts that measure the core alone: its kernel, threads, start and footprint."""

import ctypes
import dataclasses
import itertools
import json
import os
import re
import shutil
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from needle import Needle, _native
from needle._handles import sized
from scripts.benchmark import workloads
from scripts.benchmark.figures import Figure, Table
from scripts.benchmark.harness import ROOT, Bench, BenchmarkError, answer, answering, cmake, program, run
from scripts.benchmark.workloads import FIVE_TOOLS, REQUESTS

MEBIBYTE = 2**20 / 1e6  # In MB. The envelope's `peak_ram_mb` counts these.


def kernel(bench: Bench) -> Table:
    printed = run(bench.native("bench-kernels") / "bench-kernels")
    peak = re.search(r"the peak is ([\d.]+) G", printed)
    rates = re.search(r"^ +16 +([\d.]+) G/s +\d+% +([\d.]+) G/s", printed, re.MULTILINE)
    if not peak or not rates:
        raise BenchmarkError(f"bench-kernels gave no peak for this processor:\n{printed}")
    return {
        shape: {
            "Kernel": Figure(float(rate), "G/s"),
            "Peak": Figure(float(peak[1]), "G/s"),
            "Share": Figure(100 * float(rate) / float(peak[1]), "%", at_least=75),
        }
        for shape, rate in zip(("1536 × 384", "384 × 1536"), rates.groups(), strict=True)
    }


def threads(bench: Bench) -> Table:
    tools, facts = FIVE_TOOLS.tools, FIVE_TOOLS.system
    with (
        bench.agent(tools, facts) as alone,
        bench.agent(tools, facts) as other,
        bench.agent(tools, facts, threads=2) as paired,
        ThreadPoolExecutor(1) as pool,
    ):

        def answer_all(agent: Needle) -> None:
            for request in REQUESTS:
                answer(agent, request)

        def side_by_side() -> None:
            theirs = pool.submit(answer_all, other)
            answer_all(alone)
            theirs.result()

        sides = answering(alone, REQUESTS), answering(paired, REQUESTS), [lambda: answer_all(alone)], [side_by_side]
        one, two, one_agent, two_agents = dataclasses.replace(bench, clock="wall").interleave(40, *sides)
        used = waited = 0.0
        for request in REQUESTS:
            answer(paired, request)
            used, waited = used - time.process_time(), waited - time.perf_counter()
            time.sleep(0.05)
            used, waited = used + time.process_time(), waited + time.perf_counter()
    return {
        "One thread": {"Figure": Figure(one, "ms")},
        "Two threads": {"Figure": Figure(two, "ms"), "Speed-up": Figure(one / two, "×", at_least=1.6)},
        "Two agents at once, sharing nothing": {"Speed-up": Figure(2 * one_agent / two_agents, "×")},
        "Use of a core between requests": {"Figure": Figure(100 * used / waited, "%", at_most=1)},
    }


def _opening(bench: Bench) -> float:
    core, path, model, error = _native.library(), sized(os.fsencode(bench.weights)), ctypes.c_void_p(), _native.Error()
    elapsed = bench.milliseconds(lambda: _native.check(core.needle_model_open(*path, model, error), error))
    core.needle_model_close(model)
    return elapsed


def _first_and_warm(bench: Bench, request: str) -> tuple[float, float]:
    made = []

    def begin() -> None:
        made.append(bench.agent(FIVE_TOOLS.tools, FIVE_TOOLS.system))
        answer(made[0], request)

    first = bench.milliseconds(begin)
    with made.pop() as agent:
        return first, statistics.median(map(bench.milliseconds, answering(agent, REQUESTS)))


def start(bench: Bench) -> Table:
    # Agents share a model that is open already, and no other part has this copy open.
    bench = dataclasses.replace(bench, weights=shutil.copyfile(bench.weights, bench.scratch / "model"))
    opening = statistics.median(_opening(bench) for _ in range(bench.repeats(100)))
    requests = itertools.islice(itertools.cycle(REQUESTS), bench.repeats(24))
    first, warm = map(statistics.median, zip(*(_first_and_warm(bench, request) for request in requests), strict=True))
    return {
        "Opening the model": {"Time": Figure(opening, "ms", at_most=5)},
        "That, a new agent and its first answer": {
            "Time": Figure(first, "ms"),
            "In warm requests": Figure(first / warm, "×", at_most=20),
        },
    }


def _peaks(bench: Bench, lines: list[str], *options: str) -> list[float]:
    """The peak memory of needle-run after each line, in MB. Its environment is empty, so malloc has its defaults."""
    tools = bench.scratch / "five_tools.json"
    tools.write_text(json.dumps(FIVE_TOOLS.tools))
    runner = bench.native("needle-run") / "core/needle-run"
    printed = run(runner, *options, bench.weights, tools, feed="\n".join(lines), environment={})
    return [json.loads(line)["peak_ram_mb"] * MEBIBYTE for line in printed.splitlines()]


def memory(bench: Bench) -> Table:
    count = bench.repeats(10_000)
    peaks = _peaks(bench, [json.dumps(step) for step in itertools.islice(workloads.conversation(), count)], "--script")
    early = 1 + (count - 1) // 10
    return {
        "Model file": {"Size": Figure(bench.weights.stat().st_size / 1e6, "MB", at_most=20)},
        "Peak RSS, the twelve requests": {"Size": Figure(_peaks(bench, REQUESTS)[-1], "MB", at_most=25)},
        f"Peak RSS, {early:,} turns of a conversation": {"Size": Figure(peaks[early - 1], "MB")},
        f"Peak RSS, all {count:,} turns": {
            "Size": Figure(peaks[-1], "MB"),
            "Growth": Figure(100 * (peaks[-1] / peaks[early - 1] - 1), "%", at_most=1),
        },
    }


def library(bench: Bench) -> Table:
    cross = {"CMAKE_SYSTEM_NAME": "Linux", "CMAKE_C_COMPILER": program("aarch64-linux-gnu-gcc")}
    built = cmake(ROOT, bench.work / "arm64", "needle", CMAKE_SHARED_LINKER_FLAGS="-s", **cross) / "libneedle.so"
    return {"`libneedle.so`, arm64, stripped": {"Size": Figure(built.stat().st_size / 1e3, "KB", at_most=400)}}
