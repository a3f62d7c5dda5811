"""ReLU: keep what is positive."""

import numpy as np

from transformer_lab.model.config import Array, ModelConfig, Tensors
from transformer_lab.model.cost import Cost


def forward(x: Array) -> tuple[Array, Tensors]:
    y = np.maximum(x, 0)
    return y, {"y": y}


def backward(dy: Array, cache: Tensors) -> Array:
    return dy * (cache["y"] > 0)  # a unit that was off passes no gradient


def cost(config: ModelConfig, T: int) -> Cost:
    return Cost(floats=config.ff)


# What the page says about this part.
TITLE = "ReLU", "ReLU"
PURPOSE = "It keeps what is positive, and turns the rest into 0.", "保留正值，其余都变成 0。"
FORMULA = "max(0, {x})"
