"""The small function-calling corpora: each needs only its requests, tools and calls picked out."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from needle.train.examples import App, Tool

from . import schemas
from .archives import parse, records, texts
from .cases import Case, case
from .grouping import gather


def _case(text: str, tools: list[Tool], calls: list[tuple[str, Any]]) -> Case | None:
    named = {tool["name"]: tool for tool in tools}
    if not all(name in named and isinstance(arguments, dict) for name, arguments in calls):
        return None
    return case(text.strip(), [(named[name], arguments) for name, arguments in calls])


def nestools(corpora: Path) -> list[App]:
    cases = (
        _case(
            row["task"],
            [schemas.from_api(api) for api in row["api"]],
            [(call["api_name"], call["parameters"]) for call in row["call"]],
        )
        for row in records(corpora, "nestools", "*.jsonl")
    )
    return gather("nestools", cases)


def _toolrl(row: dict[str, str]) -> Case | None:
    said = re.fullmatch(r"\*\*Dialogue Records History\*\*\s*<user>([^<]*)</user>\s*", row["input"])
    made = re.search(r"<tool_call>(.*)</tool_call>", row["output"].rpartition("</think>")[2], re.DOTALL)
    listed = re.findall(r"\d+\. Name: (.*)\nDescription: (.*)\nParameters: (.*)", row["instruction"])
    if not said or not made:
        return None
    # The defaults here are sample values, often of another parameter.
    tools = [
        schemas.tool(name, text, {key: {**field, "default": None} for key, field in json.loads(fields).items()})
        for name, text, fields in listed
    ]
    names = [name for tool in tools for name in (tool["name"], *tool["parameters"]["properties"])]
    if any(
        re.search(r"^\d|\d[A-Za-z]+\d|[a-z][A-Z]{2,}[a-z]|[A-Z]\.|\.[A-Z\d_]|[A-Z][a-z]?[A-Z][a-z]?[A-Z][a-z]", n)
        for n in names
    ):
        return None  # The names are masked with random characters.
    calls = [json.loads(line) for line in made[1].strip().split("\n")]
    return _case(said[1], tools, [(call["name"], call["parameters"]) for call in calls])


def toolrl(corpora: Path) -> list[App]:
    return gather("toolrl", map(_toolrl, records(corpora, "toolrl", "*/rlla_sft.json")))


def acebench(corpora: Path) -> list[App]:
    rows = records(corpora, "acebench", "*/data_normal_*.json")
    truths = {row["id"]: row["ground_truth"] for row in rows if "ground_truth" in row}
    cases = (
        _case(
            row["question"].removeprefix("user:"),
            [schemas.from_function(function) for function in row["function"]],
            [(re.sub(r"_\d$", "", name), arguments) for name, arguments in truths[row["id"]].items()],
        )
        for row in rows
        if "question" in row and "system:" not in row["question"] and isinstance(truths.get(row["id"]), dict)
    )
    return gather("acebench", cases)


def _callnavi(corpora: Path) -> Iterator[Case | None]:
    files = {name: parse(text) for name, text in texts(corpora, "callnavi", "*.json")}
    for name in (name for name in files if "/Questions/" in name):
        tools = [schemas.from_function(function) for function in files[name.replace("Questions", "APISchema")]]
        for row in files[name]:
            names, arguments = row["ground_truth"]["API"], row["ground_truth"]["parameters"]
            # A hard question's chain holds look-ups that its words never ask for.
            if len(names) == len(arguments) and row["difficulty"] != "hard" and "$$$" not in str(arguments):
                yield _case(row["question"][0]["content"], tools, list(zip(names, arguments, strict=True)))


def callnavi(corpora: Path) -> list[App]:
    return gather("callnavi", _callnavi(corpora), too_alike=0.35)


def _glaive(row: dict[str, Any]) -> Case | None:
    said, *replies = row["conversations"]
    if not replies or replies[0]["from"] != "function_call":
        return None
    call = json.loads(replies[0]["value"])
    tools = [schemas.from_function(function) for function in json.loads(row["tools"])]
    return _case(said["value"], tools, [(call["name"], call["arguments"])])


def glaive(corpora: Path) -> list[App]:
    return gather("glaive", map(_glaive, records(corpora, "glaive_demo", "*_demo.json")), too_alike=0.3)
