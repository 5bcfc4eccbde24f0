"""Tune a model on your app's requests.

DATA is a suite file, or JSON Lines of {"query", "tools", "answers"}. If it is interrupted, the same command resumes.
"""

import argparse
import contextlib
import importlib.util
import os
import signal
import sys
import time
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from needle import scoring
from needle._locate import base_model_path
from needle.cli._options import fraction, positive
from needle.cli._tuning import check_output, read_model
from needle.errors import UncalibratedWarning, UsageError
from needle.suites import Suite
from needle.train import datafiles

if TYPE_CHECKING:
    from needle.train.finetune import Tuning

STEPS = 220
RATE = 1e-4
FEWEST_TO_SPLIT = 50
SAVE_SECONDS = 60
MOST_RECHECKED = 500
MOST_NAMED = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", type=Path, metavar="DATA", help="a suite file, or JSON Lines")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the model file to write")
    parser.add_argument("--weights", type=Path, metavar="FILE", help="a model to start from, in place of the base")
    validation = parser.add_mutually_exclusive_group()
    validation.add_argument("--validation", type=Path, action="append", metavar="FILE", help="cases to score on")
    validation.add_argument(
        "--hold-out", type=fraction, metavar="X", help="the share of DATA to score on instead (default 0.1)"
    )
    parser.add_argument(
        "--steps", type=positive, metavar="N", help=f"how long to train (default {STEPS}, or less for few examples)"
    )
    parser.add_argument("--rate", type=_rate, default=RATE, metavar="X", help=f"the learning rate (default {RATE})")
    parser.add_argument("--threads", type=positive, metavar="N", help="how many cores to use (default all, up to 8)")
    parser.add_argument("--name", help="the model's name in responses (default the name of FILE)")
    parser.add_argument("--version", help="its version there (default a hash of the data, start and settings)")


def _rate(text: str) -> float:
    if not 0 < float(text) <= 0.001:
        raise argparse.ArgumentTypeError(f"expected a number above 0 and up to 0.001, such as {RATE}, not {text}")
    return float(text)


def main(arguments: argparse.Namespace) -> int:
    if importlib.util.find_spec("torch") is None:
        raise UsageError("this command needs torch: install needle-sdk with its `train` extra")
    warnings.simplefilter("ignore", UncalibratedWarning)
    start, out = arguments.weights or base_model_path(), arguments.out
    _, trained_on = read_model(start)
    check_output(out)
    training, validation = _divide(arguments)

    from needle.train import finetune, labels

    apps, notes = labels.label(training, start)
    for note in notes:
        print(note)
    skipped = [note.place for note in notes if note.skipped]
    examples = datafiles.count(training) - len(skipped)
    if not examples:
        raise UsageError("there is no example to learn from")
    before = scoring.evaluate(validation, weights=start)
    print(f"Training on {examples} examples, and holding out {datafiles.count(validation)}.", flush=True)

    steps = arguments.steps or min(STEPS, 70 + examples)
    tuning = finetune.Tuning(start, apps, out, steps, arguments.rate, arguments.threads or _cores())
    if tuning.trainer.step:
        print(f"Resuming from step {tuning.trainer.step}.", flush=True)
    elif tuning.checkpoints():
        print(f"Starting afresh: {tuning.checkpoints()[0]} is of other data or settings.", flush=True)
    if stop := _train(tuning):
        print(f"needle: stopped at step {tuning.trainer.step}; the same command resumes", file=sys.stderr)
        return 128 + stop
    trained_on |= {datafiles.checksum(case) for suite in training for case in suite.cases}
    tuning.finish(arguments.name or out.stem, arguments.version, trained_on)

    _recheck(training, out, {note.place for note in notes})
    if validation:
        _compare(before, scoring.evaluate(validation, weights=out))
    print(f"Wrote {out}. Its `confidence` is null until you run `needle calibrate`.")
    return 0


def _cores() -> int:
    return min(len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1, 8)


def _divide(arguments: argparse.Namespace) -> tuple[list[Suite], list[Suite]]:
    """The cases to train on and those to score on, which have no request in common."""
    data = datafiles.load(arguments.data)
    if not arguments.validation:
        default = 0.1 if datafiles.count(data) >= FEWEST_TO_SPLIT else 0
        return datafiles.split(data, default if arguments.hold_out is None else arguments.hold_out)
    given = datafiles.load(arguments.validation)
    validation = datafiles.without(given, {datafiles.checksum(case) for suite in data for case in suite.cases})
    if shared := datafiles.count(given) - datafiles.count(validation):
        print(f"Not scoring {shared} of the validation cases, which are in the training data too.")
    return data, validation


def _recheck(training: Sequence[Suite], out: Path, named: set[str]) -> None:
    """Names the examples that training did not get right, unless they have been named already."""
    _, sample = datafiles.split(training, min(MOST_RECHECKED / datafiles.count(training), 1))
    outcomes = scoring.evaluate(sample, weights=out)
    misses = [outcome for outcome in outcomes if not outcome.right and outcome.place not in named]
    for outcome in misses[:MOST_NAMED]:
        print(f"{outcome.place}: not learnt: {outcome.differences[0]}")
    if misses[MOST_NAMED:]:
        print(f"And {len(misses) - MOST_NAMED} more, which `needle eval` shows. More --steps may help.")
    print(f"Trained on: {_score(outcomes)} right.")


def _compare(before: Sequence[scoring.Outcome], after: Sequence[scoring.Outcome]) -> None:
    changes = [new.right - old.right for old, new in zip(before, after, strict=True)]
    gains, losses = changes.count(1), changes.count(-1)
    print(f"Held out: {_score(before)} right before, {_score(after)} after. It gains {gains} and loses {losses}.")
    if losses > gains:
        warnings.warn("the tuned model does worse on the held-out cases than the one it started from", stacklevel=1)


def _score(outcomes: Sequence[scoring.Outcome]) -> str:
    right = sum(outcome.right for outcome in outcomes)
    return f"{right} of {len(outcomes)} ({right / len(outcomes):.1%})"


@contextlib.contextmanager
def _deferring_signals() -> Iterator[list[int]]:
    """Collects the signals that ask for a stop, so that a step is never saved half done."""
    caught: list[int] = []
    numbers = (signal.SIGINT, signal.SIGTERM)
    handlers = [signal.signal(number, lambda number, _: caught.append(number)) for number in numbers]
    try:
        yield caught
    finally:
        for number, handler in zip(numbers, handlers, strict=True):
            signal.signal(number, handler)


def _train(tuning: "Tuning") -> int | None:
    """Trains to the end, or else returns the signal that stopped it."""
    trainer, sums = tuning.trainer, Counter[str]()
    first, steps = trainer.step, trainer.schedule.steps
    began = saved = time.monotonic()
    live = sys.stderr.isatty()
    with _deferring_signals() as caught, contextlib.closing(tuning.run()) as run:
        for figures in run:
            sums.update(figures)
            now, milestone = time.monotonic(), trainer.step * 10 // steps > (trainer.step - 1) * 10 // steps
            if live or milestone:
                loss = (sums["tools"] + sums["arguments"] + sums["verdicts"]) / sums["requests"]
                left = (now - began) / (trainer.step - first) * (steps - trainer.step)
                line = f"step {trainer.step}/{steps}  loss {loss:.3f}  {_clock(now - began)} gone, {_clock(left)} left"
                print(f"\r{line}\x1b[K" if live else line, end="\n" * milestone, file=sys.stderr, flush=True)
            if milestone:
                sums.clear()
            if caught or now - saved > SAVE_SECONDS:
                trainer.save()
                saved = time.monotonic()
            if caught:
                print(end="\n" * live, file=sys.stderr)
                return caught[0]
    return None


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))
