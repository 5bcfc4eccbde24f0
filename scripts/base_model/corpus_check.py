"""Names each wrong line of some corpus files: `python -m scripts.base_model.corpus_check FILE...`."""

from __future__ import annotations

import sys
from pathlib import Path
from random import Random

from needle.train.edits import dotted
from needle.train.examples import Example

from .corpus_expand import expand, expand_app
from .corpus_files import CorpusError, WrittenApp, read


def _unknown_values(example: Example) -> list[str]:
    return [dotted(a.path) for call in example.calls for a in call.arguments if a.value is None and not a.source]


def _check_values(app: WrittenApp, problems: list[str]) -> None:
    for line in app.lines:
        try:
            if unknown := _unknown_values(expand(app, line, Random(0))):
                problems.append(f"{line.where}: a held-out request needs the value of {', '.join(unknown)}")
        except CorpusError:
            continue  # Already reported.


def check(path: Path, draws: int = 6) -> tuple[list[WrittenApp], list[str]]:
    problems: list[str] = []
    apps = read(path, problems)
    for app in apps:
        expand_app(app, Random(0), problems, draws)
        if path.parent.name == "heldout":
            _check_values(app, problems)
    return apps, problems


def main() -> int:
    failed = False
    for name in sys.argv[1:]:
        apps, problems = check(Path(name).resolve())
        tools, lines = sum(len(app.tools) for app in apps), sum(len(app.lines) for app in apps)
        print(*problems, f"{name}: {len(apps)} apps, {tools} tools, {lines} requests, {len(problems)} wrong", sep="\n")
        failed |= bool(problems)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
