"""What the reader learns from: requests with their calls, and the words that each argument came from."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

Span = tuple[int, int]
"""Characters [start, end) of a text."""

Path = tuple[str | int, ...]
"""A place in a call's arguments: `("room",)`, `("tags", 1)`, `("items", 0, "name")`."""

Tool = dict[str, Any]
"""`{"name", "description", "parameters"}`, the last being a JSON Schema."""

LOCATION = -1
"""The `Argument.source` of a value that the `location` fact gives."""


@dataclass(frozen=True)
class Argument:
    """One scalar of a call. A parameter with no `Argument` is taught as absent.

    A choice is taught by its `value`, and may have no `span`. Anything else is taught by its `span`; with none, the
    parameter is left out of the loss.
    """

    path: Path
    value: Any = None
    span: Span | None = None
    source: int = 0  # How many turns back the span lies, or LOCATION.


@dataclass(frozen=True)
class Call:
    """A call that a request speaks of, whether or not it can be made."""

    tool: str
    arguments: tuple[Argument, ...] = ()
    clause: Span | None = None  # Its part of the request, where that is known.
    negated: bool = False
    labelled: bool = True  # False when only the tool is known, and nothing of its arguments.


@dataclass(frozen=True)
class Example:
    """One turn. With no calls, no tool of the app serves it."""

    text: str
    calls: tuple[Call, ...] = ()  # In spoken order.
    before: Example | None = None
    follows: bool = False  # It leans on `before`, rather than merely coming after it.
    amends: bool = False  # It corrects or completes the calls of `before`.
    location: str | None = None


@dataclass
class App:
    """Tools that are offered together, with requests for them. A tool that an example does not call is wrong for it."""

    name: str
    tools: list[Tool]
    examples: list[Example] = field(default_factory=list)
