"""Rotary positions: turn each query and key by an angle that grows with its position.

The product of two turned vectors depends only on the difference of their angles: on how far apart they stand.
"""

import numpy as np

from transformer_lab.model.config import Array, ModelConfig, Tensors
from transformer_lab.model.cost import Cost
from transformer_lab.model.hooks import Hook

ACTS_ON = "qk"
BASE = 10_000


def quarter_turn(x: Array) -> Array:
    """Component i and component i + D/2 are a point (a, b) in a plane. This takes each to (−b, a)."""
    D, half = x.shape[-1], x.shape[-1] // 2
    swap = np.zeros((D, D), x.dtype)
    swap[:half, half : 2 * half] = np.eye(half)
    turned: Array = x @ (swap - swap.T)
    return turned


def forward(x: Array, w: Tensors, positions: Array, hook: Hook) -> tuple[Array, Tensors]:
    D = x.shape[-1]
    speeds = np.zeros(D, x.dtype)  # each plane turns at its own speed; an odd component out stays still
    speeds[: D - D % 2] = np.tile(BASE ** (-2 * np.arange(D // 2) / D), 2)
    angle = hook("angle", positions[:, None, :, None].astype(x.dtype) * speeds)  # (B, 1, T, D)
    cos, sin = np.cos(angle), np.sin(angle)
    return x * cos + hook("quarter_turn", quarter_turn(x)) * sin, {"cos": cos, "sin": sin}


def backward(dy: Array, cache: Tensors, w: Tensors) -> tuple[Array, Tensors]:
    return dy * cache["cos"] - quarter_turn(dy) * cache["sin"], {}  # turn the gradient back by the same angle


def cost(config: ModelConfig, T: int) -> Cost:
    D = config.width // config.heads
    return Cost(multiplications=2 * config.width * D, floats=2 * config.width + 4 * D)


# What the page says about this part.
TITLE = "Rotary positions", "旋转位置编码"
PURPOSE = (
    "Queries and keys are turned by an angle that grows with position, so a score depends on how far apart they are.",
    "查询和键按各自的位置旋转一个角度，于是分数只取决于两者相隔多远。",
)
FORMULA = "{x} × cos({angle}) + {quarter_turn} × sin({angle})"
PAPER = "2104.09864"
