"""Measures Needle beside its peers, on a machine that is otherwise idle. docs/performance.md gives the method."""

import argparse
import dataclasses
import importlib.metadata
import json
import math
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path

import needle
from needle.cli._options import positive
from scripts.benchmark import bindings, catalogue, chart, engine, figures, llama_peer, onnx_peer, wide
from scripts.benchmark.figures import Table
from scripts.benchmark.harness import CLOCKS, ROOT, Bench, BenchmarkError, run

PAGE = ROOT / "docs/performance.md"
FAILURES = (BenchmarkError, needle.NeedleError, OSError, subprocess.CalledProcessError)

# Each with the heading of its table's first column.
PARTS: dict[str, tuple[Callable[[Bench], Table], str]] = {
    "request": (onnx_peer.request, "Warm"),
    "llama": (llama_peer.llama, "Warm request"),
    "layers": (onnx_peer.layers, "Tokens"),
    "kernel": (engine.kernel, "Matrix, by 16 tokens"),
    "threads": (engine.threads, "Warm request"),
    "start": (engine.start, "Step"),
    "memory": (engine.memory, "Measure"),
    "library": (engine.library, "File"),
    "tools": (wide.tools, "Tools"),
    "catalogue": (catalogue.catalogue, "Measure"),
    "enum": (wide.enum, "Values"),
    "text": (wide.text, "Bytes"),
    "python": (wide.python, "Step"),
    "bindings": (bindings.bindings, "Input"),
}
BY_NAME_ONLY = ("bindings",)  # It needs the Kotlin and Swift toolchains.


def _processor() -> str:
    name = re.search(r"^Model name: *(.+)", run("lscpu", environment={**os.environ, "LC_ALL": "C"}), re.MULTILINE)
    return name[1] if name else platform.machine()


def _setting(bench: Bench) -> str:
    with bench.agent([]) as agent:
        model = agent._model.description
        return (
            f"Measured on {_processor()} ({platform.machine()}, {os.cpu_count()} cores, kernel set `{agent.kernels}`) "
            f"with {model['name']} {model['version']}, Python {platform.python_version()} and ONNX Runtime "
            f"{importlib.metadata.version('onnxruntime')}, in {bench.clock} time."
        )


def _publish(blocks: Mapping[str, str]) -> None:
    """Replaces what stands between `<!-- NAME -->` and `<!-- /NAME -->`."""
    page = PAGE.read_text(encoding="utf-8")
    for name, text in blocks.items():
        before, opening, rest = page.partition(f"<!-- {name} -->")
        _, closing, after = rest.partition(f"<!-- /{name} -->")
        if not closing:
            raise BenchmarkError(f"{PAGE} has no place for {name}")
        page = f"{before}{opening}\n\n{text}\n\n{closing}{after}"
    PAGE.write_text(page, encoding="utf-8")


def benchmark(bench: Bench, parts: list[str], publish: bool) -> bool:
    """Whether every part could be measured. One that cannot be does not cost the others."""
    os.environ["NEEDLE_LIBRARY"] = str(bench.native("needle") / "core/libneedle.so")
    blocks, tables, failures = {"setting": _setting(bench)}, dict[str, Table](), {}
    print(blocks["setting"])
    for name in parts:
        measure, heading = PARTS[name]
        start = time.perf_counter()
        try:
            tables[name] = measure(bench)
        except FAILURES as error:
            failures[name] = str(error)
            print(f"\n{name} was not measured: {error}", file=sys.stderr)
            continue
        blocks[name] = figures.to_markdown(heading, tables[name])
        print(f"\n{name} ({time.perf_counter() - start:.0f} s)\n{blocks[name]}", flush=True)

    results = {name: figures.to_json(table) for name, table in tables.items()}
    record = {"setting": blocks["setting"], "scale": bench.scale, "parts": results, "failures": failures}
    (bench.work / "results.json").write_text(json.dumps(record, indent=1) + "\n")
    print(f"\nThe figures are in {bench.work / 'results.json'}")
    if tables.keys() >= {*chart.PARTS}:
        chart.draw(tables, PAGE.with_suffix(".svg") if publish else bench.work / "performance.svg")
    if publish:
        _publish(blocks)
    return not failures


def _absolute(path: str) -> Path:
    return Path(path).resolve()


def main() -> int:
    parser = argparse.ArgumentParser("python -m scripts.benchmark", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default all but the last")
    parser.add_argument("--publish", action="store_true", help="rewrite the tables and chart of docs/performance.md")
    parser.add_argument("--llama-source", type=_absolute, metavar="DIR", help="llama.cpp's sources")
    parser.add_argument("--llama-build", type=_absolute, metavar="DIR", help="its native build")
    parser.add_argument("--weights", type=_absolute, metavar="FILE", help="a model file, in place of the base model")
    parser.add_argument("--work", type=_absolute, default=ROOT / "build/benchmark", help="for builds and results")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of repeats and cases")
    parser.add_argument("--most-tools", type=positive, default=4096, metavar="N", help="leaves out larger catalogues")
    parser.add_argument("--most-bytes", type=positive, default=65536, metavar="N", help="leaves out longer text")
    parser.add_argument("--clock", choices=CLOCKS, default="wall", help="cpu suffers less from a busy machine")
    given = parser.parse_args()
    if unknown := [name for name in given.parts if name not in PARTS]:
        parser.error(f"no part is named {unknown[0]}: choose from {', '.join(PARTS)}")
    parts = [*dict.fromkeys(given.parts)] or [name for name in PARTS if name not in BY_NAME_ONLY]
    if not 0 < given.scale < math.inf:
        parser.error("--scale must be above 0")
    try:
        given.weights = given.weights or needle.base_model_path()
        given.work.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=given.work) as scratch:
            given.scratch = Path(scratch)
            bench = Bench(**{field.name: getattr(given, field.name) for field in dataclasses.fields(Bench)})
            return 0 if benchmark(bench, parts, given.publish) else 1
    except FAILURES as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    sys.exit(main())
