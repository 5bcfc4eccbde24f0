"""The expander: turns a written line (FORMAT.md) into an example."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from needle.train.edits import dotted
from needle.train.examples import LOCATION, App, Argument, Call, Example, Path, Span, Tool

from .corpus_files import NUMBER, CorpusError, Line, WrittenApp, number

# An escaped character waits in the private use area until the marks have been read.
HIDDEN = 0xE000
REVEAL = {HIDDEN + code: code for code in range(128)} | {HIDDEN + ord("n"): ord("\n"), HIDDEN + ord("t"): ord("\t")}
MARK = re.compile(r"\{([^{}]*)\}")
HEAD = re.compile(r"(?P<name>[^=#^@]+)(?:#(?P<index>\d+))?(?:(?P<sign>[=^@])(?P<rest>.*))?", re.DOTALL)
PLACES = ("kitchen", "garage", "office", "Lisbon", "Denver", "Harbour Street")


def _hide(text: str) -> str:
    return re.sub(r"\\([ -~])", lambda match: chr(HIDDEN + ord(match[1])), text)


def choose(template: str, pools: dict[str, list[str]], random: Random) -> str:
    """Draws from pools and alternatives, innermost first. A bar within a mark divides nothing."""

    def draw(match: re.Match[str]) -> str:
        if match[1] not in pools:
            raise CorpusError(f"no pool named {match[1]}")
        return _hide(random.choice(pools[match[1]]))

    def pick(match: re.Match[str]) -> str:
        return random.choice(re.split(r"\|(?![^{}]*\})", match[1]))

    text = plain = _hide(template)
    for _ in range(20):
        drawn = re.sub(r"<([^<>]*\|[^<>]*)>", pick, re.sub(r"\$([a-z]\w*)", draw, text))
        if drawn == text:
            break
        text = drawn
    return text if text == plain else re.sub(r" +([,?]|\.(?!\w))", r"\1", re.sub(" +", " ", text)).strip()


def _loose(text: object) -> str:
    return re.sub(r"[\s_-]+", "", str(text).lower())


def _value(schema: dict[str, Any], given: str | None, words: str) -> Any:
    """The value of a mark, or None where only its words are known."""
    text = words if given is None else given.strip('"')
    if "enum" in schema or schema["type"] == "boolean":
        options = schema.get("enum", [True, False])
        for matches in (lambda option: str(option) == text, lambda option: _loose(option) == _loose(text)):
            if found := list(filter(matches, options)):
                return found[0]
        raise CorpusError(f"{text!r} is not one of {options}: write {{name=option|words}}")
    if schema["type"] in ("integer", "number"):
        digits = re.sub(r"(?<=\d),(?=\d{3}\b)|^[$€£]|%$", "", text)
        return number(digits) if re.fullmatch(NUMBER, digits) else given
    if schema.get("format") in ("date", "time", "date-time"):
        return given
    return words


@dataclass
class _Mark:
    name: str
    index: int | None
    schema: dict[str, Any]
    argument: Argument
    borrows: str | None = None  # The parameter whose value it takes.


@dataclass
class _Clause:
    tool: str
    negated: bool
    span: Span
    marks: list[_Mark] = field(default_factory=list)


def _locate(tool: Tool, name: str) -> tuple[Path, dict[str, Any]]:
    """A dotted name's path, with 0 for each list on the way, and the schema of its scalar."""
    path: Path = ()
    schema = tool["parameters"]
    for part in name.replace("[]", "").split("."):
        if part not in schema.get("properties", {}):
            raise CorpusError(f"{tool['name']} has no parameter {name}")
        path, schema = (*path, part), schema["properties"][part]
        if schema["type"] == "array":
            path, schema = (*path, 0), schema["items"]
    if schema["type"] == "object":
        raise CorpusError(f"{name} is an object: mark its fields")
    return path, schema


class _Reading:
    """One line's text and clauses, with the marks taken out."""

    def __init__(self, app: WrittenApp, marked: str, tool: str | None, random: Random) -> None:
        self.app, self.random = app, random
        self.text = ""
        self.location: str | None = None
        self.clauses: list[_Clause] = []
        for part in marked.split(" // "):
            self._read_clause(part, tool)

    def _read_clause(self, part: str, tool: str | None) -> None:
        opening = re.match(r"(!?)(?:@(\S+) *)?(!?) *", part)
        assert opening
        tool = opening[2] or tool
        if tool not in self.app.tools:
            raise CorpusError(f"no tool named {tool}")
        pieces = MARK.split(part[opening.end() :])
        if self.text and part[opening.end() :][:1] not in ",.;":
            self.text += " "
        clause = _Clause(tool, bool(opening[1] or opening[3]), (len(self.text), 0))
        for count, piece in enumerate(pieces):
            if count % 2:
                clause.marks.append(self._read_mark(self.app.tools[tool], piece))
            elif "{" in piece or "}" in piece:
                raise CorpusError("a brace without its partner")
            else:
                self.text += (piece.removeprefix(" ") if self.text[-1:] in ("", " ") else piece).translate(REVEAL)
        self.text = self.text.rstrip(" ")
        clause.span = (clause.span[0], len(self.text))
        self.clauses.append(clause)

    def _read_mark(self, tool: Tool, body: str) -> _Mark:
        head, _, words = (part.translate(REVEAL) for part in body.partition("|"))
        match = HEAD.fullmatch(head)
        if not match or not (words.strip() or match["sign"] in ("^", "=")):
            raise CorpusError(f"cannot read the mark {{{body}}}")
        path, schema = _locate(tool, match["name"])
        start = len(self.text) + len(words) - len(words.lstrip())
        span = (start, start + len(words.strip())) if words.strip() else None
        self.text += words
        mark = _Mark(dotted(path), int(match["index"]) - 1 if match["index"] else None, schema, Argument(path))
        if match["sign"] == "^":
            mark.borrows = match["rest"] or mark.name
        elif match["sign"] == "@":
            self.location = self.location or match["rest"] or self._some_place(mark)
            value = _value(schema, None, self.location)
            mark.argument = Argument(path, value, (0, len(self.location)), LOCATION)
        else:
            mark.argument = Argument(path, _value(schema, match["rest"], words.strip()), span)
        return mark

    def _some_place(self, mark: _Mark) -> str:
        """A location that suits the parameter: one of its options, or a value that it has elsewhere in the app."""
        if "enum" in mark.schema:
            return str(self.random.choice(mark.schema["enum"])).replace("_", " ")
        elsewhere = re.compile(r"\{" + re.escape(mark.name) + r"\|([^{}<>$\\]+)\}")
        places = [place for line in self.app.lines for place in elsewhere.findall(line.template)]
        return str(self.random.choice(places or PLACES))


def _earlier(argument: Argument) -> Argument:
    return argument if argument.source == LOCATION else replace(argument, source=argument.source + 1)


def _resolve(mark: _Mark, own: _Clause, clauses: list[_Clause], before: Example | None) -> list[Argument]:
    """A mark's argument; for `^`, those that it borrows."""
    if not mark.borrows:
        return [mark.argument]
    at = clauses.index(own)
    lenders = [[m.argument for m in c.marks if not m.borrows] for c in [*clauses[:at][::-1], *clauses[at:]]]
    lenders += [[_earlier(a) for a in call.arguments] for call in reversed(before.calls if before else ())]
    for arguments in lenders:
        if found := [argument for argument in arguments if dotted(argument.path) == mark.borrows]:
            found = found if mark.argument.path[-1] == 0 else found[-1:]
            if "enum" in mark.schema:
                found = [replace(a, value=_value(mark.schema, None, str(a.value))) for a in found]
            return [replace(argument, path=mark.argument.path) for argument in found]
    raise CorpusError(f"nothing lends {mark.borrows} to {mark.name}")


def _distribute(clause: _Clause, clauses: list[_Clause], before: Example | None) -> list[list[Argument]]:
    """The arguments of each of the clause's calls."""
    groups: dict[tuple[str, int | None], list[Argument]] = defaultdict(list)
    for mark in clause.marks:
        groups[mark.name, mark.index] += _resolve(mark, clause, clauses, before)
    numbered = {name for name, index in groups if index is not None}
    placed: list[tuple[int | None, Argument]] = []  # The call that each belongs to; None for all of them.
    for (name, index), arguments in groups.items():
        path = arguments[0].path
        if 0 not in path and len({repr(a.value) for a in arguments}) == 1 and arguments[0].value is not None:
            repeats = max(len(others) for (other, _), others in groups.items() if other != name or others is arguments)
            distinct = any(len({repr(a.value) for a in others}) > 1 for others in groups.values())
            arguments = arguments if distinct and repeats == len(arguments) else arguments[:1]
        for order, argument in enumerate(arguments):
            own = index if index is not None else order if len(arguments) > 1 or name in numbered else None
            if 0 not in path:
                placed.append((own, argument))
            elif 0 not in path[:-1]:
                placed.append((index or (0 if name in numbered else None), replace(argument, path=(*path[:-1], order))))
            else:
                at = path.index(0)
                item, tail = (own or 0, path[at + 1 :]) if path[-1] != 0 else (index or 0, (*path[at + 1 : -1], order))
                placed.append((None, replace(argument, path=(*path[:at], item, *tail))))
    count = 1 + max((own or 0 for own, _ in placed), default=0)
    return [list({a.path: a for own, a in placed if own in (None, call)}.values()) for call in range(count)]


def _inherit(tool: str, arguments: list[Argument], before: Example) -> list[Argument]:
    """Adds what stays from the earlier call that this one most resembles."""
    values = {(argument.path, repr(argument.value)) for argument in arguments}
    earlier = [call for call in reversed(before.calls) if call.tool == tool]
    if not earlier:
        return arguments
    call = max(earlier, key=lambda call: sum((a.path, repr(a.value)) in values for a in call.arguments))
    given = {dotted(a.path) if a.path[-1] == 0 else a.path for a in arguments}
    return arguments + [_earlier(a) for a in call.arguments if a.path not in given and dotted(a.path) not in given]


def expand(app: WrittenApp, line: Line, random: Random) -> Example:
    marked = choose(line.template, app.pools, random)
    if line.sign == "-":
        return Example(MARK.sub(lambda match: match[1].rpartition("|")[2], marked).translate(REVEAL))
    before = expand(app, line.before, random) if line.before else None
    tool = line.tool
    if before and before.calls and all(call.tool != tool for call in before.calls) and line.sign == "+":
        tool = before.calls[-1].tool
    reading = _Reading(app, marked, tool, random)
    calls = [
        Call(c.tool, tuple(_inherit(c.tool, arguments, before) if before else arguments), c.span, c.negated)
        for c in reading.clauses
        for arguments in _distribute(c, reading.clauses, before)
    ]
    location = before.location if before and before.location else reading.location
    return Example(reading.text, tuple(calls), before, before is not None, line.sign == "+", location)


def expand_app(app: WrittenApp, random: Random, problems: list[str], draws: int = 1) -> App:
    """Each line `draws` times. A wrong line is left out and described in `problems`."""
    examples: list[Example] = []
    for line in app.lines:
        try:
            examples += [expand(app, line, random) for _ in range(draws)]
        except ValueError as error:
            problems.append(f"{line.where}: {error}")
    return App(app.name, list(app.tools.values()), examples)
