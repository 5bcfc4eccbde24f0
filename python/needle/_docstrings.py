"""Reads Google-style and Sphinx-style docstrings."""

import inspect
import re

_SECTION = re.compile(
    r"^(?:(Args|Arguments|Parameters|Attributes)|Returns?|Yields?|Raises|Examples?|Notes?):(?(1) *$)|^(?=:\w[^:\n]*:)",
    re.MULTILINE,
)
_GOOGLE_ENTRY = re.compile(r"^( *)(\w+) *(?:\(.*?\))?:(.*(?:\n\1 .*)*)", re.MULTILINE)
_SPHINX_ENTRY = re.compile(r"^:param (?:[^:\n]+ )?(\w+):(.*(?:\n .*)*)", re.MULTILINE)


def parse(docstring: str | None) -> tuple[str, dict[str, str]]:
    """The text before the first section, and each parameter's description."""
    text = inspect.cleandoc(docstring or "")
    summary, *sections = _SECTION.split(text)
    entries = _SPHINX_ENTRY.findall(text)
    for lists_parameters, body in zip(sections[::2], sections[1::2], strict=True):
        if lists_parameters:
            entries += [(name, description) for _, name, description in _GOOGLE_ENTRY.findall(body)]
    return " ".join(summary.split()), {name: " ".join(description.split()) for name, description in entries}
