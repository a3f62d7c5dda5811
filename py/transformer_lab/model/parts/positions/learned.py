"""Learned positions: look up one vector for where each token stands, and add it to the token's own."""

from transformer_lab.model.config import Array, ModelConfig, Tensors
from transformer_lab.model.hooks import Hook
from transformer_lab.model.layers import look_up_backward
from transformer_lab.model.weights import Weight

ACTS_ON = "embedding"


def weights(config: ModelConfig) -> dict[str, Weight]:
    return {"position": Weight((config.context, config.width), spread=config.embedding_spread)}


def forward(x: Array, w: Tensors, positions: Array, hook: Hook) -> tuple[Array, Tensors]:
    position = hook("position", w["position"][positions])  # (B, T) -> (B, T, C)
    return x + position, {"positions": positions}


def backward(dy: Array, cache: Tensors, w: Tensors) -> tuple[Array, Tensors]:
    return dy, {"position": look_up_backward(dy, w["position"], cache["positions"])}


# What the page says about this part.
TITLE = "Learned positions", "可学习的位置向量"
PURPOSE = (
    "Each position has a learned vector, which is added to the token's own.",
    "每个位置都有一个学到的向量，与词元自己的向量相加。",
)
FORMULA = "{x} + {position}"
