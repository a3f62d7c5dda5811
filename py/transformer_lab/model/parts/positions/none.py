"""No positions. Only the causal mask hints at order: a later token sees more tokens than an earlier one."""

from transformer_lab.model.config import Array, Tensors
from transformer_lab.model.hooks import Hook

ACTS_ON = "embedding"


def forward(x: Array, w: Tensors, positions: Array, hook: Hook) -> tuple[Array, Tensors]:
    return x, {}


def backward(dy: Array, cache: Tensors, w: Tensors) -> tuple[Array, Tensors]:
    return dy, {}


# What the page says about this part.
TITLE = "No positions", "不用位置信息"
PURPOSE = (
    "The model is not told where a token stands, so one layer of attention sees earlier tokens as an unordered bag.",
    "模型不知道词元在第几位，所以一层注意力只能把前面的词元看成没有顺序的一堆。",
)
