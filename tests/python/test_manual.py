"""The examples in the Python manual do what it shows. test_playground.py runs those of playground.md."""

import sys

import pytest

import manual

PROGRAMS = {
    "needle": [sys.executable, "-m", "needle"],
    "pytest": [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "-p", "needle.pytest_plugin"],
}


@pytest.mark.parametrize("page", ["python.md", "suites.md"])
def test_the_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert manual.check((manual.DOCS / page).read_text(encoding="utf-8"), PROGRAMS) > 0
