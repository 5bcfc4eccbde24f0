"""The part that plays small and large inputs through Python, Kotlin and Swift."""

import dataclasses
import itertools
import json
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import needle
from scripts.android.tools import BuildError
from scripts.benchmark import kotlin, samples, swift, workloads
from scripts.benchmark.figures import Figure, Table
from scripts.benchmark.harness import Bench, BenchmarkError
from scripts.benchmark.samples import Sample, Workload
from scripts.benchmark.wide import CATALOGUE_SIZES, MOST_BYTES_IN_WINDOW, TEXT_SIZES

Rows = dict[str, slice]  # The samples whose median is each row's figure.


def _inputs(bench: Bench) -> Iterator[tuple[Workload, Rows]]:
    yield samples.bench_workload(bench.repeats(600)), {}  # For the JVM's compiler.
    for size in (size for size in CATALOGUE_SIZES if size <= bench.most_tools):
        (tools, requests), index = workloads.catalogue(size), bench.scratch / f"{size}.index"
        bench.agent(tools, index=index).close()
        workload = Workload("fresh", json.dumps(tools), requests * (1 + bench.repeats(5)), index=str(index))
        label = f"{size:,} tool{'s' * (size > 1)}"
        yield workload, {f"{label}, first answer": slice(1), f"{label}, warm": slice(len(requests), None)}

    tools, requests = workloads.long_enum(250)
    yield Workload("fresh", json.dumps(tools), requests * (1 + bench.repeats(3))), {"An enum of 250": slice(1, None)}

    record = workloads.receipt()
    for size in (size for size in TEXT_SIZES if size <= bench.most_bytes):
        fits = size <= MOST_BYTES_IN_WINDOW
        passages = ["encodes the schema", *[workloads.text(size)] * (bench.repeats(5) if fits else 1)]
        yield Workload("extract", json.dumps(record), passages), {f"`extract`, {size:,} bytes": slice(1, None)}
        if fits:
            yield Workload("fresh", json.dumps([record]), passages), {f"`complete`, {size:,} bytes": slice(1, None)}

    tenth = 3 * bench.repeats(33)
    turns = [*itertools.islice((step["query"] for step in workloads.conversation() if "query" in step), 10 * tenth)]
    rows = {f"{10 * tenth:,} turns, the first tenth": slice(tenth), "The last tenth": slice(-tenth, None)}
    yield Workload("conversation", json.dumps(workloads.FIVE_TOOLS.tools), turns), rows


def _in_python(bench: Bench, workload: Workload) -> list[Sample]:
    def timed(answer: Callable[[str], object], start: float, after: Callable[[], None]) -> Iterator[Sample]:
        for request in workload.requests:
            answer(request)
            yield Sample(1000 * (time.perf_counter() - start))
            after()
            start = time.perf_counter()

    start = time.perf_counter()
    if workload.mode == "extract":
        record = json.loads(workload.tools)
        return [*timed(lambda passage: needle.extract(passage, record), start, lambda: None)]
    with bench.agent(workload.tools, workload.facts, Path(workload.index) if workload.index else None) as agent:
        return [*timed(agent.complete, start, agent.reset if workload.mode == "fresh" else lambda: None)]


def bindings(bench: Bench) -> Table:
    bench = dataclasses.replace(bench, weights=needle.base_model_path())  # The one that the bindings ship.
    try:
        programs = {"Kotlin": kotlin.build()}
    except BuildError as error:
        raise BenchmarkError(str(error)) from error
    programs["Swift"] = [swift.build("release", bench.work / "swift")]
    inputs = [*_inputs(bench)]
    played: dict[str, Sequence[list[Sample]]] = {"Python": [_in_python(bench, workload) for workload, _ in inputs]}
    played |= {name: samples.play(command, [workload for workload, _ in inputs]) for name, command in programs.items()}
    return {
        label: {name: Figure(statistics.median(s.total for s in all_[at][part]), "ms") for name, all_ in played.items()}
        for at, (_, rows) in enumerate(inputs)
        for label, part in rows.items()
    }
