"""Measure load time, latency and memory on this machine."""

import argparse
import json
import math
import statistics
import time
from pathlib import Path
from typing import Any

from needle import scoring, suites
from needle._native import library
from needle.cli._options import add_model_options, model_options, positive
from needle.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    default = Path(__file__).with_name("bench.yaml")
    parser.add_argument("suite", nargs="?", default=default, metavar="SUITE", help="tools and requests of your own")
    parser.add_argument("--rounds", type=positive, default=5, metavar="N", help="passes over the requests (default 5)")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_model_options(parser)


def measure(suite: suites.Suite, rounds: int, **options: Any) -> dict[str, Any]:
    """Times are as a Python caller sees them. One pass, which encodes the tools, comes before the timed rounds."""
    library()
    start = time.perf_counter()
    with scoring.open_agent(suite.tools, suite.tool_places, system=suite.system, **options) as agent:
        load_ms = (time.perf_counter() - start) * 1000
        times, responses = [], []
        for case in suite.cases * (rounds + 1):
            agent.reset()
            start = time.perf_counter()
            responses.append(response := agent.complete(case.query))
            times.append((time.perf_counter() - start) * 1000)
            if not response["success"]:
                raise UsageError(f"{suite.path}:{case.line}: {response['error']}")
    warm = sorted(times[len(suite.cases) :])
    return {
        "model": responses[0]["model"],
        "kernels": agent.kernels,
        "threads": options.get("threads", 1),
        "tools": len(suite.tools),
        "requests": len(warm),
        "load_ms": load_ms,
        "first_request_ms": times[0],
        "median_ms": statistics.median(warm),
        "p95_ms": warm[math.ceil(0.95 * len(warm)) - 1],
        "prefill_tps": statistics.median(response["prefill_tps"] for response in responses[len(suite.cases) :]),
        "peak_ram_mb": responses[-1]["peak_ram_mb"],
    }


REPORT = """\
model          {model[name]} {model[version]}
kernels        {kernels}
threads        {threads}
load           {load_ms:.1f} ms, with {tools} tools
first request  {first_request_ms:.1f} ms
latency        {median_ms:.1f} ms median, {p95_ms:.1f} ms p95, over {requests} requests
prefill        {prefill_tps:.0f} tokens/s
peak memory    {peak_ram_mb:.1f} MB, Python included"""


def main(arguments: argparse.Namespace) -> int:
    figures = measure(suites.load(arguments.suite), arguments.rounds, **model_options(arguments))
    print(json.dumps(figures, indent=2) if arguments.json else REPORT.format(**figures))
    return 0
