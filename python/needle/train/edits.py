"""Changes to an example's text that keep its labels on the right words."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random

from .examples import App, Argument, Example, Path, Span

Values = Mapping[tuple[str, str], Sequence[str]]
"""The words that have filled each (tool, parameter)."""


def with_arguments(example: Example, change: Callable[[str, Argument], Argument | None]) -> Example:
    """Changes or drops each argument, given its tool, in this turn and those before."""
    calls = tuple(
        replace(call, arguments=tuple(filter(None, (change(call.tool, argument) for argument in call.arguments))))
        for call in example.calls
    )
    return replace(example, calls=calls, before=example.before and with_arguments(example.before, change))


def splice(example: Example, start: int, end: int, words: str) -> Example:
    """Replaces some characters. A span that covered them covers the new ones; an insertion stays outside spans."""
    shift = len(words) - (end - start)

    def move(span: Span | None) -> Span | None:
        return span and (span[0] + shift * (span[0] >= end), span[1] + shift * (span[1] >= end and span[1] > start))

    calls = tuple(
        replace(
            call,
            clause=move(call.clause),
            arguments=tuple(a if a.source else replace(a, span=move(a.span)) for a in call.arguments),
        )
        for call in example.calls
    )
    return replace(example, text=example.text[:start] + words + example.text[end:], calls=calls)


def wrap(example: Example, frame: str) -> Example:
    """Puts the request where the frame has `_`."""
    opening, _, closing = frame.partition("_")
    size = len(example.text)
    return splice(splice(example, len(example.text.rstrip(".!?")) if closing else size, size, closing), 0, 0, opening)


def join(first: Example, joiner: str, second: Example) -> Example:
    """One request that asks for both."""
    first, second = (
        replace(part, calls=tuple(replace(call, clause=call.clause or (0, len(part.text))) for call in part.calls))
        if len({call.tool for call in part.calls}) == 1
        else part
        for part in (first, second)
    )
    opening = first.text if first.text[-1:] in ".?!" and joiner[0] == "." else first.text.rstrip(".?!")
    second = splice(second, 0, 0, opening + (joiner[1:] if opening[-1:] in ".?!" else joiner))
    return replace(second, calls=first.calls + second.calls)


def dotted(path: Path) -> str:
    return ".".join(part for part in path if isinstance(part, str))


def name_of(argument: Argument) -> str:
    return dotted(argument.path)


def spans_of(example: Example) -> list[Span]:
    """Where this turn's own words give an argument."""
    return [a.span for call in example.calls for a in call.arguments if a.span and not a.source]


def is_copied(example: Example, argument: Argument) -> bool:
    """Whether the value is the very words of this turn."""
    return not argument.source and argument.span is not None and example.text[slice(*argument.span)] == argument.value


def free_texts(app: App) -> set[tuple[str, str]]:
    """Each (tool, parameter) that takes any string."""
    return {
        (tool["name"], name)
        for tool in app.tools
        for name, schema in tool["parameters"].get("properties", {}).items()
        if isinstance(scalar := schema.get("items", schema), dict)
        and scalar.get("type") == "string"
        and not scalar.keys() & {"enum", "const", "format"}
    }


def values_of(app: App) -> Values:
    values: dict[tuple[str, str], list[str]] = {key: [] for key in free_texts(app)}
    for example in app.examples:
        for call in example.calls:
            for argument in call.arguments:
                if is_copied(example, argument) and (call.tool, name_of(argument)) in values:
                    values[call.tool, name_of(argument)].append(argument.value)
    return {key: sorted(set(words)) for key, words in values.items() if words}


def swap_values(example: Example, values: Values, random: Random, chance: float) -> Example:
    """Gives free strings other values, so that the reader learns where a value stands and not what it is."""
    for order in range(len(example.calls)):
        for index in range(len(example.calls[order].arguments)):
            call = example.calls[order]
            old = call.arguments[index]
            others = values.get((call.tool, name_of(old)))
            if not (others and old.span and is_copied(example, old) and random.random() < chance):
                continue
            words = random.choice(others)
            if example.text.lower().count(old.value.lower()) == 1 and words.lower() not in example.text.lower():
                example = splice(example, *old.span, words)
                calls = tuple(
                    replace(
                        c, arguments=tuple(replace(a, value=words) if a.value == old.value else a for a in c.arguments)
                    )
                    for c in example.calls
                )
                example = replace(example, calls=calls)
    return example


def retype(example: Example, random: Random) -> Example:
    """Varies case and final punctuation, as speech recognisers and keyboards do."""
    text, draw = example.text, random.random()
    ends = [end for _, end in spans_of(example)]
    recased = text.lower() if draw < 0.18 else text[:1].upper() + text[1:] if draw < 0.5 else text
    text = recased if len(recased) == len(text) else text
    if random.random() < 0.25 and len(text.rstrip(".?!")) >= max(ends, default=1):
        text = text.rstrip(".?!")
    elif random.random() < 0.25 and text[-1:].isalnum():
        text += "?" if re.match(r"(?i)(wh|how|is|are|can|could|would|do (i|you)|does|did)", text) else "."
    return replace(example, text=text)
