"""Python values as JSON."""

import dataclasses
import datetime
import json
import math
import numbers
from collections.abc import Mapping, Sequence, Set
from enum import Enum
from typing import Any


def plain(value: Any) -> Any:
    """The nearest thing that JSON can hold. What has no such form becomes its `str`."""
    match value:
        case Enum():
            return plain(value.value)
        case None | bool() | int() | str():
            return value
        case bytes():
            return value.decode(errors="replace")
        case datetime.date() | datetime.time():
            return value.isoformat()
        case Mapping():
            return {str(plain(key)): plain(member) for key, member in value.items()}
        case Sequence() | Set():
            return [plain(item) for item in value]
        case type():
            return str(value)
    if hasattr(value, "model_dump"):
        return plain(value.model_dump(mode="json", by_alias=True))
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars.
        return plain(value.tolist())
    if isinstance(value, numbers.Number) and not isinstance(value, complex):
        number = float(value)  # type: ignore[arg-type]
        return number if math.isfinite(number) else None
    return str(value)


def encode(value: Any) -> bytes:
    """UTF-8 JSON, in which a lone surrogate becomes a question mark."""
    return json.dumps(plain(value), ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
