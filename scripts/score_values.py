"""Scores the core's values on the English specs of Recognizers-Text. docs/values.md gives the method.

Run `python -m scripts.score_values CORPORA`, where the folder holds recognizers_text.tar.xz.
"""

from __future__ import annotations

import argparse
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from needle.train.values import inspect_value
from scripts.base_model.importers.archives import parse, texts

# For each file of numbers: the kind that it is reported as.
NUMBERS = {
    "NumberModel": "number",
    "OrdinalModel": "ordinal",
    "PercentModel": "percentage",
    "CurrencyModel": "money",
    "DimensionModel": "measure",
    "TemperatureModel": "temperature",
    "AgeModel": "age",
}
# For each type of DateTimeModel that is one value: its kind, and its parameter's schema.
CALENDAR = {
    "datetimeV2.date": ("date", {"type": "string", "format": "date"}),
    "datetimeV2.time": ("time", {"type": "string", "format": "time"}),
    "datetimeV2.datetime": ("date-time", {"type": "string", "format": "date-time"}),
    "datetimeV2.duration": ("duration", {"type": "number", "description": "In seconds"}),
}
ANY_DATE = "2016-11-07"  # For the specs that give none.
UNIT_WORDS = {"C": "Celsius", "F": "Fahrenheit", "K": "Kelvin"}


@dataclass(frozen=True)
class Mention:
    kind: str
    text: str
    start: int
    end: int
    schema: dict[str, Any]
    date: str | None
    readings: list[float] | list[str]  # Any of them is right. None is, where the mention cannot exist.


def _numbers(values: list[Any]) -> list[float]:
    try:
        return [float(str(value).removesuffix("%")) for value in values]
    except ValueError:
        return []


def _mention(file: str, spec: dict[str, Any], result: dict[str, Any]) -> Mention | None:
    """What a result expects, unless it is no single value."""
    resolution = result.get("Resolution") or {}
    place = (spec["Input"], result["Start"], result["End"] + 1)
    if file in NUMBERS:
        unit = resolution.get("unit", "percent" if file == "PercentModel" else None)
        schema = {"type": "number", "description": f"In {UNIT_WORDS.get(unit, unit)}" if unit else ""}
        numbers = _numbers([resolution.get("value")])
        return Mention(NUMBERS[file], *place, schema, None, numbers) if numbers else None
    if result["TypeName"] not in CALENDAR or not resolution:
        return None
    kind, schema = CALENDAR[result["TypeName"]]
    values = [value["value"] for value in resolution["values"] if value["value"] != "not resolved"]
    readings = _numbers(values) if kind == "duration" else [value.replace(" ", "T") for value in values]
    date = spec.get("Context", {}).get("ReferenceDateTime", ANY_DATE)[:19]
    return Mention(kind, *place, schema, date, readings)


def _read(mention: Mention) -> Any:
    """The value at the first place in the mention's words where there is one; None if it is refused or absent."""
    request = {"text": mention.text, "name": "value", "schema": mention.schema, "date": mention.date}
    for at in range(mention.start, mention.end):
        if found := inspect_value(request | {"offset": len(mention.text[:at].encode())})["mentions"]:
            return found[0].get("value")
    return None


def _outcome(mention: Mention, value: Any) -> str:
    if value is None:
        return "no value" if mention.readings else "right"
    same = (value == right if isinstance(right, str) else math.isclose(value, right) for right in mention.readings)
    return "right" if any(same) else "wrong"


def _results(corpora: Path) -> Iterator[tuple[str, dict[str, Any], dict[str, Any]]]:
    patterns = [f"*/English/{file}.json" for file in (*NUMBERS, "DateTimeModel")]
    for name, text in texts(corpora, "recognizers_text", *patterns):
        for spec in parse(text):
            for result in spec["Results"]:
                result.setdefault("TypeName", result.get("Typename"))  # A few specs spell it so.
                yield PurePosixPath(name).stem, spec, result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds recognizers_text.tar.xz")
    parser.add_argument("--errors", action="store_true", help="list each mention that is not right")
    options = parser.parse_args()

    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    left_out: Counter[str] = Counter()
    for file, spec, result in _results(options.corpora):
        if not (mention := _mention(file, spec, result)):
            left_out[result["TypeName"]] += 1
            continue
        value = _read(mention)
        outcome = _outcome(mention, value)
        outcomes[mention.kind][outcome] += 1
        if options.errors and outcome != "right":
            words = mention.text[mention.start : mention.end]
            print(f"{mention.kind}: {words!r} gave {value}, not {mention.readings}", mention.date or "")

    print("| Kind | Mentions | Right | Wrong | No value |\n|---|--:|--:|--:|--:|")
    for kind, counts in [*sorted(outcomes.items()), ("all", sum(outcomes.values(), Counter[str]()))]:
        shares = " | ".join(f"{counts[outcome] / counts.total():.1%}" for outcome in ("right", "wrong", "no value"))
        print(f"| {kind} | {counts.total():,} | {shares} |")
    print("\nLeft out:", ", ".join(f"{count} {name}" for name, count in left_out.most_common()))


if __name__ == "__main__":
    main()
