"""Requests made from the Seal-Tools schemas that no request calls, with the sample values of their descriptions."""

from __future__ import annotations

import re
import string
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from random import Random
from typing import Any

from needle.train.examples import App, Argument, Call, Example, Tool

from .cases import Case
from .grouping import gather
from .sealtools import training_rows, training_tools

_REQUESTS_A_TOOL = 5
_SAMPLES = re.compile(r"\((?:e\.g\.|such as|for example)[,:]? ([^()]+)\)|\be\.g\.,? ([^()]+)$")
_SYNONYMS = (
    ("retrieve", "get", "fetch", "find", "look up", "show me", "give me", "pull up", "tell me"),
    ("calculate", "compute", "work out", "figure out"),
    ("create", "make", "set up"),
    ("analyze", "examine", "study"),
    ("update", "change", "modify"),
    ("check", "verify", "look into"),
    ("generate", "produce"),
    ("perform", "run", "carry out", "do"),
    ("estimate", "approximate"),
    ("delete", "remove"),
)
_OPENINGS = ("{}", "{}", "{}", "please {}", "can you {}", "I need you to {}", "could you {}", "I'd like you to {}")
# In a phrase, N is the parameter's name and V its value.
_FIRST = (" with N V", " for the N V", " using V as the N", " where the N is V", " with the N set to V", " for N V")
_FURTHER = ("N V", "the N V", "V as the N", "V for the N")
_APART = (". The N is V", ". Use V as the N", ". For the N, take V", "; N: V", ". The N should be V", ". V is the N")


def _samples(schema: Mapping[str, Any]) -> list[str]:
    match = _SAMPLES.search(schema.get("description", ""))
    listed = re.sub(r"(?<=\d),(?=\d{3})", "", match[1] or match[2]) if match else ""
    values = [re.sub(r"^(or|and) ", "", value).strip(" '\".") for value in listed.split(", ")]
    if schema["type"] != "string":
        return [value for value in values if re.fullmatch(r"-?\d+" + r"(\.\d+)?" * (schema["type"] == "number"), value)]
    return [value for value in values if value and not re.search(r"^etc|YY|HH|[\[\]{}'\"]| or | etc", value)]


def _draw(name: str, schema: Mapping[str, Any], seen: Mapping[str, list[str]], random: Random) -> str | None:
    """A sample, or else a value that a parameter of this name and type has in the real requests."""
    if values := _samples(schema):
        return random.choice(values)
    if schema["type"] == "string" and name.endswith("_id") and random.random() < 0.6:
        return "".join(random.choices(string.ascii_letters + string.digits, k=random.randint(6, 12)))
    values = seen.get(f"{name} {schema['type']}", [])
    return random.choice(values) if len(values) >= 3 and name not in ("name", "type", "data", "category") else None


def _task(tool: Tool, random: Random) -> str:
    verb, _, rest = tool["description"].partition(". ")[0].rstrip(".").partition(" ")
    verbs = next((group for group in _SYNONYMS if verb.lower().removesuffix("s") in group), (verb.lower(),))
    rest = re.sub(r" (?:based on|using|given) .*", "", rest) if random.random() < 0.7 else rest
    return random.choice(_OPENINGS).format(f"{random.choice(verbs)} {rest}")


def _request(tool: Tool, values: dict[str, str], random: Random) -> Example:
    """Values stand in the text as \\0name\\0 until it is whole."""
    text, schemas = _task(tool, random), tool["parameters"]["properties"]
    waiting = []
    for name in values:
        # "statistics for a specific country" becomes "statistics for Peru".
        noun = re.escape(re.sub(r"_(name|type|title)$", "", name).replace("_", " "))
        place = rf"\b(?:an?|the) (?:(?:specific|specified|given|particular) )?{noun}(?=$| (?:in|for|of|from|to|on)\b)"
        if schemas[name]["type"] == "string" and re.search(place, text) and random.random() < 0.8:
            text = re.sub(place, f"\0{name}\0", text, count=1)
        else:
            waiting.append(name)
    apart = random.random() < 0.3
    for count, name in enumerate(waiting):
        phrase = random.choice(_APART if apart else _FURTHER if count else _FIRST)
        if count and not apart:
            phrase = (" and " if name == waiting[-1] else ", ") + phrase
        elif not apart and len(schemas) <= 2 and _samples(schemas[name]) and not values[name][0].isdigit():
            phrase = random.choice((phrase, " for V"))
        said = {"N": re.sub(r"\bid\b", "ID", name.replace("_", " ")), "V": f"\0{name}\0"}
        text += "".join(said.get(character, character) for character in phrase)

    quote = random.choice(("", "", "", '"', "'"))
    whole, arguments = "", []
    for count, piece in enumerate((text[0].upper() + text[1:]).split("\0")):
        if count % 2:
            value, is_text = values[piece], schemas[piece]["type"] == "string"
            start = len(whole) + len(quote * is_text)
            arguments.append(Argument((piece,), value if is_text else float(value), (start, start + len(value))))
            piece = quote * is_text + value + quote * is_text
        whole += piece
    whole += random.choice((".", ".", ""))
    return Example(whole, (Call(tool["name"], tuple(arguments), (0, len(whole))),))


def _cases(tool: Tool, seen: Mapping[str, list[str]], random: Random) -> list[Case]:
    schemas, required = tool["parameters"]["properties"], tool["parameters"].get("required", ())
    cases = []
    for _ in range(_REQUESTS_A_TOOL):
        names = [name for name in schemas if name in required or random.random() < 0.55]
        names = random.sample(names, len(names)) if random.random() < 0.4 else names
        drawn = {name: _draw(name, schemas[name], seen, random) for name in names if schemas[name]["type"] != "boolean"}
        values = {name: value for name, value in drawn.items() if value}
        if values and len(set(values.values())) == len(values) and 2 * len(values) >= len(required):
            cases.append(Case(_request(tool, values, random), (tool,)))
    return cases


def load(corpora: Path) -> list[App]:
    tools, random = training_tools(corpora), Random(0)
    calls = [(row["query"], call) for row in training_rows(corpora) for call in row["calling"] if call["api"] in tools]
    seen: dict[str, list[str]] = defaultdict(list)
    for query, call in calls:
        for name, value in call["parameters"].items():
            kind = tools[call["api"]]["parameters"]["properties"].get(name, {}).get("type")
            readable = kind == "string" or re.fullmatch(r"\d+(\.\d{1,3})?", str(value))
            if readable and str(value) in query and 0 < len(str(value)) < 40:
                seen[f"{name} {kind}"].append(str(value))
    used = {call["api"] for _, call in calls}
    unused = [
        tool
        for name, tool in tools.items()
        if name not in used and any(map(_samples, tool["parameters"]["properties"].values()))
    ]
    return gather("sealtools_schemas", (case for tool in unused for case in _cases(tool, seen, random)))
