"""The tools, requests and text that are measured."""

import functools
import itertools
import zoneinfo
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from needle import suites
from needle.suites import Suite
from scripts.base_model import corpus_files, heldout_suites

Tools = list[dict[str, Any]]

FIVE_TOOLS = suites.load(Path(__file__).with_name("five_tools.yaml"))
REQUESTS = [case.query for case in FIVE_TOOLS.cases]

_CORPUS = heldout_suites.HELDOUT.with_name("corpus")
_PASSAGE = "passage_"  # Starts the name of an app whose one tool is a record to extract.

_heldout = functools.cache(heldout_suites.load)


def heldout_apps() -> list[Suite]:
    return [suite for suite in _heldout() if not suite.name.startswith(_PASSAGE)]


@functools.cache
def heldout_tools() -> list[tuple[str, dict[str, Any]]]:
    """Each with its app's name, in a shuffled order that is the same on every run."""
    tools = [(app.name, tool) for app in _heldout() for tool in app.tools]
    return Random(0).sample(tools, len(tools))


@functools.cache
def corpus_tools() -> Tools:
    """The training corpus's tools, one for each name, in a shuffled order that is the same on every run."""
    apps = (app for path in sorted(_CORPUS.glob("*.apps")) for app in corpus_files.read(path, []))
    tools = [*{n: tool for app in apps if not app.name.startswith(_PASSAGE) for n, tool in app.tools.items()}.values()]
    Random(0).shuffle(tools)
    return tools


def catalogue(size: int) -> tuple[Tools, list[str]]:
    """The tools of held-out apps and then of the corpus, with requests for the first five. A larger one only adds."""
    first, *others = heldout_apps()
    by_name: dict[str, dict[str, Any]] = {}
    for tool in itertools.chain(first.tools, *(app.tools for app in others), corpus_tools()):
        by_name.setdefault(tool["name"], tool)
    tools = [*by_name.values()][:size]
    names = {tool["name"] for tool in tools[:5]}
    return tools, [case.query for case in first.cases if case.kind == "single" and case.calls[0]["name"] in names]


def long_enum(size: int) -> tuple[Tools, list[str]]:
    """A tool that takes one of `size` time zones, with requests for the first ten."""
    places = ("Africa/", "America/", "Asia/", "Europe/")
    zones = sorted(zone for zone in zoneinfo.available_timezones() if zone.startswith(places))
    zones = Random(0).sample(zones, len(zones))[:size]
    parameters = {"type": "object", "properties": {"zone": {"enum": zones}}, "required": ["zone"]}
    tool = {"name": "set_time_zone", "description": "Set the clock to a time zone.", "parameters": parameters}
    cities = (zone.rpartition("/")[2].replace("_", " ") for zone in zones[:10])
    return [tool], [f"we have just landed, so put the clock on {city} time" for city in cities]


def receipt() -> dict[str, Any]:
    """A held-out schema to extract: four fields, and a list of objects."""
    return next(suite for suite in _heldout() if suite.name == "passage_pharmacy_receipt").tools[0]


def text(size: int) -> str:
    """`size` bytes of held-out passages, starting with receipts."""
    written = "\n\n".join(case.query for suite in _heldout() for case in suite.cases if case.kind == "passage")
    data = written.encode("ascii", "ignore")
    return (data * (1 + size // len(data)))[:size].decode()


def conversation() -> Iterator[dict[str, Any]]:
    """Endless turns for the five tools, as steps of `needle-run --script`: requests, corrections and results."""
    for number in itertools.cycle(range(2, 90)):
        yield {"query": f"set a timer for {number} minutes"}
        yield {"query": f"make that {number + 5}"}
        yield {"submit": {"started": number}}
        yield {"query": f"dim the hall to {number}"}
        yield {"submit": {"percent": number}}
