"""GELU, as GPT-2 has it: a ReLU with its corner rounded. Each number is multiplied by a gate between 0 and 1."""

import math

import numpy as np

from transformer_lab.model.config import Array, Tensors

A, B = math.sqrt(2 / math.pi), 0.044715  # with these, the gate follows the normal distribution's area below x


def forward(x: Array) -> tuple[Array, Tensors]:
    gate = 0.5 * (1 + np.tanh(A * (x + B * x * x * x)))
    return x * gate, {"x": x, "gate": gate}


def backward(dy: Array, cache: Tensors) -> Array:
    x, gate = cache["x"], cache["gate"]
    gate_slope = 2 * gate * (1 - gate) * A * (1 + 3 * B * x * x)
    dx: Array = dy * (gate + x * gate_slope)  # the product rule
    return dx


# What the page says about this part.
TITLE = "GELU", "GELU"
PURPOSE = (
    "A ReLU with its corner rounded, so that a unit which is slightly off still learns.",
    "把 ReLU 的拐角磨圆，这样略小于 0 的单元也还能学习。",
)
FORMULA = "{x} × (1 + tanh(0.7979 × ({x} + 0.044715 × {x}³))) / 2"
PAPER = "1606.08415"
