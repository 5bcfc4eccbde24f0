"""Writes the contract fixtures as one JSON file, with every shorthand spelt out: python scripts/fixtures_json.py OUT

tests/fixtures/README.md describes the result.
"""

import json
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "python"))

from needle.documents import Document  # noqa: E402

FILES = sorted((ROOT / "tests/fixtures").glob("*.yaml"))


def expand(value: Any) -> Any:
    """Builds the strings that are too long to write out."""
    match value:
        case {"$repeat": [text, count]}:
            return "".join(text.replace("$n", str(number)) for number in range(count))
        case {"$join": parts}:
            return "".join(map(expand, parts))
        case dict():
            return {key: expand(member) for key, member in value.items()}
        case list():
            return [expand(item) for item in value]
    return value


def json_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def spell_step(written: dict[str, Any]) -> dict[str, Any]:
    step = dict(written)
    expect = dict(step.pop("expect", {}))
    if "submit" in step:
        step["submit"] = json_text(step["submit"])
    if "calls" in step:
        expect["function_calls"] = {"$exact": step.pop("calls")}
        expect.setdefault("type", "call" if written["calls"] else "refuse")
        expect.setdefault("success", True)
    if "record" in step:
        expect["record"] = {"$exact": step.pop("record")}
    return {**step, "expect": expect}


def spell_case(path: Path, shared: dict[str, Any], written: dict[str, Any]) -> dict[str, Any]:
    steps = [{"query": query} for query in written.get("before", [])] + written.get("steps", [])
    if "query" in written:
        steps.append({key: written[key] for key in ("query", "calls", "expect") if key in written})
    return {
        "name": f"{path.stem}: {written['description']}",
        "tools": json_text(written.get("tools", shared.get("tools", []))),
        "system": written.get("system", shared.get("system", "")),
        "generator": written.get("generator", shared.get("generator", False)),
        "error": written.get("error", []),
        "steps": [spell_step(step) for step in steps],
    }


def load(path: Path) -> list[dict[str, Any]]:
    fixtures = expand(Document(path).value)
    return [spell_case(path, fixtures, case) for case in fixtures["cases"]]


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    cases = [case for path in FILES for case in load(path)]
    Path(sys.argv[1]).write_text(json.dumps(cases, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
