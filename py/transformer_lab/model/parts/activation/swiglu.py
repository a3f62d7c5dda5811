"""SwiGLU: the smooth bend x·sigmoid(x), called Swish or SiLU, used as the gate of a gated feed-forward."""

import numpy as np

from transformer_lab.model.config import Array, Tensors

GATED = True


def forward(x: Array) -> tuple[Array, Tensors]:
    sigmoid = 1 / (1 + np.exp(-x))
    return x * sigmoid, {"x": x, "sigmoid": sigmoid}


def backward(dy: Array, cache: Tensors) -> Array:
    x, sigmoid = cache["x"], cache["sigmoid"]
    dx: Array = dy * (sigmoid + x * sigmoid * (1 - sigmoid))  # the product rule
    return dx


# What the page says about this part.
TITLE = "SwiGLU", "SwiGLU"
PURPOSE = (
    "A smooth bend, x × sigmoid(x), whose result gates a second widened copy of the vector.",
    "平滑的弯折 x × sigmoid(x)，它的结果充当门，控制向量另一份变宽的副本。",
)
FORMULA = "{x} / (1 + exp(−{x}))"
PAPER = "2002.05202"
