"""No norm: each vector goes on at whatever size it has."""

from transformer_lab.model.config import Array, Tensors
from transformer_lab.model.hooks import Hook


def forward(x: Array, w: Tensors, hook: Hook) -> tuple[Array, Tensors]:
    return x, {}


def backward(dy: Array, cache: Tensors, w: Tensors) -> tuple[Array, Tensors]:
    return dy, {}


# What the page says about this part.
TITLE = "No norm", "不归一化"
PURPOSE = (
    "Vectors may grow or shrink from layer to layer, so a deep model or a high learning rate easily diverges.",
    "向量可能逐层变大或变小，所以模型一深、学习率一高，就容易发散。",
)
