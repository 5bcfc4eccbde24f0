"""`needle run`, `eval` and `bench`, and the pytest plugin."""

import io
import json
from xml.etree import ElementTree

import pytest

import needle
from needle import cli, modelfile
from needle.documents import Document


@pytest.fixture
def command(capsys):
    """Gives the exit status, standard output and standard error."""

    def run(*words):
        try:
            status = cli.main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def test_help_lists_the_commands(command):
    status, out, _ = command("--help")
    assert status == 0
    assert {"run", "eval", "bench", "playground"} <= set(out.split())
    assert command("--version")[1] == f"needle {needle.__version__}\n"


def test_run_prints_the_envelope(command, write_suite):
    status, out, err = command("run", "--tools", write_suite(), "what's the weather", "in", "Zürich")
    assert (status, err) == (0, "")
    assert json.loads(out)["function_calls"] == [{"name": "get_weather", "arguments": {"city": "Zürich"}}]


def test_run_holds_a_conversation_on_standard_input(command, write_suite, monkeypatch):
    lines = b'what\'s the weather in Oslo\r\n\n{"sky": "clear"}\n\xff\nwhat\'s the weather in Rome'
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines)))
    status, out, err = command("run", "--tools", write_suite())
    assert [json.loads(line)["type"] for line in out.splitlines()] == ["call", "respond", "refuse", "call"]
    assert (status, "INVALID_UTF8" in err) == (1, True)


def test_run_takes_a_suites_facts_unless_others_are_given(command, tmp_path):
    tool = {"name": "book_haircut", "parameters": {"date": {"type": "string", "format": "date"}}}
    (tmp_path / "suite.json").write_text(json.dumps({"system": "date: 2020-03-09 Mon 14:30", "tools": [tool]}))
    words = ["run", "--calls", "--tools", tmp_path / "suite.json", "book a haircut tomorrow"]
    assert json.loads(command(*words)[1]) == [{"name": "book_haircut", "arguments": {"date": "2020-03-10"}}]
    assert "2028-02-29" in command(*words, "--system", "date: 2028-02-28 Mon 09:00")[1]


def test_eval_explains_each_miss_and_tabulates(command, write_suite):
    status, out, _ = command("eval", write_suite())
    assert status == 0
    assert "weather.needle.yaml:16 (plain)" in out
    assert '! get_weather.city: expected "Bergen", got "Oslo"' in out
    rows = [line.split() for line in out.splitlines()]
    assert ["get_weather", "1/2", "50.0%", "0"] in rows
    assert ["offtopic", "1/1", "100.0%"] in rows
    assert ["0.00", "2", "1", "50.0%", "100.0%"] in rows
    assert "2 of 3 right (66.7%)" in out
    assert "MISS" not in command("eval", write_suite(), "--quiet")[1]


@pytest.mark.parametrize(("least", "status"), [("0.66", 0), ("0.67", 1), ("67", 2)])
def test_min_accuracy(command, write_suite, least, status):
    assert command("eval", write_suite(), "--min-accuracy", least)[0] == status


def test_eval_writes_json_and_junit(command, write_suite, tmp_path):
    suite = write_suite("what's the weather in Oslo", '"what\'s the weather in Oslo <&> \\0"')
    command("eval", suite, "--json", tmp_path / "new/report.json", "--junit", tmp_path / "newer/report.xml")
    for report in (
        json.loads((tmp_path / "new/report.json").read_bytes()),
        json.loads(command("eval", suite, "--json")[1]),
    ):
        assert [case["right"] for case in report["cases"]] == [True, True, False]
    [junit] = ElementTree.parse(tmp_path / "newer/report.xml").getroot()
    assert (junit.get("tests"), junit.get("failures"), junit[2].get("line")) == ("3", "1", "16")
    assert "<&>" in junit[2].find("failure").text


@pytest.mark.parametrize("option", ["--json", "--junit"])
@pytest.mark.parametrize("name", ["first.yaml", "first.json"])
def test_a_report_never_overwrites_a_suite(command, write_suite, option, name):
    first = write_suite(name=name)
    first.write_text(json.dumps(Document(write_suite()).value))
    before = first.read_bytes()
    status, _, err = command("eval", option, first, write_suite())
    assert (status, "would overwrite" in err, first.read_bytes()) == (2, True, before)


def test_eval_takes_a_folder_and_passes_over_the_tools_files_in_it(command, write_suite, tmp_path):
    write_suite()
    (tmp_path / "tools.yaml").write_text("[{name: stop}]")
    (tmp_path / "other.yml").write_text("tools: tools.yaml\ncases: [{query: stop, calls: [{name: stop}]}]")
    assert list(json.loads(command("eval", tmp_path, "--json")[1])["by_suite"]) == ["other", "weather"]


def test_eval_compares_two_models(command, write_suite, tmp_path):
    config, tensors = modelfile.read(needle.base_model_path())
    tensors["verdict.scales"][:] = tensors["verdict.bias"][:] = 0
    tensors["verdict.bias"][0] = -100  # No tool is ever wanted.
    modelfile.write(tmp_path / "other.safetensors", config, tensors)
    status, out, _ = command("eval", write_suite(), "--compare", tmp_path / "other.safetensors")
    assert (status, out.count("ONLY THE OTHER MISSES")) == (0, 1)
    assert "It gains 0 and loses 1." in out


def test_bench(command):
    figures = json.loads(command("bench", "--rounds", 1, "--json")[1])
    assert figures["kernels"] == needle.Needle(generator=False).kernels
    assert all(figures[key] > 0 for key in ("load_ms", "median_ms", "p95_ms", "peak_ram_mb"))
    labels = {line.split()[0] for line in command("bench", "--rounds", 1)[1].splitlines()}
    assert {"load", "latency", "peak", "kernels"} <= labels


@pytest.mark.parametrize("words", [["run", "hi", "--tools"], ["eval"], ["bench"]], ids=lambda words: words[0])
def test_bad_input_is_one_line_and_status_2(command, write_suite, tmp_path, words):
    for arguments, cause in [
        ([tmp_path / "absent.yaml"], "absent.yaml: No such file"),
        ([write_suite("type: string", "type: text", "bad.yaml")], "bad.yaml:8: "),
        ([write_suite(), "--weights", write_suite()], "not a Needle model"),
    ]:
        status, out, err = command(*words, *arguments)
        assert (status, out, err.count("\n")) == (2, "", 1)
        assert cause in err


# ---- The pytest plugin ----


@pytest.fixture
def run_pytest(pytester, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    return lambda *words: pytester.runpytest_subprocess("-p", "needle.pytest_plugin", tmp_path, *words)


def test_each_case_is_a_test(run_pytest, write_suite):
    write_suite()
    write_suite(name="ignored.yaml")
    result = run_pytest()
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["*weather.needle.yaml:16", '*expected "Bergen", got "Oslo"'])


def test_files_and_cases_can_be_chosen(run_pytest, write_suite):
    write_suite(name="chosen.yaml")
    run_pytest("-o", "needle_suites=chosen.*", "-k", "offtopic").assert_outcomes(passed=1, deselected=2)


def test_a_malformed_suite_is_a_collection_error(run_pytest, write_suite):
    write_suite("kind:", "knid:")
    result = run_pytest()
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["*weather.needle.yaml:14: *knid is unknown*"])


def test_the_plugin_takes_other_weights(run_pytest, write_suite):
    write_suite()
    result = run_pytest("--needle-weights=absent.safetensors")
    result.assert_outcomes(errors=3)
    result.stdout.fnmatch_lines(["*cannot open absent.safetensors*"])
