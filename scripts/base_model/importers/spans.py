"""Brings a corpus's spans into line with "Edges of an argument" in FORMAT.md."""

from __future__ import annotations

import re

from needle.train.examples import Span

_LEADS = {
    "name": re.compile(r"(?:(?:in|at|to|from|for|on|near|of|about) )?(?:(?:the|an?|my|our|some) )?"),
    "time": re.compile(r"(?:(?:at|on|by|for|to|of|from) )*", re.IGNORECASE),
    "text": re.compile(""),
}
_NO_VALUE = re.compile(
    r"(?:i|me|my|mine|us|we|our|you|it|its|this|that|these|those|them|they|him|her|he|she|there|here|someone|something"
    r"|myself|everyone|everybody|the|an?|(?:this|that) \w+|(?:current )?(?:area|location|destination))",
    re.IGNORECASE,
)


def trim(text: str, span: Span, kind: str) -> Span | None:
    """The words of a `name`, a `time` or free `text`. None if they give no value, as "it" and "there" do not."""
    start, end = span
    while start < end and text[start] in ' "“':
        start += 1
    while start < end and text[end - 1] in ' "”,.?!' and not re.search(r"\b[a-z]\.[a-z]\.$", text[start:end], re.I):
        end -= 1
    if end - start > 2 and text[start] == text[end - 1] == "'":
        start, end = start + 1, end - 1
    if lead := _LEADS[kind].match(text, start, end):
        start = lead.end()
    return None if start == end or (kind == "name" and _NO_VALUE.fullmatch(text, start, end)) else (start, end)


def key(text: str) -> str:
    """The same for requests that differ only in case and punctuation."""
    return re.sub(r"\W+", "", text.lower())
