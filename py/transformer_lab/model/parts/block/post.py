"""A post-norm block, as in the 2017 paper: add each branch's result to the stream, then normalise the sum."""

from transformer_lab.model.config import Array, Tensors
from transformer_lab.model.wiring import Block


def forward(x: Array, w: Tensors, block: Block) -> tuple[Array, Tensors]:
    x = block.hook("resid_mid", block.ln1(block.skip(x) + block.attn(x)))
    if block.config.ff:
        x = block.ln2(block.skip(x) + block.ff(x))
    return x, {}


def backward(dx: Array, cache: Tensors, w: Tensors, block: Block) -> tuple[Array, Tensors]:
    # Here every gradient must pass through every norm on its way back, which is why a warm-up helps.
    if block.config.ff:
        dsum = block.ln2.backward(dx)
        dx = block.skip(dsum) + block.ff.backward(dsum)
    dsum = block.ln1.backward(dx)
    return block.skip(dsum) + block.attn.backward(dsum), {}


# What the page says about this part.
TITLE = "Post-norm block", "后置归一化的块"
PURPOSE = (
    "The stream itself is normalised after each branch, as in the 2017 paper. Deep models then need a warm-up.",
    "每个分支之后把残差流本身归一化，这是 2017 年论文的做法。模型较深时需要预热。",
)
