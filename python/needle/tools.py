"""Tools: a declaration for the model, and something to call."""

import functools
import inspect
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar, Union, get_origin, overload

from needle import _json
from needle._hints import Compiler
from needle._members import Scope, documentation, underlying
from needle.errors import SchemaError

_Target = TypeVar("_Target", bound=Callable[..., Any])
_OPTIONS = "__needle_options__"

ToolLike = Union["Tool", Callable[..., Any], Mapping[str, Any]]
Tools = Iterable[ToolLike] | ToolLike | str | bytes


@dataclass(frozen=True)
class Tool:
    """A schema, in any shape that the core reads, and a handler that `run` calls with the arguments as keywords."""

    schema: Mapping[str, Any]
    handler: Callable[..., Any] | None = None

    @property
    def name(self) -> str:
        nested = self.schema.get("function")
        return str((nested if isinstance(nested, Mapping) else self.schema).get("name") or "")

    @classmethod
    def of(cls, target: ToolLike) -> "Tool":
        """The tool that a function, a Pydantic model, a dataclass, a TypedDict or a schema stands for."""
        if isinstance(target, Tool):
            return target
        if isinstance(target, Mapping):
            return cls(target)
        if not callable(target):
            raise SchemaError(f"{target!r} is no tool: give a function, a class or a schema")
        holder = underlying(target)
        # A subclass does not inherit its base's name and options.
        options = getattr(target, "__dict__", {}).get(_OPTIONS) or getattr(holder, "__dict__", {}).get(_OPTIONS)
        return _describe(target, **(options or {"scope": {}}))


def _describe(
    target: Callable[..., Any], scope: Scope, name: str | None = None, description: str | None = None, **flags: bool
) -> Tool:
    holder = underlying(target)
    name = name or str(getattr(holder, "__name__", type(holder).__name__))
    description = documentation(target)[0] if description is None else description
    compiler = Compiler(name, scope)
    codec = compiler.call(target)
    parameters = {key: value for key, value in codec.schema.items() if key not in ("title", "description")}
    schema = {
        "name": name,
        **({"description": description} if description else {}),
        "parameters": {**parameters, **({"$defs": compiler.definitions} if compiler.definitions else {})},
        **{flag: True for flag, on in flags.items() if on},
    }
    return Tool(schema, lambda **arguments: codec.read(arguments))


@overload
def tool(target: _Target, /) -> _Target: ...
@overload
def tool(
    *, name: str | None = None, description: str | None = None, confirm: bool = False, allow_text: bool = False
) -> Callable[[_Target], _Target]: ...
def tool(
    target: Any = None,
    /,
    *,
    name: str | None = None,
    description: str | None = None,
    confirm: bool = False,
    allow_text: bool = False,
) -> Any:
    """Marks a function or a class as a tool, and leaves it callable as it was.

    Args:
        name: In place of the function's.
        description: In place of the docstring's.
        confirm: `run` executes it only when the agent's `approve` hook agrees.
        allow_text: The agent may answer in prose, if it has a generator.
    """
    # Hints in quotes are resolved when an agent is made, by which time the types of an enclosing function are gone.
    names = sys._getframe(1).f_locals
    scope = {key: value for key, value in names.items() if isinstance(value, type) or get_origin(value)}
    options = {"scope": scope, "name": name, "description": description, "confirm": confirm, "allow_text": allow_text}

    def mark(target: Any) -> Any:
        if inspect.ismethod(target) or inspect.isbuiltin(target):  # They take no attributes.
            target = functools.partial(target)
        setattr(target, _OPTIONS, options)
        return target

    return mark if target is None else mark(target)


def declare(tools: Tools | None) -> tuple[bytes, dict[str, Callable[..., Any]]]:
    """The JSON for the core, and the handlers by name."""
    if isinstance(tools, str):
        return tools.encode(errors="surrogatepass"), {}
    if isinstance(tools, bytes):
        return tools, {}
    if isinstance(tools, Mapping):
        return _json.encode(tools), {}
    listed = [] if tools is None else [tools] if isinstance(tools, Tool) or callable(tools) else tools
    found = [Tool.of(each) for each in listed]
    return _json.encode([each.schema for each in found]), {each.name: each.handler for each in found if each.handler}
