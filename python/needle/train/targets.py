"""Turns an example into the passes that the core would make for it, each with its right answers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from .edits import name_of
from .examples import LOCATION, Argument, Call, Example
from .layout import MAX_EARLIER_TURNS, Card, Layout, Pairing, Probe, SlotKind, Source, Use, Utterance, When
from .network import Verdict

Tokens = tuple[int, int]


@dataclass
class SlotTarget:
    """A slot's right values. Probes are numbered within the pairing."""

    probe: int
    kind: int
    is_list: bool
    spans: list[Tokens] = field(default_factory=list)
    options: int = 0  # How many option probes follow the slot's.
    chosen: list[int] = field(default_factory=list)


@dataclass
class Pass:
    pairing: Pairing
    verdicts: dict[Verdict, bool] = field(default_factory=dict)
    slots: list[SlotTarget] = field(default_factory=list)
    evidence: list[tuple[int, Tokens]] = field(default_factory=list)  # An option's probe, and its words.


def context(example: Example) -> list[tuple[str, Source]]:
    """The request, the earlier turns that lead to it, and the location."""
    texts, turn = [(example.text, Source.REQUEST)], example.before
    while turn and len(texts) <= MAX_EARLIER_TURNS:
        texts.append((turn.text, Source.EARLIER_TURN))
        turn = turn.before if turn.follows else None
    return texts + ([(example.location, Source.FACT)] if example.location else [])


def _item(argument: Argument) -> int:
    """Which object of a list the argument is in."""
    return next((part for part in argument.path[:-1] if isinstance(part, int)), 0)


def _is(option: object, value: object) -> bool:
    return option == value and isinstance(option, bool) == isinstance(value, bool)


def tokens_of(utterance: Utterance, argument: Argument) -> Tokens | None:
    last = len(utterance.texts) - 1
    text = last if argument.source == LOCATION else argument.source
    if (
        argument.span is None
        or text > last
        or (utterance.texts[text][1] == Source.FACT) != (argument.source == LOCATION)
    ):
        return None
    return utterance.find(text, argument.span)


class Passes:
    """The passes of one example beside one tool."""

    def __init__(
        self, layout: Layout, example: Example, utterance: Utterance, tool: str, card: Card, random: Random
    ) -> None:
        self.layout, self.example, self.utterance, self.card = layout, example, utterance, card
        self.random = random
        self.calls = [call for call in example.calls if call.tool == tool]
        earlier = example.before.calls if example.before else ()
        self.called_before = any(call.tool == tool for call in earlier)
        self.history = [
            use if call.tool == tool else replace(use, slot=-1, option=-1)
            for call in earlier
            for use in self._uses(
                [replace(a, source=a.source + (a.source >= 0)) for a in call.arguments], When.EARLIER_TURN
            )
        ]

    def _uses(self, arguments: Sequence[Argument], when: When) -> list[Use]:
        uses = []
        for argument in arguments:
            probes = [probe for probe in self.card.probes if probe.slot >= 0 and probe.path == name_of(argument)]
            option = next((probe.option for probe in probes[1:] if _is(probe.value, argument.value)), -1)
            start, end = tokens_of(self.utterance, argument) or (0, 0)
            uses.append(Use(when, probes[0].slot if probes else -1, option, start, end))
        return uses

    def _pass(self, group: int, done: Sequence[Sequence[Argument]], other: Sequence[Argument] = ()) -> Pass:
        """The pass that follows those whose arguments were `done`. `other` have taken words too."""
        uses = self.history + self._uses(
            [*other, *(a for arguments in done[:-1] for a in arguments)], When.EARLIER_CALL
        )
        uses += self._uses(done[-1], When.LAST_CALL) if done else []
        return Pass(
            self.layout.pairing(
                self.card,
                self.utterance,
                group=group,
                uses=uses,
                repeating=bool(done),
                called_before=self.called_before,
            )
        )

    def _teach(self, taught: Pass, arguments: Sequence[Argument]) -> None:
        probes = [self.card.probes[anchor] for anchor in taught.pairing.anchors]
        for at, probe in enumerate(probes):
            if probe.slot >= 0 and probe.option < 0:
                options = [other for other in probes if other.slot == probe.slot and other.option >= 0]
                self._teach_slot(taught, at, probe, options, [a for a in arguments if name_of(a) == probe.path])

    def _teach_slot(self, taught: Pass, at: int, probe: Probe, options: list[Probe], given: list[Argument]) -> None:
        target = SlotTarget(at, probe.kind or 0, probe.is_list, options=len(options))
        for argument in given if probe.is_list else given[:1]:
            tokens = tokens_of(self.utterance, argument)
            if probe.kind == SlotKind.CHOSEN:
                chosen = next(
                    (index for index, option in enumerate(options) if _is(option.value, argument.value)), None
                )
                if chosen is None:
                    return
                target.chosen.append(chosen)
                taught.evidence += [(at + 1 + chosen, tokens)] if tokens else []
            elif tokens:
                target.spans.append(tokens)
            else:
                return
        taught.slots.append(target)

    def _in_group(self, call: Call, group: int) -> list[Argument]:
        paths = {probe.path for probe in self.card.probes if probe.group == group and probe.slot >= 0}
        return [argument for argument in call.arguments if name_of(argument) in paths]

    def _one_too_many(
        self, group: int, done: Sequence[Sequence[Argument]], other: Sequence[Argument] = ()
    ) -> Iterator[Pass]:
        """Now and then, the pass that finds nothing left. The core makes it only when unsure."""
        if self.random.random() < (0.4 if group or len(self.example.calls) > 1 else 0.12):
            taught = self._pass(group, done, other)
            taught.verdicts[Verdict.MAIN] = False
            yield taught

    def _items(self, order: int, group: int) -> Iterator[Pass]:
        arguments = self._in_group(self.calls[order], group)
        items = [[a for a in arguments if _item(a) == item] for item in sorted({_item(a) for a in arguments})]
        other = [argument for call in self.calls[:order] for argument in self._in_group(call, group)]
        other += self._in_group(self.calls[order], 0)
        for index in range(max(len(items), 1)):
            taught = self._pass(group, items[:index], other)
            taught.verdicts[Verdict.MAIN] = bool(items)
            if items:
                taught.verdicts[Verdict.MORE] = index + 1 < len(items)
                self._teach(taught, items[index])
            yield taught
        if items:
            yield from self._one_too_many(group, items, other)

    def __iter__(self) -> Iterator[Pass]:
        """The first is the pass that decides whether the tool is spoken of."""
        if not self.calls:
            yield self._pass(0, [])
        for order, call in enumerate(self.calls):
            taught = self._pass(0, [self._in_group(earlier, 0) for earlier in self.calls[:order]])
            taught.verdicts[Verdict.NEGATED] = call.negated
            if order:
                taught.verdicts[Verdict.MAIN] = True
            if self.example.before:
                taught.verdicts[Verdict.AMENDS] = self.example.amends
            if not call.labelled:
                yield taught
                return
            taught.verdicts[Verdict.MORE] = order + 1 < len(self.calls)
            self._teach(taught, call.arguments)
            yield taught
            for group in range(1, 1 + max(probe.group for probe in self.card.probes)):
                yield from self._items(order, group)
        if self.calls:
            yield from self._one_too_many(0, [self._in_group(call, 0) for call in self.calls])
