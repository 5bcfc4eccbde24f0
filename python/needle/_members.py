"""The parameters of a function, or the fields of a class, in one form."""

import dataclasses
import functools
import inspect
import typing
from collections.abc import Iterator, Mapping
from types import SimpleNamespace
from typing import Annotated, Any, get_args, get_origin

from needle import _docstrings
from needle.fields import UNSET, field_info

Scope = Mapping[str, Any]  # Local names that an annotation in quotes may use.


@dataclasses.dataclass(frozen=True)
class Member:
    name: str
    hint: Any
    required: bool
    default: Any = UNSET
    description: str | None = None
    positional: bool = False
    default_in_field: bool = False  # Then Python does not supply it, and we must.


def is_typed_dict(hint: Any) -> bool:
    return isinstance(hint, type) and hasattr(hint, "__required_keys__")


def is_pydantic(hint: Any) -> bool:
    return isinstance(hint, type) and hasattr(hint, "model_json_schema")


def is_record(hint: Any) -> bool:
    """A dataclass, a TypedDict or a NamedTuple."""
    return isinstance(hint, type) and (
        dataclasses.is_dataclass(hint) or is_typed_dict(hint) or hasattr(hint, "_fields")
    )


def underlying(target: Any) -> Any:
    """What holds a callable's name, docstring and annotations."""
    while isinstance(target, functools.partial):
        target = target.func
    return target


def documentation(target: Any) -> tuple[str, dict[str, str]]:
    target = underlying(target)
    made_up = isinstance(target, type) and (target.__doc__ or "").startswith(f"{target.__name__}(")
    return _docstrings.parse(None if made_up else target.__doc__)


def members_of(target: Any, scope: Scope) -> Iterator[Member]:
    descriptions = documentation(target)[1]
    for member in _keys(target, scope) if is_typed_dict(target) else _parameters(target, scope):
        yield dataclasses.replace(member, description=descriptions.get(member.name))


def _class_hints(target: type, scope: Scope) -> dict[str, Any]:
    return typing.get_type_hints(target, localns={**scope, target.__name__: target}, include_extras=True)


def _keys(target: Any, scope: Scope) -> Iterator[Member]:
    for name, hint in _class_hints(target, scope).items():
        wrapper = getattr(get_origin(hint), "_name", None)
        if wrapper in ("Required", "NotRequired"):
            yield Member(name, get_args(hint)[0], wrapper == "Required")
        else:
            yield Member(name, hint, name in target.__required_keys__)


def _parameters(target: Any, scope: Scope) -> Iterator[Member]:
    bound = target.keywords if isinstance(target, functools.partial) else {}
    parameters = [
        parameter
        for parameter in inspect.signature(target).parameters.values()
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD) and parameter.name not in bound
    ]
    if is_record(target):
        hints = _class_hints(target, scope)
    else:
        # Only these annotations are resolved: the return type may name something imported for type checkers alone.
        written = {each.name: each.annotation for each in parameters if each.annotation is not UNSET}
        source = inspect.unwrap(underlying(target))
        names = getattr(source if inspect.isroutine(source) else type(source).__call__, "__globals__", {})
        hints = typing.get_type_hints(SimpleNamespace(__annotations__=written), names, scope, include_extras=True)
    for parameter in parameters:
        yield _member(parameter, hints.get(parameter.name, UNSET))


def _member(parameter: inspect.Parameter, hint: Any) -> Member:
    marker = field_info(parameter.default)
    default = marker.default if marker else parameter.default
    if isinstance(hint, dataclasses.InitVar):
        hint = hint.type
    if hint is UNSET:
        hint = type(default) if type(default) in (bool, int, float) else str
    if marker:
        hint = Annotated[hint, marker]
    if default is UNSET and get_origin(hint) is Annotated:
        defaults = (info.default for info in map(field_info, get_args(hint)[1:]) if info)
        default = next((value for value in defaults if value is not UNSET), UNSET)
    return Member(
        parameter.name,
        hint,
        required=default is UNSET,
        default=default,
        positional=parameter.kind is parameter.POSITIONAL_ONLY,
        default_in_field=default is not parameter.default,
    )
