"""HammerBench: phone-app requests and their follow-ups, where the translated text still gives the values."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from needle.train.examples import App, Argument, Example, Tool

from .archives import records
from .cases import Case, amendment, case
from .grouping import gather
from .schemas import from_function

_LONGEST_CHAIN = 3
# The translation turns "my" into "your", and leaves bare headings such as "Product Search".
_READS_BADLY = re.compile(r"\b[Yy]our\b|[^\x00-\x7f’“”]|EK|^\W*(\w+\W*){0,4}$")
_TIME = r"\d|today|tonight|tomorrow|yesterday|morning|afternoon|evening|noon|next|last|this|\w+day"
_TIME_GOES_ON = re.compile(rf",? (?:at |on |from |to |in the )?(?:{_TIME}|[ap]m\b)", re.IGNORECASE)
_TIME_CAME_BEFORE = re.compile(rf"(?:{_TIME}|[ap]m|o'clock),? (?:at |on |in the )?$", re.IGNORECASE)


def _whole(text: str, argument: Argument) -> Argument:
    """The labels often take only half of "March 15 at 2pm". Such a span is not taught."""
    if argument.span and re.search("time|date", str(argument.path[0])):
        start, end = argument.span
        if _TIME_GOES_ON.match(text, end) or _TIME_CAME_BEFORE.search(text[:start]):
            return Argument(argument.path)
    return argument


def _turn(text: str, tool: Tool, arguments: dict[str, Any], unfound_share: float) -> Example | None:
    found = None if _READS_BADLY.search(text) else case(text, [(tool, arguments)], unfound_share=unfound_share)
    if not found:
        return None
    (call,) = found.example.calls
    return Example(text, (replace(call, arguments=tuple(_whole(text, a) for a in call.arguments)),))


def _dialogue(turns: list[tuple[str, Any]], tools: dict[str, Tool]) -> Iterator[Case]:
    (text, call), *later = turns
    if not (tool := tools.get(call["name"])) or not (first := _turn(text, tool, call["arguments"], 0.34)):
        return
    chain, known = [first], call["arguments"]
    for text, call in later:
        new = {name: value for name, value in call["arguments"].items() if value and value != known.get(name)}
        known = call["arguments"]
        if new and len(chain) < _LONGEST_CHAIN and (turn := _turn(text, tool, new, 0)):
            arguments = turn.calls[0].arguments
            # With the question unheard, a turn must say more than its value to show which parameter it fills.
            if all(a.span for a in arguments) and len(text) > 12 + sum(len(str(a.value)) for a in arguments):
                chain.append(amendment(chain[-1], text, arguments))
    yield from (Case(example, (tool,)) for example in chain)


def _turns(messages: list[Any]) -> list[tuple[str, Any]]:
    pairs = itertools.pairwise(messages)
    return [(said["content"], call["content"]) for said, call in pairs if call["role"] == "function call"]


def load(corpora: Path) -> list[App]:
    rows = records(corpora, "hammerbench", "*data/en/*.json")
    tools = {
        tool["name"]: from_function(tool) | {"name": tool["name"].rpartition(".")[2]}
        for row in rows
        for tool in (*row.get("multiple_tools", ()), *row.get("single_tool", ()))
    }
    dialogues = [
        [(turn["input"].rpartition("user:")[2], turn["label"]) for turn in log["FC_res"]]
        for log in records(corpora, "hammerbench", "*/MT_res.json")
    ]
    for row in rows:
        turns = _turns(row["messages"])
        if turns and len({call["name"] for _, call in turns}) == 1:
            dialogues.append([(text.rpartition("\nquery:")[2].strip(), call) for text, call in turns])
    # The files retell the same dialogues: one telling of each turn is enough.
    cases = {(c.example.text, c.tools[0]["name"]): c for turns in dialogues for c in _dialogue(turns, tools)}
    return gather("hammerbench", cases.values(), too_alike=0.35)
