"""Parts that measure small and large inputs, through Python, the command line and HTTP."""

import contextlib
import dataclasses
import functools
import http.client
import itertools
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence

import needle
from needle import Needle
from scripts.benchmark import workloads
from scripts.benchmark.figures import Figure, Table
from scripts.benchmark.harness import Bench, BenchmarkError, answer, answering, run
from scripts.benchmark.workloads import FIVE_TOOLS, REQUESTS, Tools

NEEDLE = (sys.executable, "-m", "needle")
CATALOGUE_SIZES = (1, 5, 50, 500, 4096)
TEXT_SIZES = (10, 100, 1000, 10_000, 65_536)
MOST_TOOLS_WITHOUT_INDEX = 500  # `needle run` and the playground encode every tool anew.
MOST_BYTES_IN_WINDOW = 1000


def _command(bench: Bench, tools: Tools, request: str, rounds: int) -> Figure:
    """The whole of `needle run`, from the interpreter's start."""
    path = bench.scratch / "tools.json"
    path.write_text(json.dumps(tools))
    command = (*NEEDLE, "run", "--weights", bench.weights, "--tools", path, request)
    job = functools.partial(run, *command, environment=bench.python_environment)
    run(*NEEDLE, "run", "--help", environment=bench.python_environment)  # Writes the bytecode.
    return Figure(statistics.median(bench.milliseconds(job) for _ in range(bench.repeats(rounds))), "ms")


@contextlib.contextmanager
def _playground(bench: Bench) -> Iterator[http.client.HTTPConnection]:
    command = (*NEEDLE, "playground", "--weights", bench.weights, "--port", "0", "--no-browser")
    with subprocess.Popen(command, env=bench.python_environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout and re.search(r"http://([\d.]+:\d+)", server.stdout.readline())
            if not address:
                raise BenchmarkError("the playground did not start")
            with contextlib.closing(http.client.HTTPConnection(address[1])) as connection:
                yield connection
        finally:
            server.terminate()


def _post(connection: http.client.HTTPConnection, path: str, body: bytes) -> None:
    connection.request("POST", path, body, {"Content-Type": "application/json"})
    response = connection.getresponse()
    reply = json.load(response)
    if reply.get("error"):
        raise BenchmarkError(f"{path} gave {response.status}: {reply['error']}")


def _http(bench: Bench, tools: Tools, requests: Sequence[str], rounds: int) -> Figure:
    """A warm POST to /complete, on a connection that stays open."""
    wall, times = dataclasses.replace(bench, clock="wall"), []
    bodies = [json.dumps({"tools": tools, "query": request}).encode() for request in requests]
    with _playground(bench) as connection:
        for body in bodies * (1 + bench.repeats(rounds)):
            _post(connection, "/reset", b"{}")
            times.append(wall.milliseconds(functools.partial(_post, connection, "/complete", body)))
    return Figure(statistics.median(times[len(bodies) :]), "ms")


def _catalogue_row(bench: Bench, size: int) -> dict[str, Figure]:
    tools, requests = workloads.catalogue(size)
    index = bench.scratch / f"{size}.index"

    def first_answer() -> None:
        with bench.agent(tools, index=index) as agent:
            answer(agent, requests[0])

    cold = bench.milliseconds(first_answer)
    indexed = statistics.median(bench.milliseconds(first_answer) for _ in range(bench.repeats(3)))
    with bench.agent(tools, index=index) as agent:
        (warm,) = bench.interleave(5, answering(agent, requests))
    row = {"First answer": Figure(cold, "ms"), "With an index": Figure(indexed, "ms"), "Warm": Figure(warm, "ms")}
    if size <= MOST_TOOLS_WITHOUT_INDEX:
        row["`needle run`"] = _command(bench, tools, requests[0], 3 if size < MOST_TOOLS_WITHOUT_INDEX else 1)
        row["HTTP, warm"] = _http(bench, tools, requests[:7], 1)
    return row


def tools(bench: Bench) -> Table:
    return {f"{size:,}": _catalogue_row(bench, size) for size in CATALOGUE_SIZES if size <= bench.most_tools}


def enum(bench: Bench) -> Table:
    table: Table = {}
    for size in (10, 250):
        tools, requests = workloads.long_enum(size)
        with bench.agent(tools) as agent:
            (warm,) = bench.interleave(5, answering(agent, requests))
        table[str(size)] = {
            "Warm": Figure(warm, "ms"),
            "`needle run`": _command(bench, tools, requests[0], 3),
            "HTTP, warm": _http(bench, tools, requests, 2),
        }
    return table


def _text_row(bench: Bench, size: int) -> dict[str, Figure]:
    record, passage, fits = workloads.receipt(), workloads.text(size), size <= MOST_BYTES_IN_WINDOW
    extract = functools.partial(needle.extract, schema=record, weights=bench.weights)
    extract("encodes the schema")
    rounds = bench.repeats(9) if fits else 1
    elapsed = statistics.median(bench.milliseconds(lambda: extract(passage)) for _ in range(rounds))
    row = {"`extract`": Figure(elapsed, "ms"), "For each byte": Figure(1000 * elapsed / size, "µs")}
    if fits:
        with bench.agent([record]) as agent:
            row["`complete`"] = Figure(bench.interleave(9, answering(agent, [passage]))[0], "ms")
        row["`needle run`"] = _command(bench, [record], passage, 3)
        row["HTTP, warm"] = _http(bench, [record], [passage], 5)
    return row


def text(bench: Bench) -> Table:
    return {f"{size:,}": _text_row(bench, size) for size in TEXT_SIZES if size <= bench.most_bytes}


def _converse(bench: Bench, agent: Needle, count: int) -> list[float]:
    """The time of each request of one conversation."""
    times = []
    for step in itertools.islice(workloads.conversation(), count):
        if "query" in step:
            times.append(bench.milliseconds(functools.partial(agent.complete, step["query"])))
        else:
            agent.submit(step["submit"])
    return times


def _added_by_python(agent: Needle, request: str) -> float:
    start = time.perf_counter()
    core = answer(agent, request)["usage"]["latency_ms"]
    return 1000 * (time.perf_counter() - start) - core


def python(bench: Bench) -> Table:
    def interpreter(code: str) -> functools.partial[str]:
        return functools.partial(run, sys.executable, "-c", code, environment=bench.python_environment)

    bare, importing = bench.interleave(15, [interpreter("pass")], [interpreter("import needle")])

    record = {**workloads.receipt(), "name": "receipt"}  # So that `extract` has not kept it.
    extract = functools.partial(needle.extract, workloads.text(100), record, weights=bench.weights)
    first, (repeated,) = bench.milliseconds(extract), bench.interleave(30, [extract])

    turns = 50 * bench.repeats(20)
    with bench.agent(FIVE_TOOLS.tools, FIVE_TOOLS.system) as agent:
        added = [_added_by_python(agent, request) for request in REQUESTS * bench.repeats(5)]
        times = _converse(bench, agent, turns)
    tenth = len(times) // 10
    figures = {
        "`import needle`, over a bare interpreter": importing - bare,
        "What the binding adds to a request": statistics.median(added),
        "`extract`, the first time": first,
        "`extract`, again": repeated,
        f"A request in the first tenth of {turns:,} turns": statistics.mean(times[:tenth]),
        "A request in the last tenth": statistics.mean(times[-tenth:]),
    }
    return {label: {"Time": Figure(elapsed, "ms")} for label, elapsed in figures.items()}
