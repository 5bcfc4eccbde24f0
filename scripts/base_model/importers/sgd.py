"""Schema-Guided Dialogue: the turn that states an intent, and the turns that complete or change it.

Each service is offered in its own words and in the five rewordings of SGD-X.
"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from needle.train.align import find_words
from needle.train.examples import App, Argument, Call, Example, Tool

from . import schemas
from .archives import texts
from .cases import amendment
from .grouping import FEWEST_TOOLS, MOST_TOOLS
from .spans import key, trim

_MOST_A_SERVICE = 420
_EXAMPLES_A_VISIT = 24  # Of one service in one app.
_LONGEST_CHAIN = 3
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
# A request of one of these domains often suits another of the same family.
_FAMILIES = {
    "Media": "Movies",
    "Events": "Movies",
    "Travel": "Movies",
    "Music": "Movies",
    "Homes": "Hotels",
} | dict.fromkeys(("Flights", "RentalCars", "RideSharing"), "Buses")
_COMMITS = re.compile(r"\b(book|reserv|buy|purchas|order|schedul|appointment|play\b|ticket|rent\b|watch|listen)", re.I)
_SEARCHES = re.compile(r"\b(find|search|look)", re.IGNORECASE)
_NEEDS = {
    "Oneway": r"one.?way",
    "Roundtrip": r"round|return",
    "EventDates": r"date|when",
    "AvailableTime": r"free|avail",
}


def _slot_schema(slot: dict[str, Any]) -> dict[str, Any]:
    options = slot["possible_values"] if slot["is_categorical"] else []
    if set(options) == {"True", "False"}:
        return {"type": "boolean"}
    if options and all(option.isdigit() for option in options):
        return {"type": "integer"}
    return {"type": "string"} | ({"enum": options} if options else {})


class _Wording:
    """A service in one variant's words. The variants line up with the original by position."""

    def __init__(self, original: dict[str, Any], variant: dict[str, Any]) -> None:
        self.names = {
            own["name"]: other["name"]
            for part in ("slots", "intents")
            for own, other in zip(original[part], variant[part], strict=True)
        }
        slots = {slot["name"]: _slot_schema(slot) | {"description": slot["description"]} for slot in variant["slots"]}
        self.tools: list[Tool] = [
            schemas.tool(
                intent["name"],
                intent["description"],
                {name: slots[name] for name in (*intent["required_slots"], *intent["optional_slots"])},
                intent["required_slots"],
            )
            for intent in variant["intents"]
        ]

    def reword(self, example: Example) -> Example:
        (call,) = example.calls
        arguments = tuple(replace(a, path=(self.names[str(a.path[0])],)) for a in call.arguments)
        call = replace(call, tool=self.names[call.tool], arguments=arguments)
        return replace(example, calls=(call,), before=example.before and self.reword(example.before))


def _arguments(text: str, frame: dict[str, Any], service: dict[str, Any], intent: Any) -> list[Argument] | None:
    """What the turn says; None if some of it is not for the intent's tool or cannot be pointed at."""
    marked = {slot["slot"]: (slot["start"], slot["exclusive_end"]) for slot in frame["slots"]}
    arguments = []
    for action in (action for action in frame["actions"] if action["act"] == "INFORM"):
        name, value = action["slot"], action["values"][0]
        if value == "dontcare" or name not in (*intent["required_slots"], *intent["optional_slots"]):
            return None
        schema = _slot_schema(next(slot for slot in service["slots"] if slot["name"] == name))
        if schema["type"] == "boolean":
            arguments.append(Argument((name,), value == "True"))
        elif "enum" in schema:
            arguments.append(Argument((name,), value, next(iter(find_words(text, value)), None)))
        elif schema["type"] == "integer":
            said = [span for words in (value, *_NUMBERS[int(value) :][:1]) for span in find_words(text, words)]
            free = [span for span in said if not any(start <= span[0] < end for start, end in marked.values())]
            arguments.append(Argument((name,), int(value), free[0] if len(free) == 1 else None))
        elif name in marked and (span := trim(text, marked[name], "time" if _kind(name) == "time" else "text")):
            arguments.append(Argument((name,), text[slice(*span)], span))
        else:
            return None
    return arguments


def _kind(slot: str) -> str:
    if re.search("date|time", slot):
        return "time"
    return "place" if re.search("city|location|origin|destination|station", slot) else slot.partition("_")[0]


def _states(text: str, intent: dict[str, Any], service: dict[str, Any]) -> bool:
    """Whether the words tell this intent from its siblings. The simulator often searches when the user says "book"."""
    if any(part in intent["name"] and not re.search(words, text, re.IGNORECASE) for part, words in _NEEDS.items()):
        return False
    if len({other["is_transactional"] for other in service["intents"]}) == 1 or "Banks" in service["service_name"]:
        return True
    commits = bool(_COMMITS.search(text))
    return commits and not _SEARCHES.search(text) if intent["is_transactional"] else not commits


def _is_clear(text: str, arguments: list[Argument], before: Example, intent: dict[str, Any]) -> bool:
    """A bare "Fresno" is clear only to one who heard the question, if two places are still missing."""
    given = {argument.path[0] for argument in before.calls[0].arguments}
    missing = [_kind(name) for name in intent["required_slots"] if name not in given]
    contested = any(missing.count(_kind(str(argument.path[0]))) > 1 for argument in arguments)
    unmarked = any(isinstance(argument.value, bool) for argument in arguments)
    other_words = len(text.split()) - sum(len(text[slice(*a.span)].split()) for a in arguments if a.span)
    return other_words > 3 or not (contested or unmarked)


def _examples(dialogue: dict[str, Any], services: dict[str, Any]) -> Iterator[tuple[str, Example]]:
    chain: list[Example] = []
    met: list[str] = []
    for turn in (turn for turn in dialogue["turns"] if turn["speaker"] == "USER"):
        text, frame = turn["utterance"], turn["frames"][0]
        name, acts = frame["service"], {action["act"] for action in frame["actions"]}
        service = services[name]
        intent = next((i for i in service["intents"] if i["name"] == frame["state"]["active_intent"]), None)
        arguments = _arguments(text, frame, service, intent) if intent and len(turn["frames"]) == 1 else None
        if chain and (not intent or name != met[-1] or intent["name"] != chain[0].calls[0].tool):
            chain = []
        if intent and arguments is not None:
            if acts - {"INFORM"} == {"INFORM_INTENT"} and name not in met and _states(text, intent, service):
                chain = [Example(text, (Call(intent["name"], tuple(arguments), (0, len(text))),))]
                yield name, chain[-1]
            elif (
                0 < len(chain) < _LONGEST_CHAIN
                and acts - {"NEGATE", "REQUEST_ALTS"} == {"INFORM"}
                and _is_clear(text, arguments, chain[-1], intent)
            ):
                chain.append(amendment(chain[-1], text, arguments))
                yield name, chain[-1]
        met.append(name)


def _family(service: str) -> str:
    domain = service.partition("_")[0]
    return _FAMILIES.get(domain, domain)


def _sample(examples: list[Example], random: Random) -> list[Example]:
    """Half first turns, those with arguments before those without, and half follow-ups."""
    distinct = list({key(example.text): example for example in examples}.values())
    random.shuffle(distinct)
    first = sorted(
        (e for e in distinct if not e.before), key=lambda e: random.random() - bool(e.calls[0].arguments) / 2
    )
    chosen = first[: _MOST_A_SERVICE // 2] + [e for e in distinct if e.before][: _MOST_A_SERVICE // 2]
    return random.sample(chosen, len(chosen))


def load(corpora: Path) -> list[App]:
    files = dict(texts(corpora, "sgd", "*train/schema.json", "*dev/schema.json"))
    services: dict[str, Any] = {}
    wordings: dict[str, list[_Wording]] = defaultdict(list)
    for path in sorted(files):
        split = "/".join(path.split("/")[-2:])
        originals = json.loads(files[min((other for other in files if other.endswith(split)), key=len)])
        for original, variant in zip(originals, json.loads(files[path]), strict=True):
            services[original["service_name"]] = original
            wordings[original["service_name"]].append(_Wording(original, variant))

    found: dict[str, list[Example]] = defaultdict(list)
    for _, document in texts(corpora, "sgd", "*train/dialogues_*", "*dev/dialogues_*"):
        for dialogue in json.loads(document):
            for name, example in _examples(dialogue, services):
                found[name].append(example)

    random = Random(0)
    queues = {name: _sample(examples, random) for name, examples in sorted(found.items())}
    apps: list[App] = []
    while any(queues.values()):
        app, families = App(f"sgd_{len(apps)}", []), set()
        for name in sorted(queues, key=lambda name: -len(queues[name]) * random.uniform(0.5, 1)):
            wording = random.choice(wordings[name])
            names = [tool["name"] for tool in app.tools + wording.tools]
            fits = _family(name) not in families and len(set(names)) == len(names) <= MOST_TOOLS
            if fits and (queues[name] or len(app.tools) < FEWEST_TOOLS):
                families.add(_family(name))
                app.tools += wording.tools
                app.examples += [wording.reword(example) for example in queues[name][:_EXAMPLES_A_VISIT]]
                del queues[name][:_EXAMPLES_A_VISIT]
        apps.append(app)
    return apps
