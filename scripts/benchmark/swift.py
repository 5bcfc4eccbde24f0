"""Measures what the Swift binding adds to a request, over the time that the core reports as `usage.latency_ms`.

The workload is that of `needle bench`. Times are medians, in milliseconds.
"""

import argparse
import json
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT), str(ROOT / "python")]

from scripts.benchmark import samples  # noqa: E402
from scripts.benchmark.harness import BenchmarkError, program, run  # noqa: E402


def build(configuration: str, scratch: Path) -> Path:
    options = ["--scratch-path", str(scratch.resolve()), "--configuration", configuration]
    run(program("swift"), "build", "--product", "NeedleBenchmark", *options)
    return scratch.resolve() / configuration / "NeedleBenchmark"


def measure(benchmark: Path, rounds: int) -> dict[str, float]:
    first = len(samples.bench_workload().requests)  # The first round also reads the tools.
    warm = samples.play([benchmark], [samples.bench_workload(first * (1 + rounds))])[0][first:]
    core, added = samples.core_and_added(warm)
    return {
        "requests": len(warm),
        "core_ms": round(core, 3),
        "binding_ms": round(added, 3),
        "binding_percent": round(100 * added / core, 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--configuration", choices=["release", "debug"], default="release")
    parser.add_argument("--rounds", type=int, default=50, help="how often each request is timed")
    parser.add_argument("--scratch-path", type=Path, default=ROOT / ".build", help="where SwiftPM builds")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    try:
        print(json.dumps(measure(build(arguments.configuration, arguments.scratch_path), arguments.rounds), indent=2))
    except BenchmarkError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
