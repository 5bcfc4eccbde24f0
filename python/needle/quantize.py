"""Int4 weights, in the layout that the core's kernels read in place. docs/kernels.md draws it."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

GROUP = 64  # Columns that share a scale.
TILE = 16  # Rows that are stored interleaved.

_LOWEST, _HIGHEST = -8, 7
_QUAD = 4  # Neighbouring columns that one 32-bit lane multiplies.
_STEPS = GROUP // (2 * _QUAD)


def pack(weight: NDArray[np.float32]) -> tuple[NDArray[np.uint8], NDArray[np.float16]]:
    """Quantise a matrix whose rows are outputs, and return its flat quants and scales.

    In each group the value of largest magnitude becomes -8, so packing an unpacked matrix gives the same bytes.
    """
    if weight.ndim != 2:
        raise ValueError(f"expected a matrix, but the shape is {weight.shape}")
    rows, cols = weight.shape
    tiles, groups = _grid(rows, cols)
    padded = np.zeros((tiles * TILE, cols), np.float32)
    padded[:rows] = weight
    values = padded.reshape(tiles, TILE, groups, GROUP)

    largest = np.take_along_axis(values, np.abs(values).argmax(axis=-1, keepdims=True), axis=-1)
    with np.errstate(over="ignore"):
        scales = (largest / np.float32(_LOWEST)).astype(np.float16)
    if not np.isfinite(scales).all():
        raise ValueError("a weight is not finite, or is too large for a float16 scale")
    scales[scales == 0] = 0  # Negative zero has other bytes.

    ratios = np.divide(values, scales.astype(np.float32), out=np.zeros_like(values), where=scales != 0)
    nibbles = np.clip(np.rint(ratios), _LOWEST, _HIGHEST).astype(np.int8).view(np.uint8) & 15
    low, high = nibbles.reshape(tiles, TILE, groups, _STEPS, 2, _QUAD).transpose(4, 0, 2, 3, 1, 5)
    return (low | high << 4).ravel(), scales[..., 0].transpose(0, 2, 1).ravel()


def unpack(quants: NDArray[np.uint8], scales: NDArray[np.float16], rows: int, cols: int) -> NDArray[np.float32]:
    """Return the matrix that `pack`'s result stands for."""
    tiles, groups = _grid(rows, cols)
    if quants.size != tiles * TILE * cols // 2 or scales.size != tiles * TILE * groups:
        raise ValueError(f"{quants.size} quants and {scales.size} scales are not a {rows} x {cols} matrix")
    pairs = quants.reshape(tiles, groups, _STEPS, TILE, _QUAD).transpose(0, 3, 1, 2, 4)
    signed = np.stack([pairs << 4, pairs], axis=-2).view(np.int8) >> 4
    steps = scales.reshape(tiles, groups, TILE, 1).transpose(0, 2, 1, 3).astype(np.float32)
    values: NDArray[np.float32] = signed.reshape(tiles, TILE, groups, GROUP).astype(np.float32) * steps
    return values.reshape(tiles * TILE, cols)[:rows]


def _grid(rows: int, cols: int) -> tuple[int, int]:
    if cols % GROUP:
        raise ValueError(f"a matrix has {cols} columns, which is not a multiple of {GROUP}")
    return -(-rows // TILE), cols // GROUP
