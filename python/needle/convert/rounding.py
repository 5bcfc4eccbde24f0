"""Rounds a matrix to int4 so that its outputs change little, given a sample of its inputs.

The inputs are balanced against the weights and spread by a Hadamard matrix, which leaves outliers in neither. Then the
columns are rounded one by one, each making up for the errors of those before it (LDLQ, which is equivalent to GPTQ).
"""

import functools

import numpy as np
from numpy.typing import NDArray

from needle.quantize import GROUP

Floats = NDArray[np.float32]

_HADAMARD = functools.reduce(np.kron, [np.array([[1, 1], [1, -1]], np.float32)] * (GROUP.bit_length() - 1))
_DAMPING = 0.4  # The sample is small, so its correlations are trusted only so far.
_REACH = 8.5  # Steps to a group's largest weight. It is cut to 8, and the others gain more than it loses.
_LOUDEST = 3  # Times the median norm. The first token of a sequence can be a thousand times that.
_ROWS = 4096  # Rounded together, in the processor's cache.
_TINY = 1e-12


def spread(x: Floats, gains: Floats) -> Floats:
    """As nd_spread in the core."""
    return ((x * gains).reshape(-1, GROUP) @ _HADAMARD).reshape(x.shape)


def spread_weight(weight: Floats, gains: Floats) -> Floats:
    """The matrix that gives the same outputs from spread inputs."""
    return spread(weight, np.reciprocal(gains)) / np.float32(GROUP)


def temper(inputs: Floats) -> Floats:
    """Keeps a few tokens from outweighing the rest."""
    norms = np.sqrt(np.einsum("ij,ij->i", inputs, inputs)) + _TINY
    tempered: Floats = inputs * np.minimum(1, _LOUDEST * np.median(norms) / norms)[:, None]
    return tempered


def balance(weight: Floats, inputs: Floats) -> Floats:
    """Gains that go most of the way to giving each column the same share of the inputs' power as of the weights'."""
    ratios = (_power(weight) / _power(inputs)) ** 0.2
    gains: Floats = ratios / np.median(ratios) / GROUP**0.5
    return gains


def round_weight(weight: Floats, inputs: Floats) -> Floats:
    """Both are spread. `quantize.pack` stores the result exactly."""
    moments = inputs.T @ inputs
    moments[np.diag_indices_from(moments)] += _DAMPING * moments.diagonal().mean() + _TINY
    factor = np.linalg.cholesky(moments[::-1, ::-1])[::-1, ::-1]
    feedback = np.ascontiguousarray((factor / factor.diagonal()).T, np.float32)
    rounded = np.empty_like(weight)
    for row in range(0, len(weight), _ROWS):
        rounded[row : row + _ROWS] = _round_columns(weight[row : row + _ROWS].T.copy(), feedback).T
    return rounded


def _power(matrix: Floats) -> Floats:
    power: Floats = np.einsum("ij,ij->j", matrix, matrix)
    return power + (1e-3 * np.median(power) + _TINY).astype(np.float32)


def _round_columns(columns: Floats, feedback: Floats) -> Floats:
    """Column k is aimed off by feedback[k, j] times the error in each earlier column j."""
    rounded, errors, rows = np.empty_like(columns), np.empty_like(columns), np.arange(columns.shape[1])
    for start in range(0, len(columns), GROUP):
        aims = columns[start : start + GROUP] + feedback[start : start + GROUP, :start] @ errors[:start]
        largest = np.abs(aims).argmax(axis=0)
        scales = (aims[largest, rows] / -_REACH).astype(np.float16).astype(np.float32)
        inverses = np.divide(1, scales, out=np.zeros_like(scales), where=scales != 0)
        ceilings = np.full_like(aims, 7)
        ceilings[largest, rows] = -8  # `pack` finds the scale by this one.
        for k, (aim, ceiling) in enumerate(zip(aims, ceilings, strict=True), start):
            levels = np.rint((aim + feedback[k, start:k] @ errors[start:k]) * inverses)
            np.multiply(np.minimum(np.maximum(levels, -8), ceiling), scales, out=rounded[k])
            np.subtract(columns[k], rounded[k], out=errors[k])
    return rounded
