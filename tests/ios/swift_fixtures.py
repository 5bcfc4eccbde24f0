"""Rewrites the copy of the contract fixtures that `swift test` reads: python tests/ios/swift_fixtures.py

The copy is committed, so that a plain checkout needs no Python. It is what scripts/fixtures_json.py writes, except that
`$repeat` and `$join` are left for the runner to build, which saves over a megabyte.
"""

import json
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts"))

import fixtures_json  # noqa: E402

COPY = ROOT / "ios/Tests/NeedleTests/fixtures.json"


class Built(str):
    """A long string that remembers how it was built."""

    def __new__(cls, recipe):
        built = super().__new__(cls, fixtures_json.expand(recipe))
        built.recipe = recipe
        return built


def build(value):
    match value:
        case {"$repeat": _} | {"$join": _}:
            return Built(value)
        case dict():
            return {key: build(member) for key, member in value.items()}
        case list():
            return [build(item) for item in value]
    return value


def unbuild(value):
    match value:
        case Built():
            return value.recipe
        case dict():
            return {key: unbuild(member) for key, member in value.items()}
        case list():
            return [unbuild(item) for item in value]
    return value


def text():
    """A case a line."""
    lines = []
    for path in fixtures_json.FILES:
        fixtures = build(fixtures_json.Document(path).value)
        for case in fixtures["cases"]:
            lines.append(json.dumps(unbuild(fixtures_json.spell_case(path, fixtures, case)), ensure_ascii=False))
    return "[\n" + ",\n".join(lines) + "\n]\n"


if __name__ == "__main__":
    COPY.write_text(text(), encoding="utf-8")
