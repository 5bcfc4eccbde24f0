"""What the page can ask for. Each public method is an endpoint, and its parameters are the members of the body."""

import functools
import json
import re
from pathlib import Path
from typing import Any

from needle import suites
from needle._handles import Model
from needle.documents import Document
from needle.errors import NeedleError, UsageError
from needle.playground import saving
from needle.playground.conversations import Conversations
from needle.responses import Response
from needle.tools import Tool

_SUFFIX = ".needle.yaml"
_PRESETS = Path(__file__).with_name("presets")
_SUGGESTIONS = 6


class Api:
    """Saves suites in `folder`, and opens with the tools of `first`. `options` are those of Needle."""

    def __init__(self, folder: Path, first: Path | None = None, **options: Any) -> None:
        self._folder, self._first = folder, first
        self._conversations = Conversations(**options)
        with self._conversations.open_agent([], None) as agent:
            self._model = {**Model.open(options.get("weights")).description, "kernels": agent.kernels}
        if first:
            suites.load_tools(first)

    def model(self) -> dict[str, Any]:
        return self._model

    def presets(self) -> list[dict[str, Any]]:
        own = dict.fromkeys(path.resolve() for path in [self._first, *sorted(self._folder.glob(f"*{_SUFFIX}"))] if path)
        return [_preset(path, path in own) for path in [*own, *sorted(_PRESETS.glob("*.yaml"))]]

    def check(self, tools: object) -> dict[str, Any]:
        declared, places = _read_tools(tools)
        self._conversations.open_agent(declared, places).close()
        return {"names": [Tool(each).name for each in declared]}

    def complete(self, tools: object, query: str, system: str = "", conversation: str = "") -> Response:
        return self._conversations.complete(conversation, *_read_tools(tools), system, query)

    def reset(self, conversation: str = "") -> dict[str, Any]:
        self._conversations.reset(conversation)
        return {}

    def save(self, suite: str, tools: object, case: object, system: str = "", replace: bool = False) -> dict[str, Any]:
        if not re.fullmatch(r"\w[\w-]{0,63}", suite):
            raise UsageError("a suite's name is up to 64 letters, digits, hyphens and underscores")
        if not isinstance(case, dict):
            raise UsageError("`case` must be an object")
        self.check(tools)
        path = self._folder / f"{suite}{_SUFFIX}"
        return {"path": str(path), "line": saving.save_case(path, _read_tools(tools)[0], system, case, replace)}


def _read_tools(tools: object) -> tuple[list[dict[str, Any]], suites.ToolPlaces]:
    """A string is YAML or JSON text, as the editor holds it."""
    return _parse_tools(tools if isinstance(tools, str) else json.dumps(tools))


@functools.lru_cache(4)  # Every turn of a conversation brings the same text.
def _parse_tools(text: str) -> tuple[list[dict[str, Any]], suites.ToolPlaces]:
    return suites.load_tools("tools", text)


def _preset(path: Path, own: bool) -> dict[str, Any]:
    preset = {"name": re.sub(r"[^\w-]", "-", path.name.partition(".")[0]), "file": path.name if own else None}
    try:
        tools, system = suites.load_tools(path)[0], suites.load_facts(path)
        written = Document(path).value
        cases = suites.load(path).cases if isinstance(written, dict) and "cases" in written else []
    except NeedleError as error:
        return {**preset, "error": str(error)}
    requests = [case.query for case in cases if not case.before][:_SUGGESTIONS]
    return {**preset, "tools": saving.to_yaml(tools), "system": system or "", "requests": requests}
