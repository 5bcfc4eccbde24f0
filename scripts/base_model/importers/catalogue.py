"""Tools for the corpora that label intents and slots. Each file of `catalogues/` words a corpus's tools several ways.

[group]                                   Siblings, which are usually offered together.
LABEL ~ OTHER: name | name: Text. | Text. An intent, and those too like it to be offered or refused beside it.
  SLOT* kind: name | name: text | text    A slot; `*` if required. Kinds: name, time, text, int, enum(a/words, b).
  SLOT ?kind: name: text                  A slot that is labelled only sometimes: its absence teaches nothing.
  - SLOT SLOT                             Slots that are no arguments. Any other slot drops the utterance.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

from needle.train.examples import App, Argument, Call, Example, Span, Tool

from .grouping import FEWEST_TOOLS, MOST_TOOLS
from .spans import key, trim

_REQUESTS_A_TOOL = 10
_REFUSALS_AN_APP = 5


@dataclass(frozen=True)
class Utterance:
    text: str
    label: str
    slots: tuple[tuple[str, Span], ...] = ()


@dataclass
class _Slot:
    kind: str
    required: bool
    sparse: bool
    names: list[str]
    descriptions: list[str]
    options: dict[str, str]  # By the words that say them.


@dataclass
class _Intent:
    group: str
    alike: set[str]
    names: list[str]
    descriptions: list[str]
    slots: dict[str, _Slot] = field(default_factory=dict)
    ignored: set[str] = field(default_factory=set)


def _read(source: str) -> dict[str, _Intent]:
    intents: dict[str, _Intent] = {}
    group = label = ""
    for line in (Path(__file__).parent / "catalogues" / f"{source}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            group = line.strip("[]")
        elif line.startswith("  - "):
            intents[label].ignored.update(line.split()[1:])
        elif line:
            head, *lists = line.strip().split(": ", 2)
            names, descriptions = (text.split(" | ") for text in lists)
            if line.startswith(" "):
                slot, kind = head.split(" ", 1)
                listed = [option.split("/") for option in re.findall(r"(?:\(|, )([^,)]+)", kind)]
                options = {words.lower(): option[0] for option in listed for words in option}
                intents[label].slots[slot.rstrip("*")] = _Slot(
                    kind.lstrip("?").partition("(")[0], "*" in slot, "?" in kind, names, descriptions, options
                )
            else:
                label, *alike = head.replace("~", "").split()
                intents[label] = _Intent(group, set(alike), names, descriptions)
    for label, intent in intents.items():
        for other in list(intent.alike):
            intents[other].alike.add(label)
    return intents


def _values(utterance: Utterance, intent: _Intent) -> dict[str, tuple[Any, Span]] | None:
    """Each slot's value and words; None if the tool cannot hold what the utterance says."""
    values: dict[str, tuple[Any, Span]] = {}
    for name, whole in utterance.slots:
        if name in intent.ignored:
            continue
        if name in values or not (slot := intent.slots.get(name)):
            return None
        if span := trim(utterance.text, whole, slot.kind if slot.kind in ("name", "time") else "text"):
            words = utterance.text[slice(*span)]
            if slot.kind == "enum" and words.lower() not in slot.options:
                return None
            values[name] = (None if slot.kind == "int" else slot.options.get(words.lower(), words), span)
    return values


def _word(intent: _Intent, camel: bool, random: Random) -> tuple[Tool, dict[str, str]]:
    """One wording of the tool, with the parameter that each slot became. Now and then a slot is not offered."""

    def spell(names: list[str]) -> str:
        name = random.choice(names)
        return re.sub(r"_(.)", lambda match: match[1].upper(), name) if camel else name

    slots = [item for item in intent.slots.items() if item[1].required or random.random() < 0.93]
    slots.sort(key=lambda item: random.random() - item[1].required)
    parameters = {name: spell(slot.names) for name, slot in slots}
    properties: dict[str, Any] = {}
    for name, slot in slots:
        schema = properties[parameters[name]] = {"type": "integer" if slot.kind == "int" else "string"}
        if random.random() < 0.8:
            schema["description"] = random.choice(slot.descriptions)
        if slot.options:
            properties[parameters[name]] |= {"enum": list(dict.fromkeys(slot.options.values()))}
    required = [parameters[name] for name, slot in slots if slot.required]
    whole = {"type": "object", "properties": properties} | ({"required": required} if required else {})
    tool = {"name": spell(intent.names), "description": random.choice(intent.descriptions), "parameters": whole}
    return tool, parameters


def _example(utterance: Utterance, intent: _Intent, tool: Tool, parameters: dict[str, str], labelled: bool) -> Example:
    values = _values(utterance, intent) or {}
    arguments = [
        Argument((parameter,), *values.get(slot, ()))
        for slot, parameter in parameters.items()
        if labelled and (slot in values or intent.slots[slot].sparse)
    ]
    call = Call(tool["name"], tuple(arguments), (0, len(utterance.text)), labelled=labelled)
    return Example(utterance.text, (call,))


def _choose(intents: dict[str, _Intent], queues: dict[str, list[Utterance]], random: Random) -> list[str]:
    """The intents of one app: mostly siblings, and mostly those with many utterances left."""
    chosen: list[str] = []
    for _ in range(random.randint(FEWEST_TOOLS, MOST_TOOLS)):
        free = [label for label in queues if label not in chosen and not intents[label].alike.intersection(chosen)]
        if not free or (len(chosen) >= FEWEST_TOOLS and not any(queues[label] for label in free)):
            break
        groups = {intents[label].group for label in chosen[:1]}
        weights = [(len(queues[label]) + 1e-6) * (20 if intents[label].group in groups else 1) for label in free]
        chosen += random.choices(free, weights)
    return chosen


def deal(
    source: str, utterances: Iterable[Utterance], *, most: int, labelled: bool = True, outside: Iterable[str] = ()
) -> list[App]:
    """Deals up to `most` distinct utterances of each intent into apps, which also refuse some for absent tools.

    `outside` are requests that no intent serves.
    """
    intents, random = _read(source), Random(0)
    readings: dict[str, list[Utterance]] = defaultdict(list)
    for utterance in utterances:
        readings[key(utterance.text)].append(utterance)
    pools: dict[str, list[Utterance]] = defaultdict(list)
    for first, *others in readings.values():
        agreed = all(other.label == first.label for other in others)
        if agreed and first.label in intents and _values(first, intents[first.label]) is not None:
            pools[first.label].append(first)
    queues = {label: random.sample(pool, min(len(pool), most)) for label, pool in pools.items()}
    strays = list(outside)
    random.shuffle(strays)

    apps: list[App] = []
    while any(queues.values()):
        chosen, camel = _choose(intents, queues, random), random.random() < 0.3
        app = App(f"{source}_{len(apps)}", [])
        for label in chosen:
            tool, parameters = _word(intents[label], camel, random)
            taken, queues[label] = queues[label][:_REQUESTS_A_TOOL], queues[label][_REQUESTS_A_TOOL:]
            app.tools.append(tool)
            app.examples += [_example(u, intents[label], tool, parameters, labelled) for u in taken]
        absent = [label for label in pools if label not in chosen and not intents[label].alike.intersection(chosen)]
        weights = [20 if intents[label].group == intents[chosen[0]].group else 1 for label in absent]
        for label in random.choices(absent, weights, k=_REFUSALS_AN_APP) if absent else ():
            app.examples.append(Example(random.choice(pools[label]).text))
        app.examples += [Example(strays.pop()) for _ in range(min(2, len(strays)))]
        apps.append(app)
    return apps
