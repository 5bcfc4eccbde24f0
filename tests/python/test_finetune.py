"""`needle finetune`: its data, its labels, and runs of a few steps."""

import json
import os
import shutil
import signal
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import needle
from needle import modelfile
from needle.cli import main
from needle.train import datafiles, labels, replay
from needle.train.trainer import Trainer

TUTORIAL = Path(__file__).parents[2] / "docs/tutorial"
TIMER = {
    "name": "set_timer",
    "description": "Start a timer.",
    "parameters": {
        "type": "object",
        "properties": {"minutes": {"type": "integer", "maximum": 120}, "label": {"type": "string"}},
        "required": ["minutes"],
    },
}
FAN = {
    "name": "set_fan",
    "description": "Set the speed of the fan.",
    "parameters": {"type": "object", "properties": {"speed": {"enum": ["low", "high"]}}, "required": ["speed"]},
}


def record(query, name=None, before=(), **arguments):
    answers = [{"name": name, "arguments": arguments}] if name else []
    return {"query": query, "tools": [TIMER, FAN], "answers": answers, "before": list(before)}


RECORDS = [record("zorp the fan", "set_fan", speed="high"), record("time ten minutes", "set_timer", minutes=10)]
LINES = [json.dumps(each) for each in RECORDS]


def save(folder, records, name="data.jsonl"):
    (folder / name).write_text("".join(json.dumps(each) + "\n" for each in records))
    return folder / name


def label(folder, *records):
    apps, notes = labels.label(datafiles.load([save(folder, records)]), needle.base_model_path())
    return [example for app in apps for example in app.examples], [str(note) for note in notes]


def as_strings(each):
    answers = [{"function": {**a, "arguments": json.dumps(a["arguments"])}} for a in each["answers"]]
    return json.dumps({"id": 1, **each, "tools": json.dumps(each["tools"]), "answers": json.dumps(answers)})


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + "\r\n\r\n".join(LINES),
        json.dumps(RECORDS, indent="\t"),
        "\n".join(json.dumps(each, indent=2) for each in RECORDS),
        "\n".join(map(as_strings, RECORDS)),
        "\n".join(json.dumps({**each, "tools": "tools.json"}) for each in RECORDS),
        json.dumps({"tools": [TIMER, FAN], "cases": [{"query": r["query"], "calls": r["answers"]} for r in RECORDS]}),
    ],
    ids=["from Windows", "an array", "indented", "JSON in strings", "tools by path", "a suite"],
)
def test_data_is_read_as_people_save_it(tmp_path, text):
    (tmp_path / "tools.json").write_text(json.dumps([TIMER, FAN]))
    (tmp_path / "data.json").write_bytes(text.encode())
    (suite,) = datafiles.load([tmp_path / "data.json"])
    assert suite.tools == [TIMER, FAN]
    assert [(case.query, case.calls) for case in suite.cases] == [(r["query"], r["answers"]) for r in RECORDS]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (LINES[0][:-9], "is not JSON"),
        (json.dumps({"query": "hi", "tools": [FAN]}), "lacks `answers`"),
        (json.dumps(record("hi", "set_alarm")), "no tool is named 'set_alarm'"),
        (json.dumps(record(7)), "`query` must be a string"),
        (json.dumps(record("hi", "set_timer", minutes=float("nan"))), "NaN"),
        (json.dumps(record("hi", "set_timer", minutes={"$any": []})), r"`\$any` must be a list"),
        (json.dumps({**record("hi"), "answers": [{"name": "set_fan", "args": {}}]}), "has `args` and no `arguments`"),
        (json.dumps({**record("hi"), "tools": [FAN, FAN]}), "set_fan"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    (tmp_path / "data.jsonl").write_text(f"{LINES[0]}\n\n{line}\n{LINES[1]}\n")
    with pytest.raises(needle.SuiteError, match=rf"data\.jsonl:3: .*{cause}"):
        datafiles.load([tmp_path / "data.jsonl"])


def test_repeats_of_a_request_stay_on_one_side_of_the_split(tmp_path):
    records = [record(form.format(number)) for form in ("play {}", "Play {}!") for number in range(20)]
    (training,), (held,) = datafiles.split(datafiles.load([save(tmp_path, records)]), 0.25)
    assert (len(training.cases), len(held.cases)) == (30, 10)
    assert not set(map(datafiles.checksum, training.cases)) & set(map(datafiles.checksum, held.cases))


def test_what_cannot_be_learnt_is_named(tmp_path):
    examples, notes = label(
        tmp_path,
        record("time the eggs for a bit", "set_timer", minutes=7, label="eggs"),
        record("fan to eleven", "set_fan", level=11),
        record("Time the eggs for a bit"),
        record("word " * 600),
        record(" "),
        record("time the rice", "set_timer", label="rice"),
    )
    assert [example.text for example in examples] == ["time the eggs for a bit", "time the rice"]
    expected = [
        "1: cannot teach: set_timer.minutes = 7: no words",
        "2: skipped: set_fan has no parameter level",
        "3: skipped: line 1 has the same request with other calls",
        "4: skipped: the request is longer than the model's window",
        "5: skipped: the query is empty",
        "6: cannot teach: set_timer.minutes is required",
    ]
    for note, start in zip(notes, expected, strict=True):
        assert note.startswith(f"{tmp_path / 'data.jsonl'}:{start}")


def test_any_gives_a_value_that_can_be_taught(tmp_path):
    given = record("ten for the zorp, 3 of them", "set_timer", minutes={"$any": [99, 3]}, label={"$any": ["x", None]})
    (example,), notes = label(tmp_path, given)
    assert [(a.path, a.value) for a in example.calls[0].arguments] == [(("minutes",), 3)]
    assert notes == []


@pytest.mark.parametrize(
    "declared",
    [
        {"type": "function", "function": FAN},
        {"name": FAN["name"], "description": FAN["description"], "input_schema": FAN["parameters"]},
        {"name": FAN["name"], "description": FAN["description"], "inputSchema": FAN["parameters"]},
    ],
)
def test_tools_of_every_shape_are_taught(declared):
    assert labels.flatten(declared) == FAN


def test_withheld_calls_are_not_taught_as_unspoken(tmp_path):
    queries = ["don't set a timer for ten minutes", "set a timer", "set a timer for 500 minutes", "tell me a joke"]
    (negated, missing, invalid, unserved), _ = label(tmp_path, *map(record, queries))
    assert [(call.tool, call.negated) for call in negated.calls] == [("set_timer", True)]
    assert [(call.tool, call.labelled) for call in invalid.calls] == [("set_timer", False)]
    (call,) = missing.calls
    assert call.labelled
    assert [(a.path, a.span) for a in call.arguments] == [(("label",), None)]  # So only `minutes` is taught as absent.
    assert unserved.calls == ()


def test_earlier_turns(tmp_path):
    before = ["set a timer called eggs for ten minutes"]
    (leaning, unrelated, afresh), notes = label(
        tmp_path,
        record("make that four minutes", "set_timer", before, minutes=4, label="eggs"),
        record("set the fan to high", "set_fan", before, speed="high"),
    )
    assert (leaning.follows, leaning.amends, leaning.before.text) == (True, True, before[0])
    assert {a.path[0]: a.source for a in leaning.calls[0].arguments} == {"minutes": 0, "label": 1}
    assert (unrelated.follows, afresh.before, afresh.calls) == (False, None, unrelated.calls)
    assert notes == []


def test_the_replayed_sample_is_read_back_whole(tmp_path, monkeypatch):
    apps = replay.read()
    assert len(apps) >= 100
    monkeypatch.setattr(replay, "PATH", tmp_path / "replay.gz")
    replay.write(apps[:50])
    assert replay.read() == apps[:50]


def test_the_tutorial_keeps_its_three_files_apart():
    files = [datafiles.load([TUTORIAL / f"{name}.yaml"]) for name in ("train", "test", "calibration")]
    assert list(map(datafiles.count, files)) == [200, 120, 120]
    assert len({datafiles.checksum(case) for (suite,) in files for case in suite.cases}) == 440


@pytest.fixture
def finetune(tmp_path, monkeypatch):
    """Runs the command for two small steps, with Ctrl-C during the first if `interrupt`."""
    monkeypatch.setattr("needle.train.finetune.STEP_TOKENS", 20)
    monkeypatch.setattr(replay, "read", lambda read=replay.read: [replace(a, examples=a.examples[:1]) for a in read()])
    descend = Trainer._descend

    def interrupted(trainer):
        os.kill(os.getpid(), signal.SIGINT)
        descend(trainer)

    def run(out, *options, records=RECORDS, interrupt=False):
        monkeypatch.setattr(Trainer, "_descend", interrupted if interrupt else descend)
        data = save(tmp_path, records)
        return main(["finetune", str(data), "--out", str(out), "--steps", "2", "--threads", "1", *map(str, options)])

    return run


def test_a_run_resumes_its_own_checkpoint_and_writes_an_uncalibrated_model(finetune, tmp_path, capsys):
    out, whole = tmp_path / "fans.safetensors", tmp_path / "whole.safetensors"
    validation = save(tmp_path, [record("zorp it", "set_fan", speed="high"), RECORDS[0]], "validation.jsonl")
    assert finetune(whole, "--name", "fans", "--validation", validation) == 0
    printed = capsys.readouterr()
    assert "step 2/2" in printed.err
    assert "Not scoring 1 of the validation cases" in printed.out
    assert " of 1 (" in printed.out.partition("Held out:")[2]

    earlier = needle.base_model_path().read_bytes()
    out.write_bytes(earlier)
    assert finetune(out, records=RECORDS[:1], interrupt=True) == 130
    assert finetune(out, interrupt=True) == 130
    assert "is of other data" in capsys.readouterr().out
    assert out.read_bytes() == earlier

    assert finetune(out) == 0
    assert "Resuming from step 1." in capsys.readouterr().out
    assert out.read_bytes() == whole.read_bytes()
    assert not list(tmp_path.glob("*.checkpoint"))

    base, tuned = (modelfile.read(path)[1] for path in (needle.base_model_path(), out))
    changed = {name for name in base if base[name].tobytes() != tuned[name].tobytes()}
    assert {"embed.words.scales", "layers.11.up.bias"} <= changed
    assert not any(name.startswith("layers.0.") for name in changed)
    shipped = shutil.copy(out, tmp_path / "shipped")  # A file warns once, and scoring has opened this one.
    with pytest.warns(needle.UncalibratedWarning), needle.Needle([TIMER, FAN], weights=shipped) as agent:
        response = agent.complete("set a timer for ten minutes")
    assert response["function_calls"] == [{"name": "set_timer", "arguments": {"minutes": 10}}]
    assert (response["confidence"], response["model"]["name"]) == (None, "fans")


def test_two_cores(finetune, tmp_path):
    assert finetune(tmp_path / "out", "--threads", 2, "--version", "1.2") == 0
    assert modelfile.read(tmp_path / "out")[0]["version"] == "1.2"


def test_nothing_but_a_tuned_model_is_overwritten(finetune, tmp_path, capsys):
    for out, cause in [
        (tmp_path / "data.jsonl", "is no model"),
        (tmp_path / "absent/out", "cannot write"),
        (tmp_path, "cannot write"),
    ]:
        assert finetune(out) == 2
        assert cause in capsys.readouterr().err
    assert (tmp_path / "data.jsonl").read_text().splitlines() == LINES


def test_data_with_nothing_to_learn_is_refused(finetune, tmp_path, capsys):
    assert finetune(tmp_path / "out", records=[record("")]) == 2
    assert "no example to learn from" in capsys.readouterr().err


def test_without_the_extra(finetune, tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert finetune(tmp_path / "out") == 2
    assert "`train` extra" in capsys.readouterr().err
