"""Seal-Tools: its dev and in-domain test requests. No tool that the out-of-domain test calls is taken."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from needle.train.examples import App, Tool

from .archives import records
from .cases import Case, case
from .grouping import gather
from .schemas import from_api


def _called(rows: list[Any]) -> set[str]:
    return {call["api"] for row in rows for call in row["calling"]}


def training_rows(corpora: Path) -> list[Any]:
    return records(corpora, "sealtools", "*/dev.jsonl", "*/test_in_domain.jsonl")


def training_tools(corpora: Path) -> dict[str, Tool]:
    """Without the tools that the out-of-domain test calls, or the others of a field that only that test calls."""
    apis = {api["api_name"]: api for api in records(corpora, "sealtools", "*/tool.jsonl")}
    held_out = _called(records(corpora, "sealtools", "*/test_out_domain.jsonl"))
    fields = {apis[name]["field"] for name in held_out} - {apis[n]["field"] for n in _called(training_rows(corpora))}
    return {name: from_api(api) for name, api in apis.items() if name not in held_out and api["field"] not in fields}


def _case(row: Any, tools: dict[str, Tool], allowed: dict[str, Tool]) -> Case | None:
    """The request, less the clauses that ask for tools which are held out."""
    calls = [(tools[call["api"]], call["parameters"]) for call in row["calling"]]
    text = row["query"].replace("\\'", "'")
    if _called([row]) <= allowed.keys():
        return case(text, calls)
    whole = case(text, calls, unfound_share=1)
    if not whole or not all(call.clause for call in whole.example.calls):
        return None
    kept = dict.fromkeys(call.clause for call in whole.example.calls if call.tool in allowed)
    clauses = [text[slice(*clause)] for clause in kept if clause]
    if not clauses or not all(re.fullmatch(r"[A-Z].*[.?!][\"']?", clause, re.DOTALL) for clause in clauses):
        return None
    text = re.sub(r"^(?:[\w']+ ){0,2}[\w']+, (\w)", lambda match: match[1].upper(), " ".join(clauses))
    return case(text, [(tool, arguments) for tool, arguments in calls if tool["name"] in allowed])


def load(corpora: Path) -> list[App]:
    tools = {api["api_name"]: from_api(api) for api in records(corpora, "sealtools", "*/tool.jsonl")}
    allowed = training_tools(corpora)
    return gather("sealtools", (_case(row, tools, allowed) for row in training_rows(corpora)))
