"""Fits the map from a turn's doubts (core/src/decode/doubts.h) to the chance that its response is right."""

import ctypes
import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from needle import modelfile, scoring
from needle._native import library
from needle.errors import UncalibratedWarning
from needle.suites import Suite

Calibration = dict[str, list[float]]
"""The weights of two logistic models: "calls" for responses that have some, and "refusal" for the rest."""

_MOST_DOUBTS = 64
_ODDS = 1  # The doubt that is the logit of the raw score.
_FIRMNESS = 2.0  # How strongly the weights are held to the prior; with few cases it has the last word.


@dataclass(frozen=True)
class Observation:
    outcome: scoring.Outcome
    doubts: NDArray[np.float64]

    @property
    def part(self) -> str:
        return "calls" if self.outcome.response["function_calls"] else "refusal"


def observe(suites: Iterable[Suite], weights: str | os.PathLike[str]) -> list[Observation]:
    """Plays every case. Turns that fail have no confidence to fit, and are left out."""
    observations, room = [], (ctypes.c_float * _MOST_DOUBTS)()
    for suite in suites:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UncalibratedWarning)
            agent = scoring.open_agent(suite.tools, suite.tool_places, weights=weights)
        with agent:
            for case in suite.cases:
                outcome = scoring.run_case(agent, suite, case)
                count = library().needle_inspect_doubts(agent._core._handle, room, _MOST_DOUBTS)
                if outcome.response["success"]:
                    observations.append(Observation(outcome, np.array(room[:count])))
    return observations


def _sigmoid(logits: NDArray[Any]) -> NDArray[Any]:
    chances: NDArray[Any] = (1 + np.tanh(logits / 2)) / 2
    return chances


def _logistic(doubts: NDArray[Any], right: NDArray[Any], prior: NDArray[Any]) -> NDArray[Any]:
    """Newton's method on the log loss with a Gaussian prior, halving any step that does not lower it."""

    def loss(weights: NDArray[Any]) -> float:
        misses = np.logaddexp(0, doubts @ weights * (1 - 2 * right)).sum()
        return float(misses + _FIRMNESS / 2 * np.square(weights - prior).sum())

    weights = prior
    for _ in range(50):
        chances = _sigmoid(doubts @ weights)
        slope = doubts.T @ (chances - right) + _FIRMNESS * (weights - prior)
        curvature = doubts.T * (chances * (1 - chances)) @ doubts + _FIRMNESS * np.eye(len(prior))
        step = np.linalg.solve(curvature, slope)
        while loss(weights - step) > loss(weights) and np.abs(step).max() > 1e-9:
            step /= 2
        weights = weights - step
    return weights


def fit(observations: Sequence[Observation], prior: Calibration | None = None) -> Calibration:
    """`prior` is what to believe where the cases say little: another model's calibration, or else the raw score."""
    size, fitted = len(observations[0].doubts), {}
    for part in ("calls", "refusal"):
        own = [each for each in observations if each.part == part]
        start = np.pad(prior[part], (0, size - len(prior[part]))) if prior else np.eye(size)[_ODDS]
        doubts = np.array([each.doubts for each in own]).reshape(-1, size)
        fitted[part] = _logistic(doubts, np.array([each.outcome.right for each in own], float), start).round(4).tolist()
    return fitted


def cross_validate(
    observations: Sequence[Observation], folds: Sequence[int], prior: Calibration | None = None
) -> list[float]:
    """Each observation's confidence under a calibration that was fitted without its fold."""
    pairs = list(zip(observations, folds, strict=True))
    fitted = {fold: fit([each for each, other in pairs if other != fold], prior) for fold in set(folds)}
    return [float(_sigmoid(each.doubts @ fitted[fold][each.part])) for each, fold in pairs]


def store(weights: str | os.PathLike[str], out: str | os.PathLike[str], **settings: Any) -> None:
    """Writes a model with some of its configuration replaced, such as `calibration`. `out` may be `weights`."""
    config, tensors = modelfile.read(weights)
    modelfile.write(out, {**config, **settings}, tensors)
