"""Rewrites the corpora's many dialects of tool description as JSON Schema."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from needle.train.examples import Tool

_TYPES = {
    "string": ("str", "string", "date", "datetime", "time"),
    "integer": ("int", "integer"),
    "number": ("float", "number", "double"),
    "boolean": ("bool", "boolean"),
    "array": ("list", "array", "tuple", "set"),
    "object": ("dict", "object"),
}
_KEPT = ("description", "enum", "format", "minimum", "maximum", "default")


def _schema(source: Mapping[str, Any]) -> dict[str, Any]:
    outer, *inner = re.findall(r"[a-z]+", str(source.get("type", "")).lower()) or [""]
    kind = next((kind for kind, names in _TYPES.items() if outer in names), "string")
    schema: dict[str, Any] = {"type": kind} | {key: source[key] for key in _KEPT if source.get(key) not in (None, "")}
    if kind == "array":
        schema["items"] = _schema(source.get("items") or {"type": inner[0] if inner else "string"})
        if "enum" in schema:
            schema["items"]["enum"] = schema.pop("enum")
    elif kind == "object":
        schema |= _object(source.get("properties", {}), source.get("required"))
    return schema


def _object(properties: Mapping[str, Any], required: Any) -> dict[str, Any]:
    fields = {name: _schema(source) for name, source in properties.items() if isinstance(source, Mapping)}
    names = [name for name in required if name in fields] if isinstance(required, list) else []
    return {"type": "object", "properties": fields} | ({"required": names} if names else {})


def tool(name: str, description: str, properties: Mapping[str, Any], required: Iterable[str] = ()) -> Tool:
    return {"name": name, "description": description.strip(), "parameters": _object(properties, list(required))}


def from_function(source: Mapping[str, Any]) -> Tool:
    """A tool whose parameters are already laid out as a JSON Schema object."""
    schema = source.get("parameters") or source.get("arguments") or {}
    return tool(source["name"], source.get("description", ""), schema.get("properties", {}), schema.get("required", ()))


def from_api(source: Mapping[str, Any]) -> Tool:
    """A tool in the layout of Seal-Tools and NesTools."""
    return tool(source["api_name"], source["api_description"], source["parameters"], source.get("required", ()))


def coerce(value: Any, schema: Mapping[str, Any]) -> Any:
    """The value in its parameter's type, where a corpus wrote 45 as "45" or the reverse."""
    kind = schema.get("type")
    if isinstance(value, list) and kind == "array":
        return [coerce(item, schema["items"]) for item in value]
    if isinstance(value, dict) and kind == "object":
        return {name: coerce(inner, schema["properties"].get(name, {})) for name, inner in value.items()}
    if isinstance(value, str) and kind in ("integer", "number") and re.fullmatch(r"-?\d+(\.\d+)?", value):
        return float(value) if "." in value else int(value)
    if isinstance(value, str) and kind == "boolean":
        return {"true": True, "false": False}.get(value.lower(), value)
    return str(value) if kind == "string" and type(value) in (int, float) else value
