"""Reads `*.apps` files (FORMAT.md) into tools and unexpanded request lines."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from needle.train.examples import Tool

SCALARS: dict[str, dict[str, Any]] = {
    "str": {"type": "string"},
    "int": {"type": "integer"},
    "num": {"type": "number"},
    "bool": {"type": "boolean"},
    "email": {"type": "string", "format": "email"},
    "uri": {"type": "string", "format": "uri"},
    "date": {"type": "string", "format": "date"},
    "time": {"type": "string", "format": "time"},
    "datetime": {"type": "string", "format": "date-time"},
}
NUMBER = r"-?\d+(?:\.\d+)?(?:e-?\d+)?"
PARAMETER = re.compile(
    rf"(?P<name>[^\s*]+)(?P<required>\*)?\s+(?P<type>\w+)(?:\((?P<options>.*?)\))?(?P<list>\[\])?"
    rf"(?:\s+(?P<low>{NUMBER})?\.\.(?P<high>{NUMBER})?)?\s*(?::\s*(?P<description>.*))?"
)


class CorpusError(ValueError):
    """A line that breaks the format."""


@dataclass(frozen=True)
class Line:
    """A request as written, with its marks and templates."""

    sign: str
    template: str
    tool: str | None
    before: Line | None
    where: str


@dataclass
class WrittenApp:
    name: str
    pools: dict[str, list[str]]
    tools: dict[str, Tool] = field(default_factory=dict)
    lines: list[Line] = field(default_factory=list)


def number(text: str) -> int | float:
    return int(text) if re.fullmatch(r"-?\d+", text) else float(text)


def _parameter_schema(match: re.Match[str]) -> dict[str, Any]:
    kind, schema = match["type"], dict[str, Any]()
    if kind in ("enum", "intenum") and match["options"]:
        options = [option.strip() for option in match["options"].split(",")]
        schema = {"type": "string", "enum": options}
        if kind == "intenum":
            schema = {"type": "integer", "enum": [int(option) for option in options]}
    elif kind in SCALARS:
        schema = dict(SCALARS[kind])
    else:
        raise CorpusError(f"unknown type {kind!r}")
    for key, bound in (("minimum", match["low"]), ("maximum", match["high"])):
        if bound:
            schema[key] = number(bound)
    if match["list"]:
        schema = {"type": "array", "items": schema}
    if match["description"]:
        schema["description"] = match["description"]
    return schema


def _add_parameter(tool: Tool, text: str) -> None:
    match = PARAMETER.fullmatch(text)
    if not match:
        raise CorpusError("a parameter is `name[*] type [bounds][: description]`")
    owner = tool["parameters"]
    for part in (parts := match["name"].split(".")):
        name = part.removesuffix("[]")
        if match["required"] and name not in owner.setdefault("required", []):
            owner["required"].append(name)
        if part is parts[-1]:
            owner["properties"][name] = _parameter_schema(match)
            return
        record: dict[str, Any] = {"type": "object", "properties": {}}
        child = owner["properties"].setdefault(name, record if name == part else {"type": "array", "items": record})
        owner = child.get("items", child)
        if "properties" not in owner:
            raise CorpusError(f"{name} is not an object")


def _add_line(apps: list[WrittenApp], pools: dict[str, list[str]], text: str, where: str) -> None:
    head, _, rest = text.partition(" ")
    if head == "pool":
        name, _, values = rest.partition(":")
        pools[name.strip()] = [value.strip() for value in re.split(r"(?<!\\),", values)]
        return
    if head == "app":
        apps.append(WrittenApp(rest.strip(), pools))
        return
    if not apps:
        raise CorpusError("no `app` line before this")
    app = apps[-1]
    tool = next(reversed(app.tools), None)
    if head == "tool":
        name, _, description = (part.strip() for part in rest.partition(":"))
        if name in app.tools:
            raise CorpusError(f"a second tool named {name}")
        app.tools[name] = {"name": name, "description": description, "parameters": {"type": "object", "properties": {}}}
    elif not head and tool:
        _add_parameter(app.tools[tool], rest.strip())
    elif head in (">", "-"):
        app.lines.append(Line(head, rest.strip(), tool, None, where))
    elif head in ("+", "&") and app.lines:
        app.lines.append(Line(head, rest.strip(), tool, app.lines[-1], where))
    else:
        raise CorpusError("not a line of the format")


def read(path: Path, problems: list[str]) -> list[WrittenApp]:
    """The file's apps. A wrong line is left out and described in `problems`."""
    apps: list[WrittenApp] = []
    pools = {"digit": list("0123456789")}
    for count, text in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if text.strip() and not text.startswith("#"):
            try:
                _add_line(apps, pools, text.rstrip(), f"{path.name}:{count}")
            except ValueError as error:
                problems.append(f"{path.name}:{count}: {error}")
    return apps
