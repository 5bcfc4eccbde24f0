"""Measures what the Swift binding adds to a request, over the time that the core reports as `usage.latency_ms`.

The workload is that of `needle bench`. Times are medians, in milliseconds.
"""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "python"))

from needle.documents import Document  # noqa: E402


def build(configuration: str, scratch: Path) -> Path:
    options = ["--package-path", str(ROOT), "--scratch-path", str(scratch), "--configuration", configuration]
    done = subprocess.run(["swift", "build", "--product", "NeedleBenchmark", *options], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return scratch / configuration / "NeedleBenchmark"


def measure(program: Path, rounds: int) -> dict[str, float]:
    suite = Document(ROOT / "python/needle/cli/bench.yaml").value
    workload = {
        "tools": json.dumps(suite["tools"]),
        "facts": suite["system"],
        "requests": [case["query"] for case in suite["cases"]],
        "rounds": rounds,
    }
    samples = json.loads(subprocess.check_output([program], input=json.dumps(workload).encode()))
    core = statistics.median(sample["core"] for sample in samples)
    added = statistics.median(sample["total"] - sample["core"] for sample in samples)
    return {
        "requests": len(samples),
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
    print(json.dumps(measure(build(arguments.configuration, arguments.scratch_path), arguments.rounds), indent=2))


if __name__ == "__main__":
    main()
