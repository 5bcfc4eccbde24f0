"""Runs contract fixtures, as scripts/fixtures_json.py spells them out. tests/fixtures/README.md gives the rules.

A runner turns a case into a list of outcomes: that of creating the agent, then one for each step.
"""

import json
import os
import subprocess

import needle

GENERATOR = os.environ.get("NEEDLE_TEST_GENERATOR")

# All else in an outcome is the same on every processor and in every binding. `results` holds each one's own wording of
# a handler's exception.
VARYING = {"kernels", "prefill_tps", "decode_tps", "peak_ram_mb", "usage", "results"}


def decisions(outcomes):
    return [{key: value for key, value in outcome.items() if key not in VARYING} for outcome in outcomes]


def has_kernels(name):
    try:
        needle.Needle(kernels=name).close()
    except needle.UsageError:
        return False
    return True


def differences(expected, actual, path="outcome", exact=False):
    """Yields a line for each way in which `actual` fails to match."""
    match expected:
        case {"$exact": inner}:
            yield from differences(inner, actual, path, exact=True)
        case dict() if isinstance(actual, dict) and not any(key.startswith("$") for key in expected):
            for key, member in expected.items():
                if key in actual:
                    yield from differences(member, actual[key], f"{path}.{key}", exact)
                else:
                    yield f"{path}.{key} is missing"
            yield from (f"{path}.{key} is unexpected" for key in actual if exact and key not in expected)
        case list() if isinstance(actual, list) and len(actual) == len(expected):
            for index, (wanted, given) in enumerate(zip(expected, actual, strict=True)):
                yield from differences(wanted, given, f"{path}[{index}]", exact)
        case _ if not _fits(expected, actual, exact):
            yield f"{path}: expected {expected!r}, got {actual!r}"


def _fits(expected, actual, exact):
    match expected:
        case {"$any": options}:
            return any(not any(differences(option, actual, exact=exact)) for option in options)
        case {"$contains": text}:
            return isinstance(actual, str) and text in actual
        case {"$between": [low, high]}:
            return type(actual) in (int, float) and low <= actual <= high
    return isinstance(expected, bool) == isinstance(actual, bool) and expected == actual


def failures(case, outcomes):
    """What is wrong with a runner's outcomes. Empty when the case passes."""
    created, *played = outcomes
    if case["error"]:
        return [line for word in case["error"] for line in differences({"error": {"$contains": word}}, created)]
    if "error" in created:
        return [f"the tools were refused: {created['error']}"]
    steps = enumerate(zip(case["steps"], played, strict=True), 1)
    return [line for number, (step, got) in steps for line in differences(step["expect"], got, f"step {number}")]


# ---- Through ctypes ----


def play_in_python(case):
    try:
        agent = needle.Needle(case["tools"], case["system"], generator=case["generator"] and GENERATOR)
    except needle.SchemaError as error:
        return [{"error": str(error)}]
    script = _Script(case)
    if any("run" in step for step in case["steps"]):
        agent.close()
        agent = needle.Needle(script.tools(), case["system"], generator=case["generator"] and GENERATOR)
    with agent:
        return [{"kernels": agent.kernels}, *(script.play(agent, step) for step in case["steps"])]


class _Script:
    """Takes a case's steps, and stands in for its app: the handlers and the approval hook."""

    def __init__(self, case):
        self.schemas = json.loads(case["tools"])

    def tools(self):
        return [needle.Tool(schema, self._handler(needle.Tool(schema).name)) for schema in self.schemas]

    def play(self, agent, step):
        options = {key: step[key] for key in ("max_new_tokens", "max_steps") if key in step}
        match step:
            case {"query": text, "stream": True}:
                return _drain(agent.stream(text, **options))
            case {"submit": results, "stream": True}:
                return _drain(agent.stream_submit(results, **options))
            case {"query": text}:
                return agent.complete(text, **options)
            case {"query_hex": digits}:
                return agent.complete(bytes.fromhex(digits))
            case {"submit": results}:
                return agent.submit(results, **options)
            case {"run": text}:
                self.step, self.executed, self.asked = step, [], []
                agent.min_confidence = step.get("min_confidence", 0.7)
                agent.approve = self._approve if "approve" in step else None
                return {**agent.run(text, **options), "executed": self.executed, "asked": self.asked}
            case {"extract": text}:
                return {"record": agent.extract(text, *self.schemas)}
            case {"facts": facts}:
                agent.set_facts(facts)
            case {"reset": True}:
                agent.reset()
            case {"cancel": True}:
                agent.cancel()
            case _:
                raise ValueError(f"unknown step {step}")
        return {}

    def _approve(self, call):
        self.asked.append(call)
        return self.step["approve"]

    def _handler(self, name):
        def handle(**arguments):
            self.executed.append({"name": name, "arguments": arguments})
            scripted = self.step.get("handlers", {}).get(name, {})
            if "raises" in scripted:
                raise RuntimeError(scripted["raises"])
            return scripted.get("returns")

        return handle


def _drain(stream):
    pieces = list(stream)
    assert all(pieces)
    assert "".join(pieces) == stream.response.get("text", "".join(pieces))
    return {**stream.response, "pieces": len(pieces)}


# ---- Through needle-run ----


def play_in_runner(command, cases):
    """The outcomes of cases with the same tools and generator. They share an agent, so the tools are encoded once."""
    steps = [{"tools": cases[0]["tools"]}]
    for case in cases:
        if not case["error"]:
            steps += [{"reset": True}, {"facts": case["system"]}, *case["steps"]]
    options = ["--generator", GENERATOR] if cases[0]["generator"] else []
    done = subprocess.run(
        [*command, *options, "--script", needle.base_model_path()],
        input="".join(
            json.dumps({key: step[key] for key in step if key != "expect"}) + "\n" for step in steps
        ).encode(),
        capture_output=True,
        timeout=1800,
    )
    assert done.returncode == 0, f"needle-run exited with {done.returncode}: {done.stderr.decode()}"
    printed = map(json.loads, done.stdout.splitlines())
    created, outcomes = next(printed), []
    for case in cases:
        if not case["error"]:
            assert [next(printed), next(printed)] == [{}, {}]
        outcomes.append([created, *(_outcome(step, next(printed)) for step in case["steps"])])
    return outcomes


def _outcome(step, printed):
    if "extract" not in step:
        return printed
    assert printed["success"], printed["error"]
    return {"record": printed["function_calls"][0]["arguments"] if printed["function_calls"] else None}
