"""Measures the time that the Kotlin binding adds to the core's own `usage.latency_ms`, on this machine's JVM."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:1] = [str(ROOT), str(ROOT / "python")]

from scripts.android import jvm, native  # noqa: E402
from scripts.android.tools import BuildError, program  # noqa: E402
from scripts.benchmark import samples  # noqa: E402
from scripts.benchmark.harness import BenchmarkError  # noqa: E402

SOURCE = ROOT / "scripts/android/Benchmark.kt"


def command(jni: Path, jars: list[Path]) -> list[str | Path]:
    return [program("java"), *jvm.java_arguments(jni, [*jars, *jvm.runtime_jars()], "needle.benchmark.BenchmarkKt")]


def build() -> list[str | Path]:
    library = jvm.library_jar()
    return command(native.for_host(), [library, jvm.compile_for_android("benchmark", [SOURCE], [library])])


def measure(java: list[str | Path], warm_up: int, requests: int) -> dict[str, float]:
    """Medians over the requests of `needle bench`, made from the main thread and then from a worker."""
    workload = samples.bench_workload(warm_up + requests)
    main, worker = (s[warm_up:] for s in samples.play(java, [workload, replace(workload, from_worker=True)]))
    figures = {"core_ms": round(samples.core_and_added(main + worker)[0], 3)}
    for name, (core, added) in (("main", samples.core_and_added(main)), ("worker", samples.core_and_added(worker))):
        figures |= {f"from_{name}_ms": round(added, 3), f"from_{name}_percent": round(100 * added / core, 1)}
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warm-up", type=int, default=1000, metavar="N", help="requests that are not counted")
    parser.add_argument("--requests", type=int, default=300, metavar="N")
    options = parser.parse_args()
    if options.warm_up < 0 or options.requests < 1:
        parser.error("it needs at least one request, and no negative count")
    try:
        print(json.dumps(measure(build(), options.warm_up, options.requests)))
    except (BuildError, BenchmarkError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
