"""Reading suites, comparing calls, and the measures."""

import json
from pathlib import Path

import jsonschema
import pytest

from needle import SuiteError, scoring, suites
from needle.documents import Document


def call(name="f", **arguments):
    return {"name": name, "arguments": arguments}


def test_a_suite_is_read_with_its_lines(write_suite):
    suite = suites.load(write_suite("kind: offtopic", "kind: offtopic\n    before: [hi]\n    system: 'user: Ada'"))
    assert (suite.name, [tool["name"] for tool in suite.tools]) == ("weather", ["get_weather"])
    assert suite.cases[:2] == [
        suites.Case("what's the weather in Zürich", [call("get_weather", city="zürich")], system=suite.system, line=11),
        suites.Case("who painted the Mona Lisa", [], "offtopic", ("hi",), "user: Ada", 13),
    ]


def test_only_what_json_would_type_gets_a_type():
    text = "[on, no, 07:30, 0123, 2027-03-10, 1_000, true, null, -3, 1.5, 1e3, {1: a}]"
    typed = [True, None, -3, 1.5, 1000.0, {"1": "a"}]
    assert Document("text", text).value == ["on", "no", "07:30", "0123", "2027-03-10", "1_000", *typed]


@pytest.mark.parametrize(
    "save",
    [
        lambda document: document.text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda document: f"\n---\n{document.text}\n".replace("\n  - ", "\n\n  - ").encode(),
        lambda document: json.dumps(document.value, indent="\t").encode(),
        lambda document: json.dumps(document.value, separators=(",", ":"), ensure_ascii=False).encode(),
    ],
    ids=["windows", "blank-lines", "json-with-tabs", "compact-json"],
)
def test_other_ways_to_save_a_file(write_suite, save):
    path = write_suite("Oslo", "Oslo 🎉")
    original = Document(path)
    path.write_bytes(save(original))
    assert Document(path).value == original.value


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_refused(write_suite, encoding):
    path = write_suite()
    path.write_bytes(path.read_text(encoding="utf-8").encode(encoding))
    with pytest.raises(SuiteError, match="save the file as UTF-8"):
        suites.load(path)


def test_a_json_file_is_held_to_json():
    with pytest.raises(SuiteError, match=r"tools\.json:2: this is not JSON"):
        Document("tools.json", '["low",\n// or else\n"high"]')


def test_tools_may_be_in_another_file(tmp_path):
    (tmp_path / "tools.json").write_text('{"tools": [{"type": "function", "function": {"name": "stop"}}]}')
    (tmp_path / "suite.yaml").write_text("tools: tools.json\ncases: [{query: stop, calls: [{name: stop}]}]")
    suite = suites.load(tmp_path / "suite.yaml")
    assert suite.cases[0].calls == [call("stop")]
    assert suite.tools == suites.load_tools(suite.path)[0] == suites.load_tools(tmp_path / "tools.json")[0]


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("kind: offtopic", "knid: offtopic", 14, "cases.1.knid is unknown"),
        ("    calls: []\n", "", 13, "lacks `calls`"),
        ("calls: []", "calls:", 15, "must be a list"),
        ("who painted the Mona Lisa", "50", 13, "put it in quotes"),
        ("city: Bergen", "city: {$any: []}", 17, "is empty"),
    ],
)
def test_a_malformed_suite_names_the_line_and_fails_the_published_schema(write_suite, old, new, line, cause):
    validator = jsonschema.Draft202012Validator(json.loads(suites.SCHEMA_PATH.read_bytes()))
    assert validator.is_valid(Document(write_suite()).value)
    path = write_suite(old, new)
    assert not validator.is_valid(Document(path).value)
    with pytest.raises(SuiteError, match=f"yaml:{line}: .*{cause}"):
        suites.load(path)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("kind: offtopic", "calls: []", 15, "given twice"),
        ("the Mona Lisa", "this: the Mona Lisa", 13, "not allowed here"),
        ("{type: string}", "{type: string, maxLength:9}", 8, "'maxLength:9' needs a plain space"),
        ("- name: get_weather", "- name:\xa0get_weather", 3, "no-break space"),
        ("- name: get_weather", "- name: null", 3, "`name`"),
        ("Lisa", "\x07", 13, "U\\+0007"),
        ("[{name: get_weather", "[{name: weather", 12, "no tool is named 'weather'"),
        ("- name: get_weather", "- title: get_weather", 3, "`name`"),
        ("{type: string}", "{type: text}", 8, "get_weather.*city.*text"),
        ("cases:", "  - name: get_weather\ncases:", 10, "declared twice"),
        ("cases:", "  - function:\n      name: f\n      parameters: {allOf: [\n{}, 3]}\ncases:", 13, "allOf"),
    ],
)
def test_other_mistakes_name_the_line(write_suite, old, new, line, cause):
    with pytest.raises(SuiteError, match=f"yaml:{line}: .*{cause}"):
        scoring.evaluate([suites.load(write_suite(old, new))])


@pytest.mark.parametrize(
    ("expected", "actual", "differences"),
    [
        ([call(a="ÉCOLE", b=3)], [call(b=3.0, a="école")], []),
        ([call("f"), call("g")], [call("g"), call("f")], []),
        ([call(a={"$any": [1, None]})], [call()], []),
        ([call(a=[{"b": {"$any": ["x", "y"]}}])], [call(a=[{"b": "Y"}])], []),
        ([call(a={"$any": [1, 2]}), call(a=1)], [call(a=1), call(a=2)], []),
        ([call(a={"$any": [1, None]})], [call(a=2)], ["f.a: expected 1 or nothing, got 2"]),
        ([call(a=1)], [call(a=True)], ["f.a: expected 1, got true"]),
        ([call(a=1)], [call(a="1")], ['f.a: expected 1, got "1"']),
        ([call()], [call(a=1)], ["f.a: expected nothing, got 1"]),
        ([call(a=[1, 2])], [call(a=[1])], ["f.a: expected [1, 2], got [1]"]),
        ([call(a={"b": [1]})], [call(a={"b": [2]})], ["f.a.b.0: expected 1, got 2"]),
        ([call("f", a=1)], [call("g")], ["missing f(a=1)", "unexpected g()"]),
        ([call()], [call(), call()], ["unexpected f()"]),
    ],
)
def test_compare(expected, actual, differences):
    assert suites.compare(expected, actual) == differences


def test_the_measures(write_suite):
    suite = suites.load(write_suite())

    def outcome(expected, actual, confidence, kind="plain"):
        response = {"function_calls": actual, "confidence": confidence}
        return scoring.Outcome(suite, suites.Case("", expected, kind), response, suites.compare(expected, actual))

    summary = scoring.summarise(
        [
            outcome([call(a=1)], [call(a=1)], 0.95),
            outcome([call(a=1)], [call(a=2)], 0.65),
            outcome([], [call("g")], 0.75, "offtopic"),
            outcome([], [], 0.95, "offtopic"),
        ]
    )
    assert summary["accuracy"] == summary["by_kind"]["offtopic"]["accuracy"] == 0.5
    assert summary["by_tool"] == {
        "f": {"right": 1, "total": 2, "unwanted": 0},
        "g": {"right": 0, "total": 0, "unwanted": 1},
    }
    rows = {row["threshold"]: (row["error"], row["coverage"]) for row in summary["thresholds"]}
    assert [rows[each] for each in (0.0, 0.7, 0.9, 0.99)] == [(2 / 3, 1), (0.5, 0.5), (0, 0.5), (None, 0)]
    assert summary["calibration_error"] == pytest.approx((0.1 + 0.65 + 0.75) / 4)


def test_the_base_model_avoids_the_commonest_faults():
    """A score, since these rest on the model's grasp of language. `needle eval` on the file shows each kind."""
    outcomes = scoring.evaluate([suites.load(Path(__file__).parents[1] / "suites/probes.yaml")])
    misses = "\n\n".join(outcome.explain() for outcome in outcomes if not outcome.right)
    assert scoring.summarise(outcomes)["accuracy"] >= 0.9, misses


def test_a_failed_turn_is_wrong_even_where_no_call_is_expected(write_suite):
    outcomes = scoring.evaluate([suites.load(write_suite("who painted the Mona Lisa", "a" * 70000))])
    assert outcomes[1].differences[0].startswith("INPUT_TOO_LARGE")


def test_a_turn_that_wants_prose_makes_no_call(write_suite):
    outcomes = scoring.evaluate([suites.load(write_suite("    parameters:", "    allow_text: true\n    parameters:"))])
    assert [outcome.right for outcome in outcomes] == [True, True, False]
