"""Makes more requests from the written ones: joined, negated, reported, dressed, and set after other turns."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from random import Random

from needle.train import edits
from needle.train.examples import LOCATION, App, Argument, Example

from .corpus_expand import PLACES, choose
from .vary_speech import roughen

VERBS = frozenset(
    """activate add adjust apply approve archive arm assign attach block book boost bring bump buy calculate call cancel
    change charge check clean clear close compute connect convert copy create crop cut deactivate decrease delete dim
    disable dock download draft drop edit email empty enable end export fetch file find flag follow forward generate
    get give heat hide import increase insert install invite join jot launch like list load lock log look lower make
    mark merge message move mute navigate note open order pair pause pay pin place play post preheat print publish pull
    push put queue raise read reboot record refund register remind remove rename renew reopen reply report request
    reschedule reserve reset restart restore resume ring rotate run save scan schedule search sell send set share show
    shut sign skip snooze sort split start stop submit subscribe swap switch sync tag take text track transfer
    translate trim turn unlock unmute update upload water write""".split()  # noqa: SIM905
)
ASKING = (
    "<please|can you|could you|could you please|would you|will you|go ahead and|I need you to|I'd like you to|just|"
    "let's|I want to|I'd like to|I need to|any chance you could|time to|do me a favour and|would you mind if you> _"
)
DRESSING = (
    "<<hey|ok|okay|so|um|uh|alright|hi|right|oh|sorry|quick one|one more thing|morning><,|> _|"
    "_<,|> <please|thanks|thank you|cheers|if you can|when you can|would you>>"
)
FORBIDDING = (
    "<<|please |actually, |wait, |no, |hey, |on second thoughts, >"
    "<don't|don't|do not|dont|never> _<||| yet| after all>|"
    "<no need to|there's no need to|you don't have to|I don't want you to|I don't want to|I'd rather you didn't|"
    "make sure you don't|let's not|better not|you mustn't|I never asked you to|I told you not to|I decided not to|"
    "whatever you do, don't|could you not|under no circumstances|I no longer want to|we won't need to|"
    "be sure not to> _|"
    "_<...|,|.> <actually no, don't|no wait, forget it|never mind|scratch that|actually, leave it|no, cancel that>|"
    "I was <going|about> to _<,|> but <never mind|I changed my mind|not now|forget it>>"
)
HARMLESS = (
    "<<don't forget to|do not forget to|why don't you|why not|if you don't mind,|no rush, but|don't wait, just|"
    "I can't do it myself so|can't you just|never mind that,|if it's not too much trouble,|if possible,|"
    "I don't have time, please> _|_<, no need to confirm|, don't ask me again| if you don't mind|, not later, now>>"
)
UNASKED = (
    "<<Mum|my boss|Gran|the neighbour|someone|Tariq|she|he|the landlord|a friend> <said to|told me to|"
    "keeps telling me to|once asked me to|says I should|wanted to|tried to|forgot to> _|"
    "<yesterday I had to|last week I tried to|I used to|I might|one day I may|I nearly had to|it took ages to|"
    "I finally managed to|I'm glad I remembered to|people often> _|"
    "<what would happen if I|what if I were to|why would anyone|who told you to|why did you|is it a bad idea to> _|"
    "<if it rains|if she says yes|if the price drops|if nobody is home|if it goes above 30|only if he replies>, _>"
)
JOINERS = (
    "< and | and | and | and |, and | and then |, then | then | and also |, also |. Also, |. Then |; |"
    ", after that |, plus |, |. |. And |, oh and >"
)
PLACE_NAMES = re.compile(r"(?i)location|room|city|area|town|zone")


def _is_imperative(example: Example) -> bool:
    first = example.text.split(" ", 1)[0].lower()
    marked = any(a.span and a.span[0] == 0 and isinstance(a.value, str) and a.value.lower().startswith(first)
                 for call in example.calls for a in call.arguments)  # fmt: skip
    return first in VERBS and not marked and not example.before and not any(call.negated for call in example.calls)


def _is_short(example: Example) -> bool:
    return len(example.text) < 160 and "\n" not in example.text and not example.before and not example.location


def _lower_first(example: Example) -> Example:
    return replace(example, text=example.text[:1].lower() + example.text[1:]) if _is_imperative(example) else example


def _framed(example: Example, frames: str, random: Random) -> Example:
    return edits.wrap(_lower_first(example), choose(frames, {}, random))


def _reframe(example: Example, random: Random) -> Example:
    draw = random.random()
    if not (_is_imperative(example) and _is_short(example)):
        return example
    single = len(example.calls) == 1 and not re.search(r"[.;?] |, |\b(not|no|don't)\b", example.text)
    if single and draw < 0.09:
        example = _framed(example, FORBIDDING, random)
        return replace(example, calls=(replace(example.calls[0], negated=True, clause=(0, len(example.text))),))
    if single and draw < 0.125:
        return replace(_framed(example, UNASKED, random), calls=())
    return _framed(example, HARMLESS if draw < 0.16 else ASKING, random) if draw < 0.32 else example


def _can_join(first: Example, second: Example) -> bool:
    """Two requests to one tool read as two calls only when they fill much the same parameters, differently."""
    for call in second.calls:
        for other in (other for other in first.calls if other.tool == call.tool):
            ours, theirs = ({argument.path for argument in c.arguments} for c in (call, other))
            if not ours or not theirs <= ours or not theirs or not (call.labelled and other.labelled):
                return False
    return _is_short(second) and first.text.lower().find(second.text.lower()) < 0 and bool(second.calls)


def _joined(example: Example, app: App, draw: Callable[[Example], Example], random: Random) -> Example:
    alike = [other for other in app.examples if [call.tool for call in other.calls] == [example.calls[-1].tool]]
    for _ in range(random.choice((1, 1, 1, 1, 2, 2, 3))):
        other = draw(random.choice(alike if alike and random.random() < 0.3 else app.examples))
        other = _reframe(other, random) if random.random() < 0.6 else other
        if _can_join(example, other) and len(example.calls) + len(other.calls) <= 4:
            joiner = choose(f"_{JOINERS}_", {}, random).strip("_")
            example = edits.join(example, joiner, other if joiner[0] == "." else _lower_first(other))
    return example


def _new_digits(example: Example, random: Random) -> Example:
    """Numbers are taught by their place alone, so their leading digits may change."""
    for span in (a.span for call in example.calls for a in call.arguments if a.span and type(a.value) is float):
        digits = re.sub(r"[2-9]", lambda _: str(random.randint(2, 9)), example.text[slice(*span)])
        example = edits.splice(example, *span, digits)
    return example


def _quoted(example: Example, random: Random) -> Example:
    spans = [a.span for c in example.calls for a in c.arguments if a.span and edits.is_copied(example, a)]
    if not spans or re.search("[\"“‘]|(^| )'", example.text):
        return example
    (start, end), (left, right) = random.choice(spans), random.choice(('""', '""', "''", "''", "“”"))
    return edits.splice(edits.splice(example, end, end, right), start, start, left)


def _located(example: Example, app: App, values: edits.Values, random: Random) -> Example:
    """Gives a location fact. It fills a required place that the request leaves out, and nothing else."""
    said = [(call.tool, str(argument.path[0])) for call in example.calls for argument in call.arguments]
    rivals = [place for key in said if PLACE_NAMES.search(key[1]) for place in values.get(key, ())]
    location, calls = random.choice(rivals or PLACES), []
    required = {tool["name"]: tool["parameters"].get("required", ()) for tool in app.tools}
    for call in example.calls:
        given = {argument.path[0] for argument in call.arguments}
        for name in (name for name in required[call.tool] if name not in given and PLACE_NAMES.fullmatch(name)):
            if len(example.calls) > 1 or (call.tool, name) not in values:
                return example
            location = random.choice(values[call.tool, name])
            call = replace(call, arguments=(*call.arguments, Argument((name,), location, (0, len(location)), LOCATION)))
        calls.append(call)
    return replace(example, calls=tuple(calls), location=location)


def _named(example: Example, app: App, random: Random) -> Example:
    """Appends arguments by their parameters' names, with words from the app's other requests: ", subject lunch"."""
    (call,) = example.calls
    spoken = {
        argument.path: (argument, other.text[slice(*argument.span)])
        for other in random.sample(app.examples, len(app.examples))
        for mate in other.calls
        for argument in mate.arguments
        if mate.tool == call.tool and len(argument.path) == 1 and argument.span and not argument.source
        if argument.value is None or other.text[slice(*argument.span)].lower() == str(argument.value).lower()
    }
    unsaid = [path for path in spoken if all(argument.path != path for argument in call.arguments)]
    if not unsaid or len(example.text.rstrip(".?!")) < max(
        (a.span or (0, 0))[1] for a in call.arguments or (Argument(()),)
    ):
        return example
    text, arguments = example.text.rstrip(".?!"), list(call.arguments)
    form = choose("<, _ |, _ |, _ | _ |, _: | with _ | with the _ |, the _ is | and set the _ to >.", {}, random)[:-1]
    for path in random.sample(unsaid, min(len(unsaid), random.randint(1, 3))):
        argument, words = spoken[path]
        label = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", str(path[0])).lower()
        text += (form.rstrip() + " ").replace("_", label) + words
        arguments.append(replace(argument, span=(len(text) - len(words), len(text))))
        form = " and _ " if "with" in form else form
    return replace(example, text=text, calls=(replace(call, arguments=tuple(arguments), clause=(0, len(text))),))


def _gibberish(random: Random) -> Example:
    letters = random.choice(("bcdfghjklmnpqrstvwxz", "aeioulrstnbdkgmpfz", "asdfghjkl", "0123456789xq-#"))
    return Example(
        " ".join("".join(random.choices(letters, k=random.randint(2, 7))) for _ in range(random.randint(1, 4)))
    )


def vary_requests(app: App, values: edits.Values, count: int, joining: float, random: Random) -> list[Example]:
    """About `count` of the app's examples, varied. `joining` is the share that are joined to others."""

    def draw(example: Example | None = None) -> Example:
        example = edits.swap_values(example or random.choice(app.examples), values, random, 0.3)
        return _new_digits(example, random)

    varied = []
    for written in random.sample(app.examples, min(count, len(app.examples))):
        example = draw(written)
        if _is_short(example) and len(example.calls) == 1 and not example.calls[0].negated and random.random() < 0.06:
            example = _named(example, app, random)
        example = _reframe(example, random)
        if _is_short(example) and example.calls and random.random() < joining:
            example = _joined(example, app, draw, random)
        if len(example.text) < 200 and random.random() < 0.08:
            example = _framed(example, DRESSING, random)
        if len(example.text) < 120 and "\n" not in example.text:
            example = roughen(example, app, random)
        if random.random() < 0.05:
            example = _quoted(example, random)
        places = any(PLACE_NAMES.search(edits.name_of(a)) for call in example.calls for a in call.arguments)
        if _is_short(example) and random.random() < (0.25 if places else 0.06):
            example = _located(example, app, values, random)
        varied.append(edits.retype(example, random))
        if _is_short(example) and random.random() < 0.12 and _is_short(earlier := draw()):
            varied.append(replace(varied[-1], before=earlier))
    return varied + ([_gibberish(random)] if random.random() < 0.06 else [])
