"""Fills one record from a passage."""

import functools
import threading
from collections.abc import Mapping
from typing import Any, TypeVar, overload

from needle import _handles, _json, _native
from needle._handles import Model, StrPath
from needle.errors import ExtractionError
from needle.tools import Tool, ToolLike

Record = TypeVar("Record")

_KEPT = 16  # The schemas that stay compiled and encoded between calls.
_TOOL_KEYS = {"function", "parameters", "input_schema", "inputSchema"}


@overload
def extract(  # type: ignore[overload-overlap]  # A class is a callable too.
    text: str, schema: type[Record], system: str | None = None, weights: StrPath | None = None
) -> Record | None: ...
@overload
def extract(
    text: str, schema: ToolLike, system: str | None = None, weights: StrPath | None = None
) -> dict[str, Any] | None: ...
def extract(text: str, schema: ToolLike, system: str | None = None, weights: StrPath | None = None) -> Any:
    """The record that `text` gives, or None if it gives none.

    Args:
        schema: A Pydantic model or a dataclass, for an instance of it. A tool or a JSON Schema, for a dict.
        system: Facts, such as the date that "next Friday" counts from.
        weights: A model file, in place of the base model.

    Raises:
        ExtractionError: The passage is too large, or is not valid Unicode.
    """
    return extract_with(Model.open(weights), text, schema, system)


def extract_with(
    model: Model, text: str, schema: ToolLike, system: str | None, threads: int = 1, kernels: str | None = None
) -> Any:
    tool = _class_tool(schema) if isinstance(schema, type) else Tool.of(schema)
    agent, lock = _reader(model, _json.encode([_as_tool(tool.schema)]), threads, kernels)
    with lock:
        agent.set_facts(system or "")
        response = agent.turn("needle_extract", text)
    if not response["success"]:
        raise ExtractionError(response["error"], response["error_code"])
    if not response["function_calls"]:
        return None
    arguments = response["function_calls"][0]["arguments"]
    return tool.handler(**arguments) if tool.handler and isinstance(schema, type) else arguments


def _as_tool(schema: Mapping[str, Any]) -> Mapping[str, Any]:
    if _TOOL_KEYS & schema.keys():
        return schema
    name = schema.get("name") or schema.get("title") or "record"
    return {"name": name, "description": schema.get("description", ""), "parameters": schema}


@functools.lru_cache(_KEPT)
def _class_tool(schema: type) -> Tool:
    return Tool.of(schema)


@functools.lru_cache(_KEPT)
def _reader(model: Model, tools: bytes, threads: int, kernels: str | None) -> tuple[_handles.Agent, threading.Lock]:
    options = _native.AgentOptions(threads=threads)
    options.tools, options.tools_length = _handles.sized(tools)
    options.kernels, options.kernels_length = _handles.sized(kernels or "")
    return _handles.Agent(model, options, 4096), threading.Lock()
