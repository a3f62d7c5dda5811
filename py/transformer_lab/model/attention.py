"""Self-attention: the only place where one character learns about another."""

import math

import numpy as np

from .config import Array, Tensors
from .layers import linear, linear_backward, softmax, softmax_backward


def causal_mask(length: int) -> Array:
    """(T, T): 0 where a query may look, and −∞ at later characters, which softmax turns into 0."""
    return np.triu(np.full((length, length), -np.inf, np.float32), k=1)


def split_heads(x: Array, heads: int) -> Array:
    B, T, C = x.shape
    return x.reshape(B, T, heads, C // heads).transpose(0, 2, 1, 3)  # (B, H, T, D)


def join_heads(x: Array) -> Array:
    B, H, T, D = x.shape
    return x.transpose(0, 2, 1, 3).reshape(B, T, H * D)  # (B, T, C)


def attention(x: Array, w: Tensors, heads: int, mask: Array, head_scale: Array | None) -> tuple[Array, Tensors]:
    """Each character asks (query), each advertises (key), and good matches pass on their value."""
    q = split_heads(linear(x, w["query"]), heads)  # (B, H, T, D)
    k = split_heads(linear(x, w["key"]), heads)
    v = split_heads(linear(x, w["value"]), heads)
    # A sum of D products spreads like √D. Dividing by that keeps softmax from saturating.
    scores = (q @ k.swapaxes(-1, -2)) * (1 / math.sqrt(q.shape[-1]))  # (B, H, T, T)
    masked = scores + mask
    pattern = softmax(masked)
    z = pattern @ v  # (B, H, T, D)
    if head_scale is not None:
        z = z * head_scale.reshape(heads, 1, 1)
    joined = join_heads(z)
    out = linear(joined, w["output"])  # (B, T, C)
    return out, {"x": x, "q": q, "k": k, "v": v, "scores": scores, "pattern": pattern, "z": joined, "out": out}


def attention_backward(dout: Array, cache: Tensors, w: Tensors) -> tuple[Array, Tensors]:
    x, q, k, v, pattern = (cache[name] for name in ("x", "q", "k", "v", "pattern"))
    _, heads, _, D = q.shape
    djoined, doutput = linear_backward(dout, cache["z"], w["output"])
    dz = split_heads(djoined, heads)
    dv = pattern.swapaxes(-1, -2) @ dz
    dpattern = dz @ v.swapaxes(-1, -2)
    # The mask needs no step of its own: a masked cell has weight 0, so it gets gradient 0.
    dproducts = softmax_backward(dpattern, pattern) * (1 / math.sqrt(D))
    dq = dproducts @ k
    dk = dproducts.swapaxes(-1, -2) @ q
    dx_by_q, dquery = linear_backward(join_heads(dq), x, w["query"])
    dx_by_k, dkey = linear_backward(join_heads(dk), x, w["key"])
    dx_by_v, dvalue = linear_backward(join_heads(dv), x, w["value"])
    dx = dx_by_q + dx_by_k + dx_by_v  # x was used three times, so three gradients add up
    return dx, {"query": dquery, "key": dkey, "value": dvalue, "output": doutput}
