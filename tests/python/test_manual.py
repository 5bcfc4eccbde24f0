"""The examples in the Python manual do what it shows. test_playground.py runs those of playground.md."""

import re
import sys

import pytest

import manual

PROGRAMS = {
    "needle": [sys.executable, "-m", "needle"],
    "pytest": [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "-p", "needle.pytest_plugin"],
}


@pytest.mark.parametrize("page", ["../README.md", "python.md", "suites.md"])
def test_the_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(manual.DOCS.parent if "README" in page else tmp_path)
    assert manual.check((manual.DOCS / page).read_text(encoding="utf-8"), PROGRAMS) > 0


@pytest.mark.parametrize(("language", "page"), [("kotlin", "android.md"), ("swift", "ios.md")])
def test_the_readme_shows_snippets_that_the_bindings_tests_compile(language, page):
    readme = (manual.DOCS.parent / "README.md").read_text(encoding="utf-8")
    (snippet,) = re.findall(rf"^```{language}\n(.*?)^```", readme, re.MULTILINE | re.DOTALL)
    assert snippet in (manual.DOCS / page).read_text(encoding="utf-8")


def test_links_between_pages_lead_somewhere():
    for page in [manual.DOCS.parent / "README.md", *manual.DOCS.glob("*.md")]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
