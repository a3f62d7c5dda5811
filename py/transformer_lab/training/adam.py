"""Adam (arXiv 1412.6980) with global gradient clipping, on all the weights as one vector."""

import numpy as np

from ..model.config import Array

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8
MAX_GRADIENT_NORM = 1.0


def clip(gradient: Array) -> tuple[Array, Array]:
    """Shorten a gradient that is too long, keeping its direction. Also gives its length before."""
    norm = np.sqrt((gradient * gradient).sum())
    return gradient * (MAX_GRADIENT_NORM / np.maximum(norm, MAX_GRADIENT_NORM)), norm


def bias_corrections(step: Array) -> tuple[Array, Array]:
    """Both moments start at 0, so early on they run low. These factors make up for it."""
    return 1 / (1 - BETA1**step), 1 / (1 - BETA2**step)


def adam(
    weights: Array, first: Array, second: Array, gradient: Array, rate: Array, fix_first: Array, fix_second: Array
) -> tuple[Array, Array, Array]:
    first = BETA1 * first + (1 - BETA1) * gradient  # which way the gradient usually points
    second = BETA2 * second + (1 - BETA2) * (gradient * gradient)  # how large it usually is
    update = rate * (first * fix_first) / (np.sqrt(second * fix_second) + EPSILON)
    return weights - update, first, second
