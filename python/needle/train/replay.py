"""A sample of the base model's corpus. Fine-tuning goes over it again, so that the model keeps what it knew."""

from __future__ import annotations

import gzip
import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .examples import App, Argument, Call, Example

PATH = Path(__file__).with_name("replay.jsonl.gz")


def write(apps: Iterable[App]) -> None:
    lines = "".join(json.dumps(asdict(app), separators=(",", ":")) + "\n" for app in apps)
    PATH.write_bytes(gzip.compress(lines.encode(), mtime=0))


def read() -> list[App]:
    apps = map(json.loads, gzip.decompress(PATH.read_bytes()).splitlines())
    return [App(app["name"], app["tools"], [_example(example) for example in app["examples"]]) for app in apps]


def _with_tuples(fields: dict[str, Any], *names: str) -> dict[str, Any]:
    return {**fields, **{name: tuple(fields[name]) for name in names if fields[name] is not None}}


def _call(fields: dict[str, Any]) -> Call:
    arguments = [Argument(**_with_tuples(argument, "path", "span")) for argument in fields["arguments"]]
    return Call(**_with_tuples({**fields, "arguments": arguments}, "arguments", "clause"))


def _example(fields: dict[str, Any]) -> Example:
    before = fields["before"] and _example(fields["before"])
    return Example(**{**fields, "calls": tuple(map(_call, fields["calls"])), "before": before})
