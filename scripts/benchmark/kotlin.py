"""Measures the time that the Kotlin binding adds to the core's own `usage.latency_ms`, on this machine's JVM."""

import argparse
import json
import statistics
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:1] = [str(ROOT), str(ROOT / "python")]

from needle.documents import Document  # noqa: E402
from scripts.android import jvm, native  # noqa: E402
from scripts.android.tools import BuildError, program, run  # noqa: E402

SOURCE = ROOT / "scripts/android/Benchmark.kt"


def measure(jni: Path, jars: list[Path], warm_up: int, requests: int) -> dict[str, float]:
    """Medians over the requests of `needle bench`. Each is made from the main thread, then from a worker."""
    suite = Document(ROOT / "python/needle/cli/bench.yaml").value
    java = jvm.java_arguments(jni, [*jars, *jvm.runtime_jars()], "needle.benchmark.BenchmarkKt")
    queries = [case["query"] for case in suite["cases"]]
    printed = run(program("java"), *java, json.dumps(suite["tools"]), str(warm_up + requests), *queries)
    rows = [line.split() for line in printed.splitlines()[-2 * requests :]]
    core_ms = statistics.median(float(core) for _, _, core in rows)
    figures = {"core_ms": round(core_ms, 3)}
    for name in ("main", "worker"):
        added = statistics.median(float(whole) - float(core) for caller, whole, core in rows if caller == name)
        figures |= {f"from_{name}_ms": round(added, 3), f"from_{name}_percent": round(100 * added / core_ms, 1)}
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warm-up", type=int, default=1000, metavar="N", help="requests that are not counted")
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
