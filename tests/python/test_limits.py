"""Input past a limit is refused, and input at it is read, in a process whose memory and processor time are capped."""

import os
import subprocess
import sys

import pytest

PRELUDE = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
import needle

def tool(name="ring", **properties):
    return {"name": name, "parameters": {"type": "object", "properties": properties}}

def nested(depth):
    return "[" * depth + "]" * depth

def agent(tools=[tool()], system=None):
    return needle.Needle(tools, system, sys.argv[1])

def waiting():
    '''An agent with a call outstanding.'''
    ringer = agent()
    assert ringer.complete("ring")["function_calls"]
    return ringer

def outcome(expression):
    try:
        result = eval(expression)
    except needle.NeedleError as error:
        return f"{type(error).__name__}: {error}"
    return f"{result['error_code']}: {result['error']}" if result and not result.get("success", True) else "accepted"

print(outcome(sys.argv[2]))
"""

TEXT = "{'type': 'string'}"
OPTIONS = "{'enum': [f'the option that is called {n}' for n in range(32)]}"
DOUBLING = (
    "{'$defs': {f'd{n}': {'properties': {key: {'$ref': f'#/$defs/d{n + 1}'} for key in 'ab'}} for n in range(40)}"
    " | {'d40': {}}, '$ref': '#/$defs/d0'}"
)

REFUSED = {
    "a request": ("agent().complete('a' * 65537)", "INPUT_TOO_LARGE", "64 KB"),
    "a vast request": ("agent().complete('ring ' * 10**7)", "INPUT_TOO_LARGE", "64 KB"),
    "a request taken back at its end": (
        "agent().run('ring ' * 20000 + \"actually, don't\")",
        "INPUT_TOO_LARGE",
        "64 KB",
    ),
    "the window": ("agent().complete('! ' * 511)", "INPUT_TOO_LARGE", "512 tokens"),
    "the window, with a location": (
        "agent(system='location: a').complete('! ' * 510)",
        "INPUT_TOO_LARGE",
        "512 tokens",
    ),
    "a passage": ("agent().extract('a' * 65537, tool())", "ExtractionError", "64 KB"),
    "results": ("waiting().submit(json.dumps('a' * (2**20 - 1)))", "INPUT_TOO_LARGE", "1 MB"),
    "results given as a request": ("waiting().complete(json.dumps(['a'] * 2**20))", "INPUT_TOO_LARGE", "1 MB"),
    "the depth of results": ("waiting().submit(nested(65))", "INPUT_TOO_LARGE", "64 deep"),
    "a vast depth of results": ("waiting().submit(nested(500000))", "INPUT_TOO_LARGE", "64 deep"),
    "tools": ("agent([tool(f't{n}') for n in range(4097)])", "SchemaError", "096"),
    "the depth of tools": ("agent(nested(10**6))", "SchemaError", "64 deep"),
    "parameters": (f"agent([tool(**{{f'p{{n}}': {TEXT} for n in range(129)}})])", "SchemaError", "128"),
    "the tokens of a tool": (f"agent([tool(**{{f'p{{n}}': {OPTIONS} for n in range(128)}})])", "SchemaError", "4096"),
    "references that double": (f"agent([{{'name': 'ring', 'parameters': {DOUBLING}}}])", "SchemaError", "ring"),
    "a pattern that multiplies": ("agent([tool(p={'pattern': '((a{999}){999}){999}'})])", "SchemaError", "pattern"),
    "facts": ("agent(system='a' * 65537)", "UsageError", "65536"),
    "the location": ("agent(system='location: ' + 'a' * 201)", "UsageError", "200"),
}

ACCEPTED = {
    "a request": "agent().complete('ring'.ljust(65536))",
    "the window": "agent().complete('! ' * 510)",
    "a passage": f"agent().extract('to 5 ' * 13107, tool(p={TEXT}))",
    "results": "waiting().submit('[' + ','.join(['0'] * (2**19 - 1)) + '] ')",
    "the depth of results": "waiting().submit(nested(64))",
    "tools": "agent([tool(f't{n}') for n in range(4096)]).complete('t7')",
    "parameters": "agent([tool(**{f'p{n}': {'type': 'integer'} for n in range(128)})]).complete('ring 1 2 3')",
    "a long enum": "agent([tool(p={'enum': [f'v{n}' for n in range(20000)]})]).complete('ring v7')",
    "a long description": "agent([tool(p={'description': 'to ' * 10**6})]).complete('ring')",
    "a pattern that backtracks elsewhere": "agent([tool(p={'pattern': '^(a+)+$'})]).complete('a' * 60000 + 'b')",
}


def outcome_of(expression, weights):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run(
        [sys.executable, "-c", PRELUDE, weights, expression], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize(("expression", "kind", "cause"), REFUSED.values(), ids=list(REFUSED))
def test_past_the_limit(expression, kind, cause, tiny_model):
    outcome = outcome_of(expression, tiny_model)
    assert outcome.startswith(kind) and cause in outcome


@pytest.mark.parametrize("expression", ACCEPTED.values(), ids=list(ACCEPTED))
def test_at_the_limit(expression, tiny_model):
    assert outcome_of(expression, tiny_model) == "accepted"
