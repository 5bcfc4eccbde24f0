"""Lets Adam scale a matrix's steps along the principal axes of its gradients, on the side of the residual stream.

A pretrained encoder's states have a few dominant directions, which line up with no coordinate, and plain Adam's steps
are mostly spent on those. This is the one-sided form of SOAP (Vyas et al. 2024).
"""

from __future__ import annotations

import torch
from torch import Tensor

MEASURE_EVERY = 3  # Steps.
TURN_EVERY = 21
MEMORY = 0.95


class Rotation:
    """The optimiser trains `change`, which `apply_change` then turns back and adds to the weight."""

    def __init__(self, weight: Tensor) -> None:
        narrow, wide = sorted(weight.shape)
        self.weight, self.change = weight, weight.new_zeros(wide, narrow)
        self.transposed = weight.shape != self.change.shape
        self.covariance, self.axes = weight.new_zeros(narrow, narrow), weight.new_zeros(narrow, narrow)

    @torch.no_grad()
    def take_gradient(self, step: int, momentum: Tensor | None, dtype: torch.dtype) -> None:
        """Moves the weight's gradient to `change`. `momentum` is the optimiser's, and turns when the axes do."""
        if self.weight.grad is None:
            return
        gradient, self.weight.grad = self.weight.grad.to(dtype), None
        gradient = gradient.T if self.transposed else gradient
        if step % MEASURE_EVERY == 0:
            self.covariance.mul_(MEMORY).add_(gradient.T @ gradient)
        if momentum is None:
            self.axes.copy_(torch.linalg.eigh(self.covariance).eigenvectors.flip(1))
        elif step % TURN_EVERY == 0:
            # One round of power iteration keeps each axis near the one whose scale Adam has learnt.
            turned = torch.linalg.qr(self.covariance @ self.axes).Q
            momentum.copy_(momentum @ (self.axes.T @ turned))
            self.axes.copy_(turned)
        self.change.grad = (gradient @ self.axes.to(dtype)).float()

    @torch.no_grad()
    def apply_change(self, dtype: torch.dtype) -> None:
        change, axes = self.change.to(dtype), self.axes.to(dtype)
        self.weight.add_(axes @ change.T if self.transposed else change @ axes.T)
        self.change.zero_()
