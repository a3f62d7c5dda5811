"""Muon: a matrix's gradient is ruled by a few strong directions. Even them out, so that the weak ones learn too."""

import math

import numpy as np

from transformer_lab.model.config import Array
from transformer_lab.model.factors import Factors

MATRICES_ONLY = True
MOMENTUM, ROUNDS = 0.9, 5


def orthogonalise(x: Array) -> Array:
    """Newton–Schulz: each round keeps the matrix's directions, and brings all their strengths nearer to 1."""
    if x.shape[0] > x.shape[1]:
        return orthogonalise(x.T).T  # the same result, from smaller products
    size: Array = np.maximum(np.sqrt((x * x).sum()), 1e-7)
    x = x * (1 / size)  # now no strength is above 1
    for _ in range(ROUNDS):
        gram = x @ x.T
        x = 3.4445 * x + (-4.775 * gram + 2.0315 * (gram @ gram)) @ x
    return x


def update(w: Array, g: Array, first: Array, second: Array, factors: Factors) -> tuple[Array, Array, Array]:
    inputs, outputs = w.shape
    first = MOMENTUM * first + (1 - MOMENTUM) * g  # which way the gradient usually points
    direction = orthogonalise(MOMENTUM * first + (1 - MOMENTUM) * g)  # Nesterov: look one step further
    return w - factors.rate * math.sqrt(max(1, outputs / inputs)) * direction, first, second


def multiplications(shape: tuple[int, int]) -> int:
    short, long = sorted(shape)
    return ROUNDS * short * short * (2 * long + short)


# What the page says about this part.
TITLE = "Muon", "Muon"
PURPOSE = (
    "It evens out the directions in each block matrix's update, which learns in fewer steps. Adam trains the rest.",
    "把块中每个矩阵的更新在各个方向上拉平，用更少的步数学会。其余权重由 Adam 训练。",
)
FORMULA = "μ 0.9, Nesterov, Newton–Schulz × 5"
