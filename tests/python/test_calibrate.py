"""`needle calibrate`."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import needle
from needle import modelfile, scoring, suites
from needle.cli import main
from needle.train import datafiles

CASES = Path(__file__).parents[2] / "docs/tutorial/calibration.yaml"


def uncalibrated(folder, trained_on=()):
    config, tensors = modelfile.read(needle.base_model_path())
    del config["calibration"]
    checksums = np.array([datafiles.checksum(case) for case in trained_on], np.int32)
    extra = {datafiles.TRAINED_ON: checksums} if trained_on else {}
    modelfile.write(folder / "tuned.safetensors", config, {**tensors, **extra})
    return folder / "tuned.safetensors"


def test_confidence_comes_back_without_torch(tmp_path):
    suite = suites.load(CASES)
    weights = uncalibrated(tmp_path, trained_on=suite.cases[:3])
    before = modelfile.read(weights)[1]
    script = "import sys; sys.modules['torch'] = None; from needle.cli import main; sys.exit(main())"
    arguments = [sys.executable, "-c", script, "calibrate", CASES, "--weights", weights]
    done = subprocess.run(arguments, capture_output=True, text=True, cwd=Path(needle.__file__).parents[1])
    assert (done.returncode, done.stderr) == (0, "")
    assert "Leaving out 3 cases that the model was trained on" in done.stdout
    assert " of 117 right" in done.stdout
    assert "Expected calibration error" in done.stdout

    after = modelfile.read(weights)[1]
    assert {name: array.tobytes() for name, array in after.items()} == {n: a.tobytes() for n, a in before.items()}
    outcomes = scoring.evaluate([suite], weights=weights)
    confidence = np.mean([outcome.response["confidence"] for outcome in outcomes])
    assert confidence == pytest.approx(np.mean([outcome.right for outcome in outcomes]), abs=0.08)


def test_too_few_cases_are_refused_however_often_they_are_given(tmp_path, capsys):
    weights = uncalibrated(tmp_path, trained_on=suites.load(CASES).cases[:21])
    before = weights.read_bytes()
    assert main(["calibrate", str(CASES), str(CASES), "--weights", str(weights)]) == 2
    assert "at least 100 different held-out requests, and there are 99" in capsys.readouterr().err
    assert weights.read_bytes() == before


def test_the_base_model_is_not_overwritten(tmp_path, monkeypatch, capsys):
    base = uncalibrated(tmp_path)
    monkeypatch.setattr("needle.cli._tuning.base_model_path", lambda: base)
    assert main(["calibrate", str(CASES), "--weights", str(base)]) == 2
    assert "is the base model" in capsys.readouterr().err


def test_weights_that_are_no_model(capsys):
    assert main(["calibrate", str(CASES), "--weights", str(CASES)]) == 2
    assert "is not a Needle model file" in capsys.readouterr().err
