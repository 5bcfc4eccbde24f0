"""Measures the time that the Kotlin binding adds to the core's own `usage.latency_ms`, on this machine's JVM."""

import argparse
import json
import statistics
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:1] = [str(ROOT), str(ROOT / "python")]

from scripts.android import jvm, native  # noqa: E402
from scripts.android.tools import BuildError, program, run  # noqa: E402

from needle.documents import Document  # noqa: E402

SOURCE = ROOT / "scripts/android/Benchmark.kt"


def measure(jni: Path, jars: list[Path], warm_up: int, requests: int) -> dict[str, float]:
    """Medians over the requests of `needle bench`. A call starts and ends on a thread of its own, as in an app."""
    suite = Document(ROOT / "python/needle/cli/bench.yaml").value
    java = jvm.java_arguments(jni, [*jars, *jvm.runtime_jars()], "needle.benchmark.BenchmarkKt")
    queries = [case["query"] for case in suite["cases"]]
    printed = run(program("java"), *java, json.dumps(suite["tools"]), str(warm_up + requests), *queries)
    times = [[float(word) for word in line.split()] for line in printed.splitlines()[-requests:]]
    core = statistics.median(core for _, core in times)
    added = statistics.median(whole - core for whole, core in times)
    return {"core_ms": round(core, 3), "added_ms": round(added, 3), "added_percent": round(100 * added / core, 1)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warm-up", type=int, default=300, metavar="N", help="requests that are not counted")
    parser.add_argument("--requests", type=int, default=300, metavar="N")
    options = parser.parse_args()
    if options.warm_up < 0 or options.requests < 1:
        parser.error("it needs at least one request, and no negative count")
    try:
        library = jvm.library_jar()
        jars = [library, jvm.compile_for_android("benchmark", [SOURCE], [library])]
        print(json.dumps(measure(native.for_host(), jars, options.warm_up, options.requests)))
    except BuildError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
