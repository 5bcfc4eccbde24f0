"""The numbers, dates and times that the core can read in a text."""

from __future__ import annotations

import ctypes
import json
from typing import Any

from needle import _native


def inspect_value(request: dict[str, Any]) -> dict[str, Any]:
    """Calls `needle_inspect_value`, which core/src/values/inspect.h describes. Its positions are in bytes."""
    function = _native.library().needle_inspect_value
    encoded = json.dumps(request, ensure_ascii=False).encode(errors="replace")
    capacity = 4096
    while True:
        buffer = ctypes.create_string_buffer(capacity)
        output = _native.Output(buffer, capacity, 0)
        status = function(encoded, ctypes.c_size_t(len(encoded)), ctypes.byref(output))
        if status != _native.BUFFER_TOO_SMALL:
            _native.check(status, f"values cannot be read for {request.get('name')!r} on {request.get('date')!r}")
            reply: dict[str, Any] = json.loads(buffer.raw[: output.length])
            return reply
        capacity = output.length


def find_values(
    text: str, name: str, schema: dict[str, Any], *, tool: str = "", date: str | None = None, locale: str | None = None
) -> list[tuple[tuple[int, int], Any]]:
    """Each mention that the parameter could take, in order: its characters [start, end), and its value.

    `date` and `locale` are written as in the facts. With no date, the clock is read. A plain string has no mentions.
    """
    reply = inspect_value({"text": text, "tool": tool, "name": name, "schema": schema, "date": date, "locale": locale})
    encoded = text.encode(errors="replace")

    def characters(offset: int) -> int:
        return len(encoded[:offset].decode())

    return [
        ((characters(mention["start"]), characters(mention["end"])), mention["value"])
        for mention in reply["mentions"]
        if mention["status"] == "ok"
    ]
