"""Sinusoidal positions: like the hands of a clock, waves from fast to slow together tell where a token stands."""

import math

import numpy as np

from transformer_lab.model.config import Array, Tensors
from transformer_lab.model.hooks import Hook

ACTS_ON = "embedding"
BASE = 10_000


def forward(x: Array, w: Tensors, positions: Array, hook: Hook) -> tuple[Array, Tensors]:
    C = x.shape[-1]
    pair, is_cosine = np.divmod(np.arange(C), 2)  # components come in pairs: a sine, then a cosine
    speeds = (BASE ** (-2 * pair / C)).astype(x.dtype)
    head_start = (is_cosine * math.pi / 2).astype(x.dtype)  # cos a = sin(a + π/2)
    position = hook("position", np.sin(positions[..., None].astype(x.dtype) * speeds + head_start))  # (B, T, C)
    return x * math.sqrt(C) + position, {}  # without the √C, the waves would drown the token


def backward(dy: Array, cache: Tensors, w: Tensors) -> tuple[Array, Tensors]:
    return dy * math.sqrt(dy.shape[-1]), {}


# What the page says about this part.
TITLE = "Sinusoidal positions", "正弦位置编码"
PURPOSE = (
    "Fixed waves, from fast to slow, are added to the token's vector: nothing about position has to be learned.",
    "把从快到慢的一组固定波形加到词元的向量上：位置信息不需要学习。",
)
FORMULA = "{x} × √{width} + {position}"
