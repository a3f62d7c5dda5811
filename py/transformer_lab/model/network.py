"""The whole network: embeddings, a stack of blocks, and a score for every possible next character.

One vector per character, the residual stream, runs from end to end. Each block reads it through a
LayerNorm and adds its result back. This is GPT-2's layout, with ReLU.
"""

from typing import NamedTuple

from .attention import attention, attention_backward, causal_mask
from .config import Array, ModelConfig, Tensors, part, within
from .layers import (
    embed,
    embed_backward,
    feed_forward,
    feed_forward_backward,
    layer_norm,
    layer_norm_backward,
    linear,
    linear_backward,
)


class Tampering(NamedTuple):
    """Ways to disturb one forward pass, to see what a part is for. Training uses none."""

    mask: Array | None = None  # (T, T), in place of the causal mask
    position_scale: Array | None = None  # 0 removes the position vectors
    head_scale: Array | None = None  # (layers, H); 0 silences a head


UNTOUCHED = Tampering()


def block(resid_pre: Array, w: Tensors, heads: int, mask: Array, head_scale: Array | None) -> tuple[Array, Tensors]:
    """Characters first exchange information (attention), then each digests it (feed-forward)."""
    normed, ln1 = layer_norm(resid_pre, part("ln1", w))
    attn_out, attn = attention(normed, part("attn", w), heads, mask, head_scale)
    resid_mid = resid_pre + attn_out
    normed, ln2 = layer_norm(resid_mid, part("ln2", w))
    ff_out, ff = feed_forward(normed, part("ff", w))
    resid_post = resid_mid + ff_out
    stream = {"resid_pre": resid_pre, "resid_mid": resid_mid, "resid_post": resid_post}
    return resid_post, stream | within("ln1", ln1) | within("attn", attn) | within("ln2", ln2) | within("ff", ff)


def block_backward(dresid_post: Array, cache: Tensors, w: Tensors) -> tuple[Array, Tensors]:
    # An addition hands its gradient to both sides, so the stream is a clear road back to the start.
    dnormed, dff = feed_forward_backward(dresid_post, part("ff", cache), part("ff", w))
    dbranch, dln2 = layer_norm_backward(dnormed, part("ln2", cache), part("ln2", w))
    dresid_mid = dresid_post + dbranch
    dnormed, dattn = attention_backward(dresid_mid, part("attn", cache), part("attn", w))
    dbranch, dln1 = layer_norm_backward(dnormed, part("ln1", cache), part("ln1", w))
    dresid_pre = dresid_mid + dbranch
    return dresid_pre, within("ln1", dln1) | within("attn", dattn) | within("ln2", dln2) | within("ff", dff)


def residual_stream(
    config: ModelConfig, w: Tensors, tokens: Array, positions: Array, tampering: Tampering = UNTOUCHED
) -> tuple[Array, Tensors]:
    """Characters (B, T) -> the stream after the last block, (B, T, C)."""
    mask = causal_mask(tokens.shape[1]) if tampering.mask is None else tampering.mask
    resid, embedded = embed(tokens, positions, part("embed", w), tampering.position_scale)
    cache = within("embed", embedded)
    for layer in range(config.layers):
        name = f"blocks.{layer}"
        head_scale = None if tampering.head_scale is None else tampering.head_scale[layer]
        resid, activations = block(resid, part(name, w), config.heads, mask, head_scale)
        cache |= within(name, activations)
    return resid, cache


def unembed(resid: Array, w: Tensors) -> tuple[Array, Tensors]:
    """The stream (…, C) -> logits (…, V): one score for each character that could come next."""
    normed, ln_final = layer_norm(resid, part("ln_final", w))
    logits = linear(normed, w["unembed"])
    return logits, within("ln_final", ln_final)


def forward(
    config: ModelConfig, w: Tensors, tokens: Array, positions: Array, tampering: Tampering = UNTOUCHED
) -> tuple[Array, Tensors]:
    """Characters (B, T) -> logits (B, T, V), and every activation on the way, by name."""
    resid, cache = residual_stream(config, w, tokens, positions, tampering)
    logits, final = unembed(resid, w)
    return logits, cache | final


def backward(
    config: ModelConfig, w: Tensors, tokens: Array, positions: Array, cache: Tensors, dlogits: Array
) -> Tensors:
    """Walk `forward` from its end to its start, and return the gradient of every weight."""
    dnormed, dunembed = linear_backward(dlogits, cache["ln_final.out"], w["unembed"])
    dresid, dln_final = layer_norm_backward(dnormed, part("ln_final", cache), part("ln_final", w))
    gradients = {"unembed": dunembed} | within("ln_final", dln_final)
    for layer in reversed(range(config.layers)):
        name = f"blocks.{layer}"
        dresid, dblock = block_backward(dresid, part(name, cache), part(name, w))
        gradients |= within(name, dblock)
    return gradients | within("embed", embed_backward(dresid, tokens, positions, part("embed", w)))
