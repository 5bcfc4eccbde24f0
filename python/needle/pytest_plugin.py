"""Collects suite files as tests, a test for each case. Installing the package registers it with pytest."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from needle.errors import NeedleError

if TYPE_CHECKING:
    from needle.suites import Case


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("needle_suites", "patterns of the Needle suites to run", type="args", default=["*.needle.yaml"])
    parser.getgroup("needle").addoption("--needle-weights", metavar="FILE", help="run Needle suites on this model")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "SuiteFile | None":
    if any(file_path.match(pattern) for pattern in parent.config.getini("needle_suites")):
        return SuiteFile.from_parent(parent, path=file_path)
    return None


class SuiteFile(pytest.File):
    def collect(self) -> Iterator["CaseItem"]:
        from needle import suites

        try:
            self.suite = suites.load(self.path)
        except NeedleError as error:
            raise self.CollectError(str(error)) from None
        for number, case in enumerate(self.suite.cases, 1):
            # Escaped as pytest escapes its own ids, since a name also goes into the environment.
            words = case.query[:60].encode("unicode_escape").decode().replace("::", ":")
            yield CaseItem.from_parent(self, name=f"{number}-{case.kind}[{words}]", file=self, case=case)

    def setup(self) -> None:
        from needle.scoring import open_agent

        weights = self.config.getoption("--needle-weights")
        try:
            self.agent = open_agent(self.suite.tools, self.suite.tool_places, weights=weights)
        except NeedleError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        self.addfinalizer(self.agent.close)


class CaseItem(pytest.Item):
    def __init__(self, *, file: SuiteFile, case: "Case", **options: Any) -> None:
        super().__init__(**options)
        self.file, self.case = file, case

    def runtest(self) -> None:
        from needle.scoring import run_case

        outcome = run_case(self.file.agent, self.file.suite, self.case)
        if not outcome.right:
            pytest.fail(f"{outcome.place}\n{outcome.explain()}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.case.line - 1, self.name
