"""The core's reading of numbers, dates and times, against the table in values.yaml."""

from pathlib import Path

import pytest
import yaml

from needle.train.values import find_values, inspect_value

NOW = "2027-03-09 Tue 14:30"
POINTER, OTHER = "‹", "«"
GROUPS = yaml.safe_load(Path(__file__).with_name("values.yaml").read_text(encoding="utf-8"))
CASES = [
    pytest.param(group, marked, expected, id=f"{group['name']}-{marked}")
    for group in GROUPS
    for marked, expected in group["cases"].items()
]


def request_of(group, marked):
    request = {"text": "", "name": group["name"], "schema": group["schema"], "offset": 0, "others": []}
    for character in marked:
        here = len(request["text"].encode())
        if character == POINTER:
            request["offset"] = here
        elif character == OTHER:
            request["others"].append(here)
        else:
            request["text"] += character
    return request | {"date": group.get("date", NOW), "locale": group.get("locale"), "tool": group.get("tool")}


def outcome(request):
    mentions = inspect_value(request)["mentions"]
    return mentions[0].get("value", mentions[0]["status"].upper()) if mentions else "NONE"


@pytest.mark.parametrize(("group", "marked", "expected"), CASES)
def test_table(group, marked, expected):
    value = outcome(request_of(group, marked))
    assert (value, type(value)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("schema", "words"),
    [
        ({"type": "integer", "description": "In seconds"}, "an hour and a quarter"),
        ({"type": "number"}, "$1,250.75"),
        ({"type": "string", "format": "date"}, "the 3rd of May, 2028"),
        ({"type": "string", "format": "date-time"}, "tomorrow at half past nine in the morning"),
    ],
)
def test_any_byte_of_the_words_reads_the_same(schema, words):
    request = {"text": f"make it {words} please", "name": "value", "schema": schema, "date": NOW}
    replies = [inspect_value(request | {"offset": 8 + at})["mentions"] for at in range(len(words))]
    assert (replies[0][0]["start"], replies[0][0]["end"]) == (8, 8 + len(words))
    assert all(reply == replies[0] for reply in replies)


def test_a_number_longer_than_the_window_is_not_cut():
    assert outcome({"text": "1" + "0" * 600, "name": "n", "schema": {"type": "number"}, "offset": 300}) == "INVALID"


def test_mentions_are_placed_in_characters():
    text = "🦊 Zoë: 5 min, then 2 hours"
    found = find_values(text, "minutes", {"type": "integer"})
    assert [(text[start:end], value) for (start, end), value in found] == [("5 min", 5), ("2 hours", 120)]


def test_a_plain_string_has_no_mentions():
    assert find_values("tomorrow at 5", "when", {"type": "string"}) == []


def test_the_tools_name_can_put_a_date_in_the_past():
    def day(tool):
        return find_values("March 2", "day", {"type": "string", "format": "date"}, tool=tool, date="2027-03-09")[0][1]

    assert (day("log_expense"), day("book_table")) == ("2027-03-02", "2028-03-02")
