"""Stochastic gradient descent: a small step straight down the slope. It remembers nothing."""

from transformer_lab.model.config import Array
from transformer_lab.model.factors import Factors


def update(w: Array, g: Array, first: Array, second: Array, factors: Factors) -> tuple[Array, Array, Array]:
    return w - factors.rate * g, first, second


# What the page says about this part.
TITLE = "SGD", "SGD"
PURPOSE = (
    "It steps straight down the gradient, with no memory. It needs a much higher learning rate than Adam: try 0.3.",
    "直接沿梯度向下走一步，不保留任何记忆。它需要比 Adam 高得多的学习率，可以试试 0.3。",
)
