"""Parts that run kotlin.py and swift.py, which build their binding and measure what it adds to a request."""

import json
import sys
from pathlib import Path

from scripts.benchmark.figures import Figure, Table
from scripts.benchmark.harness import Bench, run


def _table(script: str, added: str, *options: str | Path) -> Table:
    printed = json.loads(run(sys.executable, Path(__file__).with_name(script), *options))
    return {
        "In the core": {"Time": Figure(printed["core_ms"], "ms")},
        "Added by the binding": {"Time": Figure(printed[added], "ms")},
    }


def kotlin(bench: Bench) -> Table:
    return _table("kotlin.py", "added_ms", "--requests", str(bench.repeats(300)))


def swift(bench: Bench) -> Table:
    return _table("swift.py", "binding_ms", "--rounds", str(bench.repeats(50)), "--scratch-path", bench.work / "swift")
