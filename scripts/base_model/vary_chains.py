"""Turns a parameter that takes a name into one that takes an id, which a new look-up tool supplies."""

from __future__ import annotations

import re
from dataclasses import replace
from random import Random

from needle.train import edits
from needle.train.examples import App, Argument, Call, Example, Tool

from .corpus_expand import choose

PEOPLE = re.compile(r"(?i)to|recipient|contact|person|who|friend|payee|assignee")
THINGS = re.compile(
    r"(?i)(playlist|song|track|album|product|item|project|customer|client|restaurant|hotel|station|stop|device|recipe|"
    r"book|movie|film|channel|team|player|patient|employee|user|store|venue|course|document|folder|podcast|game)"
    r"(?:_?(?:name|title))?"
)


def _look_up(noun: str, random: Random) -> Tool:
    name = choose(f"<search|find|lookup|look_up|resolve>_{noun}", {}, random)
    text = f"<<Find|Look up|Search for> a {noun}<| by name><.|. Returns the {noun}_id.| and return its id.>|>"
    key = random.choice(("name", "name", "query"))
    parameters = {"type": "object", "properties": {key: {"type": "string"}}, "required": [key]}
    return {"name": name, "description": choose(text, {}, random), "parameters": parameters}


def _by_id(tool: Tool, name: str, noun: str, look_up: str, random: Random) -> Tool:
    text = choose(f"<|<The id|ID|Identifier> <of the {noun}|from {look_up}|returned by {look_up}>>", {}, random)
    schema = {"type": random.choice(("string", "string", "integer")), "description": text}
    properties = {key: value for key, value in tool["parameters"]["properties"].items() if key != name}
    required = [f"{noun}_id" if key == name else key for key in tool["parameters"]["required"]]
    parameters = {"type": "object", "properties": {f"{noun}_id": schema, **properties}, "required": required}
    return {**tool, "parameters": parameters}


def _chained(example: Example, tool: str, name: str, look_up: Tool) -> Example | None:
    """None where the example cannot be told as a chain."""
    if example.before:
        return None
    calls = []
    for call in example.calls:
        named = [argument for argument in call.arguments if call.tool == tool and argument.path == (name,)]
        if named and (call.negated or not edits.is_copied(example, named[0])):
            return None
        for argument in named:
            path = tuple(look_up["parameters"]["required"])
            calls.append(Call(look_up["name"], (Argument(path, argument.value, argument.span),), argument.span))
        others = tuple(argument for argument in call.arguments if argument not in named)
        calls.append(replace(call, arguments=others, clause=call.clause or (0, len(example.text))))
    return replace(example, calls=tuple(calls))


def add_chain(app: App, values: edits.Values, random: Random) -> App:
    """The app as it is, if no parameter suits."""
    tools = {tool["name"]: tool for tool in app.tools}
    suited = [
        (tool, name, "contact" if PEOPLE.fullmatch(name) else thing[1].lower())
        for tool, name in values
        if ((thing := THINGS.fullmatch(name) or PEOPLE.fullmatch(name)) is not None)
        and name in tools[tool]["parameters"].get("required", ())
        and tools[tool]["parameters"]["properties"][name]["type"] == "string"
    ]
    if not suited:
        return app
    tool, name, noun = random.choice(suited)
    if any(re.search(r"(?i)search|find|look|get", other) and noun in str(tools[other]).lower() for other in tools):
        return app
    look_up = _look_up(noun, random)
    tools[tool] = _by_id(tools[tool], name, noun, look_up["name"], random)

    words = random.choice(values[tool, name])
    asked = Example(
        words, (Call(look_up["name"], (Argument((*look_up["parameters"]["required"],), words, (0, len(words))),)),)
    )
    asked = edits.wrap(asked, choose(f"<find|look up|search for> <the {noun} |the {noun} called |>_", {}, random))
    examples = [chained for example in app.examples if (chained := _chained(example, tool, name, look_up))]
    chains = [example for example in examples if any(call.tool == look_up["name"] for call in example.calls)]
    others = [example for example in examples if example not in chains]
    return App(app.name, [*tools.values(), look_up], [*chains, *random.sample(others, min(len(others), 10)), asked])
