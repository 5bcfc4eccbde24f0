"""Parts that run kotlin.py and swift.py, which build their binding and measure what it adds to a request."""

import json
import sys
from pathlib import Path

from scripts.benchmark.figures import Figure, Table
from scripts.benchmark.harness import Bench, run


def _table(rows: dict[str, str], script: str, *options: str | Path) -> Table:
    """`rows` gives the label of each figure that the script prints beside `core_ms`."""
    printed = json.loads(run(sys.executable, Path(__file__).with_name(script), *options))
    return {label: {"Time": Figure(printed[key], "ms")} for key, label in {"core_ms": "In the core", **rows}.items()}


def kotlin(bench: Bench) -> Table:
    rows = {"from_worker_ms": "Added, from a worker", "from_main_ms": "Added, from the main thread"}
    return _table(rows, "kotlin.py", "--requests", str(bench.repeats(300)))


def swift(bench: Bench) -> Table:
    options = ("--rounds", str(bench.repeats(50)), "--scratch-path", bench.work / "swift")
    return _table({"binding_ms": "Added by the binding"}, "swift.py", *options)
