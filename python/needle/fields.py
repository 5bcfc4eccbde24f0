"""Descriptions and constraints for one parameter."""

import inspect
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

UNSET: Any = inspect.Parameter.empty

# Field's constraints, which Pydantic and annotated-types also name thus, as JSON Schema keywords.
_KEYWORDS = {
    "description": "description",
    "enum": "enum",
    "ge": "minimum",
    "le": "maximum",
    "gt": "exclusiveMinimum",
    "lt": "exclusiveMaximum",
    "multiple_of": "multipleOf",
    "min_length": "minLength",
    "max_length": "maxLength",
    "pattern": "pattern",
    "format": "format",
    "min_items": "minItems",
    "max_items": "maxItems",
    "unique_items": "uniqueItems",
}


@dataclass(frozen=True, eq=False)
class FieldInfo:
    default: Any
    keywords: dict[str, Any]


def Field(
    default: Any = UNSET,
    *,
    description: str | None = None,
    enum: Iterable[Any] | None = None,
    const: Any = UNSET,
    ge: float | None = None,
    le: float | None = None,
    gt: float | None = None,
    lt: float | None = None,
    multiple_of: float | None = None,
    min_length: int | None = None,
    max_length: int | None = None,
    pattern: str | None = None,
    format: str | None = None,
    min_items: int | None = None,
    max_items: int | None = None,
    unique_items: bool | None = None,
) -> Any:
    """Describes a parameter, as its default (`level: int = Field(le=100)`) or in `Annotated[int, Field(le=100)]`."""
    enum = None if enum is None else list(enum)
    given = locals()
    keywords = {keyword: given[name] for name, keyword in _KEYWORDS.items() if given[name] is not None}
    if const is not UNSET:
        keywords["const"] = const
    return FieldInfo(UNSET if default is ... else default, keywords)


def field_info(marker: Any) -> FieldInfo | None:
    """Reads our Field, Pydantic's, or a constraint of annotated-types. None for anything else."""
    if isinstance(marker, FieldInfo):
        return marker
    if type(marker).__module__.partition(".")[0] not in ("pydantic", "annotated_types"):
        return None
    is_field = hasattr(marker, "is_required")
    keywords = {
        keyword: value
        for part in [marker, *(marker.metadata if is_field else ())]
        for name, keyword in _KEYWORDS.items()
        if (value := getattr(part, name, None)) is not None
    }
    has_default = is_field and not marker.is_required()
    return FieldInfo(marker.get_default(call_default_factory=True) if has_default else UNSET, keywords)
