"""Adam: move each weight the way its gradient usually points, in units of how large that gradient usually is."""

import numpy as np

from transformer_lab.model.config import Array
from transformer_lab.model.factors import Factors

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8


def corrections(t: Array) -> tuple[Array, Array]:
    """Both moments start at 0, so early on they run low. These factors make up for it."""
    return 1 / (1 - BETA1**t), 1 / (1 - BETA2**t)


def update(w: Array, g: Array, first: Array, second: Array, factors: Factors) -> tuple[Array, Array, Array]:
    fix_first, fix_second = factors.corrections
    first = BETA1 * first + (1 - BETA1) * g  # which way the gradient usually points
    second = BETA2 * second + (1 - BETA2) * (g * g)  # how large it usually is
    change = factors.rate * (first * fix_first) / (np.sqrt(second * fix_second) + EPSILON)
    return w - change, first, second


# What the page says about this part.
TITLE = "Adam", "Adam"
PURPOSE = (
    "It moves each weight the way its gradient usually points, in units of that gradient's usual size.",
    "让每个权重沿梯度通常的方向移动，步长以梯度通常的大小为单位。",
)
FORMULA = "β1 0.9, β2 0.999, ε 1e-8"
PAPER = "1412.6980"
