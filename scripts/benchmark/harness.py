"""What every part works with: the settings, the native builds and the clock."""

import functools
import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from needle import Needle, Response
from needle.tools import Tools

ROOT = Path(__file__).resolve().parents[2]

Job = Callable[[], object]


class BenchmarkError(Exception):
    """A part cannot be measured here."""


def cpu_seconds() -> float:
    """Of this process and of the children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


CLOCKS = {"wall": time.perf_counter, "cpu": cpu_seconds}


@dataclass(frozen=True)
class Bench:
    work: Path  # Keeps builds and results between runs.
    scratch: Path  # Empty at the start of a run.
    weights: Path
    clock: str
    scale: float
    most_tools: int
    most_bytes: int
    llama_source: Path | None
    llama_build: Path | None

    def repeats(self, count: int) -> int:
        return max(1, round(count * self.scale))

    def milliseconds(self, job: Job) -> float:
        clock = CLOCKS[self.clock]
        start = clock()
        job()
        return 1000 * (clock() - start)

    def interleave(self, rounds: int, *sides: Sequence[Job]) -> list[float]:
        """The median milliseconds of each side's jobs, after a round that is not counted.

        The sides alternate, so that a change in the machine's speed falls on all. They do so a round at a time, since
        one job at a time would have each side evict the other's weights from the processor's cache.
        """
        samples: list[list[float]] = [[] for _ in sides]
        for _ in range(1 + self.repeats(rounds)):
            for jobs, times in zip(sides, samples, strict=True):
                times += map(self.milliseconds, jobs)
        return [statistics.median(times[len(jobs) :]) for jobs, times in zip(sides, samples, strict=True)]

    def agent(self, tools: Tools, system: str | None = None, index: Path | None = None, threads: int = 1) -> Needle:
        return Needle(tools, system, self.weights, index, threads=threads, generator=False)

    def native(self, target: str) -> Path:
        """Builds a target of this folder's CMakeLists.txt for this machine, and returns the build folder."""
        return cmake(Path(__file__).parent, self.work / "host", target)

    @functools.cached_property
    def python_environment(self) -> dict[str, str]:
        """For a child interpreter, which may keep bytecode as an installed package does."""
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        return environment | {"PYTHONPYCACHEPREFIX": str(self.work / "bytecode")}


def answer(agent: Needle, request: str) -> Response:
    """A turn from a fresh start. One that failed would be timed as a fast one, so it ends the part."""
    agent.reset()
    response = agent.complete(request)
    if not response["success"]:
        raise BenchmarkError(f"{response['error_code']}: {response['error']}")
    return response


def answering(agent: Needle, requests: Sequence[str]) -> list[Job]:
    return [functools.partial(answer, agent, request) for request in requests]


def program(name: str) -> str:
    path = shutil.which(name, path=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]))
    if not path:
        raise BenchmarkError(f"{name} is not installed")
    return path


def run(*command: str | Path, feed: str = "", environment: Mapping[str, str] | None = None) -> str:
    done = subprocess.run(command, input=feed, env=environment, cwd=ROOT, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise BenchmarkError(f"{Path(command[0]).name} failed:\n{(done.stdout + done.stderr)[-2000:]}")
    return done.stdout


def cmake(source: Path, folder: Path, target: str, **variables: str) -> Path:
    variables |= {"CMAKE_BUILD_TYPE": "Release", "CMAKE_MAKE_PROGRAM": program("ninja")}
    definitions = [f"-D{name}={value}" for name, value in variables.items()]
    run(program("cmake"), "-G", "Ninja", "-S", source, "-B", folder, *definitions)
    run(program("cmake"), "--build", folder, "--target", target)
    return folder
