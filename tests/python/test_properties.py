"""What holds for any tools and any text. Cases are seeded, and read by the base model and by a random one."""

import json
import os
import subprocess
import sys
from collections import Counter
from random import Random

import jsonschema
import pytest

from needle import Needle, modelfile

SYSTEM = "date: 2027-03-09 Tue 14:30; locale: en-US; location: Café garage"
FIELDS = {
    "type": str,
    "success": bool,
    "error": str | None,
    "error_code": str | None,
    "function_calls": list,
    "reasoning": str,
    "confidence": float,
    "prefill_tps": float,
    "decode_tps": float,
    "peak_ram_mb": float,
}
MEASURED = {"prefill_tps", "decode_tps", "peak_ram_mb", "usage"}

VERBS = ["set", "find", "send", "book", "play", "order", "cancel"]
NOUNS = ["timer", "contact", "message", "table", "song", "pizza", "light"]
NAMES = ["name", "count", "contact_id", "when", "minutes", "body", "größe", 'a "b"', "a.b", "amount", "tags"]
PHRASES = [
    *["5", "twenty-one", "-3.5", "1,250", "2k", "1/0", "9" * 25, "1e400", "an hour and a half", "$4.50", "50%"],
    *["tomorrow", "at 7:30 pm", "30 February", "on Friday", "Ana", "Zoë 🦊", "ana@example.org", "AB12", "red", "green"],
    *[
        '"see you\\soon"',
        "and",
        "then",
        "don't",
        "make that",
        ",",
        "\n",
        "\0",
        "[SEP]",
        "한국어",
        "e\u0301\u200d",
        "{",
        "\t",
    ],
]
SCALARS = [
    {"type": "string"},
    {"type": "string", "minLength": 2, "maxLength": 6},
    {"type": "string", "pattern": "^[A-Z]+[0-9]*$"},
    {"type": ["string", "null"]},
    *({"type": "string", "format": name} for name in ("date", "time", "date-time", "duration", "email")),
    {"type": "integer"},
    {"type": "integer", "minimum": 0, "exclusiveMaximum": 21, "multipleOf": 5},
    {"type": "number", "minimum": -4, "maximum": 2000},
    {"type": "boolean"},
    {"enum": ["red", "green", 5, None]},
    {"enum": [f"shade {number}" for number in range(40)]},
    {"const": "fixed"},
    {"anyOf": [{"type": "number"}, {"type": "string", "maxLength": 3}]},
    {"oneOf": [{"type": "integer"}, {"type": "number", "minimum": 10}]},
]


def random_object(random, depth=0):
    properties = {name: random_schema(random, depth + 1) for name in random.sample(NAMES, random.randint(depth > 0, 3))}
    required = [name for name in properties if random.random() < 0.4]
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def random_schema(random, depth):
    draw = random.random() if depth < 3 else 1
    if draw < 0.12:
        return random_object(random, depth)
    if draw < 0.3:
        items = random_object(random, depth) if draw < 0.2 else random.choice(SCALARS)
        return {"type": "array", "items": items} | random.choice([{}, {}, {"maxItems": 2}, {"uniqueItems": True}])
    return SCALARS[0] if draw < 0.5 else random.choice(SCALARS)


def random_tools(random, count):
    pairs = random.sample([(verb, noun) for verb in VERBS for noun in NOUNS], count)
    return [
        {"name": f"{verb}_{noun}", "description": f"{verb} a {noun}", "parameters": random_object(random)}
        for verb, noun in pairs
    ]


def random_request(random, tools):
    tool = random.choice(tools)
    words = [tool["description"]]
    for name in [*tool["parameters"]["properties"], *[""] * random.randint(0, 2)]:
        words += [name, random.choice(PHRASES)]
    return " ".join(words)


def random_case(seed):
    random = Random(seed)
    tools = random_tools(random, random.randint(1, 4))
    return tools, [random_request(random, tools) for _ in range(3)]


def decisions(response):
    return {key: value for key, value in response.items() if key not in MEASURED}


def converse(tools, requests, **options):
    with Needle(tools, SYSTEM, **options) as agent:
        return [decisions(agent.complete(request)) for request in requests]


def leaves(schema, value):
    if isinstance(value, dict):
        for name, member in value.items():
            yield from leaves(schema["properties"][name], member)
    elif isinstance(value, list):
        for item in value:
            yield from leaves(schema["items"], item)
    elif value is not None:
        yield schema, value


def check(response, tools, sources, seen):
    for field, kind in FIELDS.items():
        assert isinstance(response[field], kind), field
    assert response["success"] and response["error"] is None and response["error_code"] is None
    assert response["reasoning"] and 0 <= response["confidence"] <= 1
    assert (response["type"] == "call") == bool(response["function_calls"])
    schemas = {tool["name"]: tool["parameters"] for tool in tools}
    for call, evidence in zip(response["function_calls"], response["evidence"], strict=True):
        assert list(call) == ["name", "arguments"]
        formats = jsonschema.FormatChecker(["date", "email"])
        jsonschema.Draft202012Validator(schemas[call["name"]], format_checker=formats).validate(call["arguments"])
        seen["calls"] += 1
        for schema, value in leaves(schemas[call["name"]], call["arguments"]):
            assert schema.get("type") != "integer" or type(value) is int
            if isinstance(value, str) and not schema.keys() & {"enum", "const", "format"}:
                assert any(value in source for source in sources)
                seen["strings"] += 1
        for item in evidence.values():
            assert (
                item["source"] != "request"
                or sources[-1].encode()[item["start"] : item["end"]].decode() == item["text"]
            )


@pytest.fixture(params=["tiny", "base"])
def reader(request):
    """Weights, and as many seeds as they can read quickly."""
    return (request.getfixturevalue("tiny_model"), 100) if request.param == "tiny" else (None, 25)


def test_calls_are_valid_and_grounded(reader):
    weights, seeds = reader
    seen = Counter()
    for seed in range(seeds):
        tools, requests = random_case(seed)
        sources = ["Café garage", "c7"]
        with Needle(tools, SYSTEM, weights) as agent:
            for request in requests:
                sources.append(request)
                check(response := agent.complete(request), tools, sources, seen)
                if calls := response["function_calls"]:
                    check(agent.submit([{"id": "c7"}] * len(calls)), tools, sources, seen)
    assert seen["calls"] >= seeds / 2 and seen["strings"] > 0


def test_the_order_of_the_tools_does_not_matter(reader):
    weights, seeds = reader
    for seed in range(seeds // 25):
        random = Random(seed)
        tools = random_tools(random, 25)
        requests = [random_request(random, tools)]
        expected = converse(tools, requests, weights=weights)
        for _ in range(10):
            assert converse(random.sample(tools, len(tools)), requests, weights=weights) == expected, seed


def test_kernels_and_threads_do_not_matter(tiny_model):
    for seed in range(10):
        case = random_case(seed)
        assert converse(*case, weights=tiny_model, kernels="reference", threads=2) == converse(
            *case, weights=tiny_model
        )


def test_a_request_judged_unrelated_is_read_as_by_a_fresh_agent(tiny_model, tmp_path):
    follows = 4  # The verdict that a request leans on an earlier turn.
    config, tensors = modelfile.read(tiny_model)
    tensors["verdict.bias"][follows] = -100
    modelfile.write(weights := tmp_path / "aloof.safetensors", config, tensors)
    for seed in range(20):
        tools, requests = random_case(seed)
        fresh = [converse(tools, [request], weights=weights)[0] for request in requests]
        assert converse(tools, requests, weights=weights) == fresh, seed


def home_tool(name, description, **properties):
    schemas = {key: {"type": kind} for key, kind in properties.items()}
    return {"name": name, "description": description, "parameters": {"properties": schemas, "required": [*schemas]}}


HOME = [
    home_tool("set_brightness", "Set the brightness of a room's lights.", room="string", percent="integer"),
    home_tool("set_thermostat", "Set the thermostat.", degrees="number"),
    home_tool("set_timer", "Start a countdown timer.", minutes="integer"),
    home_tool("get_weather", "Get the weather in a city.", city="string"),
    home_tool("play_song", "Play a song.", title="string"),
]


def test_twenty_unrelated_commands_are_read_as_by_fresh_agents():
    commands = [
        command
        for number, city in [(12, "Lima"), (17, "Perth"), (20, "Accra"), (23, "Turin"), (26, "Hanoi")]
        for command in (
            f"set a timer for {number} minutes",
            f"what's the weather in {city}",
            f"set the thermostat to {number} degrees",
            f"play the song Midnight in {city}",
        )
    ]
    with Needle(HOME, SYSTEM) as agent, Needle(HOME, SYSTEM) as fresh:
        agent.complete("study to 30 percent")
        for command in commands:
            fresh.reset()
            assert decisions(agent.complete(command)) == decisions(fresh.complete(command)), command


def test_the_locale_of_the_process_does_not_matter(program, tmp_path):
    subprocess.run([program("localedef"), "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"], check=True)
    script = """
import json, locale, sys, needle
locale.setlocale(locale.LC_ALL, "")
assert locale.localeconv()["decimal_point"] == ","
for tag, number in [("en-US", "21.5"), ("de-DE", "21,5")]:
    response = needle.Needle(sys.argv[1], f"locale: {tag}").complete(f"set the thermostat to {number} degrees")
    print(json.dumps(response["function_calls"]))
"""
    german = {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE.UTF-8", "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output(
        [sys.executable, "-c", script, json.dumps(HOME)], env=os.environ | german, text=True
    )
    assert printed.splitlines() == ['[{"name": "set_thermostat", "arguments": {"degrees": 21.5}}]'] * 2
