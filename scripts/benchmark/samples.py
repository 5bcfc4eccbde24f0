"""The workloads that the Kotlin and Swift benchmark programs play, and the samples that they print."""

import dataclasses
import itertools
import json
import statistics
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from needle.documents import Document
from scripts.benchmark.harness import ROOT, run


@dataclass(frozen=True)
class Workload:
    """A "fresh" agent is reset after each request, outside the timing. To "extract", `tools` is one record."""

    mode: Literal["fresh", "conversation", "extract"]
    tools: str
    requests: list[str]
    facts: str = ""
    index: str | None = None
    from_worker: bool = False  # Kotlin alone tells the two apart.


@dataclass(frozen=True)
class Sample:
    """One request, in milliseconds. The first `total` of a workload includes making the agent."""

    total: float
    core: float = 0  # `usage.latency_ms`. An extractor gives none.


def play(command: Sequence[str | Path], workloads: Sequence[Workload]) -> list[list[Sample]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "workloads.json")
        path.write_text(json.dumps([dataclasses.asdict(workload) for workload in workloads]))
        return [[Sample(**sample) for sample in samples] for samples in json.loads(run(*command, path))]


def bench_workload(count: int | None = None) -> Workload:
    """The requests of `needle bench`: once each, or repeated up to `count`."""
    suite = Document(ROOT / "python/needle/cli/bench.yaml").value
    requests = [case["query"] for case in suite["cases"]]
    requests = [*itertools.islice(itertools.cycle(requests), len(requests) if count is None else count)]
    return Workload("fresh", json.dumps(suite["tools"]), requests, suite["system"])


def core_and_added(samples: Sequence[Sample]) -> tuple[float, float]:
    """The medians of the core's time, and of what the binding adds to it."""
    return statistics.median(s.core for s in samples), statistics.median(s.total - s.core for s in samples)
