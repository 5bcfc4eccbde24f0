"""Finding the words that each value of an answer came from."""

import pytest

from needle.train.align import align, unfound
from needle.train.examples import LOCATION


def tool(name, **properties):
    return {"name": name, "description": "", "parameters": {"type": "object", "properties": properties}}


TEXT, INTEGER = {"type": "string"}, {"type": "integer"}
TIMER = tool("set_timer", minutes=INTEGER, label=TEXT)
LIGHT = tool("set_light", room=TEXT, mode={"enum": ["warm_white", "off"]})


def call(name, **arguments):
    return {"name": name, "arguments": arguments}


def words(example):
    return [{a.path: a.span and example.text[slice(*a.span)] for a in c.arguments} for c in example.calls]


@pytest.mark.parametrize(
    ("schema", "query", "value", "said"),
    [
        (TEXT, "🥚 call it Œufs mollets", "œufs mollets", "Œufs mollets"),
        (TEXT, "the carpet, not the car", "car", "car"),
        (INTEGER, "make it twenty five", 25, "twenty five"),
        ({"type": "int"}, "make it twenty five", 25, "twenty five"),
        ({"anyOf": [INTEGER, {"type": "null"}]}, "make it 2k", 2000, "2k"),
        ({"type": "number"}, "about 21,5 please", 21.5, "21,5"),
        ({"type": "string", "format": "date"}, "do it tomorrow", "2027-03-10", "tomorrow"),
        ({"type": "string", "description": "As YYYY-MM-DD"}, "do it tomorrow", "2027-03-10", "tomorrow"),
        ({"enum": ["warm_white", "off"]}, "go warm white", "warm_white", "warm white"),
        ({"oneOf": [{"const": "low"}, {"const": "high"}]}, "full blast", "high", None),
        ({"type": "boolean"}, "switch it on", True, None),
    ],
)
def test_a_value_is_found(schema, query, value, said):
    tools = [tool("act", value=schema)]
    example = align(query, tools, [call("act", value=value)], system="date: 2027-03-09 Tue 14:30; locale: de-DE")
    assert words(example) == [{("value",): said}]
    assert unfound(example, tools) == []


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (call("set_timer", minutes=7), "set_timer.minutes = 7: no words of the request convert to it"),
        (call("set_timer", minutes="10"), "it is a string, and the parameter takes a number"),
        (call("set_timer", label="rice"), "the request does not contain these words"),
        (call("set_light", mode="disco"), "not one of the parameter's options"),
    ],
)
def test_a_value_that_cannot_be_taught_has_its_reason(answer, reason):
    (fault,) = unfound(align("ten minutes for the eggs", [TIMER, LIGHT], [answer]), [TIMER, LIGHT])
    assert reason in str(fault)


def test_unknown_names_are_refused():
    with pytest.raises(ValueError, match="no tool is named set_alarm"):
        align("wake me", [TIMER], [call("set_alarm")])
    with pytest.raises(ValueError, match="set_timer has no parameter hours"):
        align("two hours", [TIMER], [call("set_timer", hours=2)])


def test_calls_are_put_in_spoken_order_with_their_clauses():
    query = "turn the hall light off, and then time ten minutes"
    example = align(query, [TIMER, LIGHT], [call("set_timer", minutes=10), call("set_light", room="hall", mode="off")])
    assert [(each.tool, query[slice(*each.clause)]) for each in example.calls] == [
        ("set_light", "turn the hall light off,"),
        ("set_timer", "and then time ten minutes"),
    ]


def test_a_value_that_is_said_twice_goes_to_each_call_from_its_own_clause():
    query = "time 5 minutes for tea. Then set a timer of 5 minutes for eggs"
    example = align(query, [TIMER], [call("set_timer", minutes=5, label=label) for label in ("tea", "eggs")])
    assert [each.arguments[0].span[0] for each in example.calls] == [query.index("5"), query.rindex("5")]


def test_lists_of_objects_and_bare_maps():
    order = {"name": "order", "parameters": {"items": {"type": "array", "items": {"properties": {"dish": TEXT}}}}}
    example = align("soup and a bun", [order], [call("order", items=[{"dish": "soup"}, {"dish": "bun"}])])
    assert words(example) == [{("items", 0, "dish"): "soup", ("items", 1, "dish"): "bun"}]


def test_values_come_from_earlier_turns_and_the_location():
    answers = [call("set_timer", minutes=4, label="eggs"), call("set_light", room="garage")]
    example = align("make it four", [TIMER, LIGHT], answers, system="location: garage", earlier=["hi", "time the eggs"])
    sources = {a.path[0]: (a.source, a.span) for each in example.calls for a in each.arguments}
    assert sources == {"minutes": (0, (8, 12)), "label": (2, (9, 13)), "room": (LOCATION, (0, 6))}
