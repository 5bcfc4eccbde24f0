"""Adds cases to suite files, keeping their comments."""

import io
import shutil
import threading
import uuid
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from needle import suites
from needle.documents import Document
from needle.errors import FileError, NeedleError

_saving = threading.Lock()


class OtherToolsError(NeedleError):
    """The suite declares other tools than those that the case was tried on."""


def to_yaml(value: Any) -> str:
    yaml, text = _yaml(), io.StringIO()
    if isinstance(value, dict):
        yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(value, text)
    return text.getvalue()


def save_case(path: Path, tools: list[dict[str, Any]], system: str, case: dict[str, Any], replace_tools: bool) -> int:
    """Adds a case, in place of one that asks the same, and returns its line. On any error the file stays as it was."""
    with _saving:
        if path.exists():
            document, other_tools = Document(path), suites.load(path).tools != tools
            meant, editable = document.value, _editable(document)
            if other_tools and isinstance(meant["tools"], str):
                raise FileError(f"{path.name} takes other tools from {meant['tools']}: save elsewhere")
            if other_tools and not replace_tools:
                raise OtherToolsError(f"{path.name} has other tools than this turn had")
            if other_tools:
                meant["tools"] = editable["tools"] = tools
        else:
            meant, editable = (
                {**({"system": system} if system else {}), "tools": tools, "cases": []} for _ in range(2)
            )

        case = {**case, "system": case.get("system", system)}
        if case["system"] == meant.get("system", ""):
            del case["system"]
        asked = [_question(each) for each in [*meant["cases"], case]]
        index = asked.index(asked[-1])
        for cases in (meant["cases"], editable["cases"]):
            if index < len(cases):
                cases[index] = case
            else:
                cases.append(case)

        text = to_yaml(editable)
        if Document(path, text).value != meant:
            raise FileError(f"{path.name} cannot be rewritten without changing it: save elsewhere")
        line = suites.load(path, text).cases[index].line
        _replace(path.resolve(), text)
        return line


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes, yaml.default_flow_style, yaml.width = True, None, 1 << 20
    return yaml


def _editable(document: Document) -> Any:
    try:
        return _yaml().load(document.text)
    except (YAMLError, ValueError) as error:
        raise FileError(f"{document.path.name} cannot be rewritten: {error}") from None


def _question(case: dict[str, Any]) -> tuple[Any, ...]:
    return case.get("query"), case.get("before", []), case.get("system")


def _replace(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        partial.write_text(text, encoding="utf-8")
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
