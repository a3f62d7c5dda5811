"""The simple layers, each forward beside its backward.

A forward function takes its input and its weights `w`. It returns its output and a cache: the
values that it worked out on the way. The backward function takes `dout`, the gradient of the loss
at that output, and applies the chain rule to get the gradients at the input and at the weights.
"""

import numpy as np

from .config import Array, Tensors

LAYER_NORM_EPSILON = 1e-5


def rows(x: Array) -> Array:
    """One row per character: (B, T, C) -> (B·T, C). A weight serves every row alike."""
    return x.reshape(-1, x.shape[-1])


def linear(x: Array, matrix: Array) -> Array:
    return (rows(x) @ matrix).reshape(*x.shape[:-1], -1)


def linear_backward(dout: Array, x: Array, matrix: Array) -> tuple[Array, Array]:
    dx = linear(dout, matrix.T)
    dmatrix = rows(x).T @ rows(dout)  # this product also sums over all the characters
    return dx, dmatrix


def embed(tokens: Array, positions: Array, w: Tensors, position_scale: Array | None) -> tuple[Array, Tensors]:
    """Look up one vector for what each character is, and one for where it stands."""
    token = w["token"][tokens]  # (B, T) -> (B, T, C)
    position = w["position"][positions]
    if position_scale is not None:
        position = position * position_scale
    return token + position, {"token": token, "position": position}


def embed_backward(dout: Array, tokens: Array, positions: Array, w: Tensors) -> Tensors:
    # A row that was looked up many times collects the gradient of every use.
    dtoken, dposition = np.zeros_like(w["token"]), np.zeros_like(w["position"])
    np.add.at(dtoken, tokens, dout)
    np.add.at(dposition, positions, dout)
    return {"token": dtoken, "position": dposition}


def layer_norm(x: Array, w: Tensors) -> tuple[Array, Tensors]:
    """Give each character's vector mean 0 and variance 1, then a learned gain and bias."""
    centred = x - x.mean(axis=-1, keepdims=True)
    variance = (centred * centred).mean(axis=-1, keepdims=True)
    inverse_std = 1 / np.sqrt(variance + LAYER_NORM_EPSILON)
    normalised = centred * inverse_std
    out = normalised * w["gain"] + w["bias"]
    return out, {"normalised": normalised, "inverse_std": inverse_std, "out": out}


def layer_norm_backward(dout: Array, cache: Tensors, w: Tensors) -> tuple[Array, Tensors]:
    normalised = cache["normalised"]
    dnormalised = dout * w["gain"]
    # Shifting or stretching the whole vector changes nothing, so those two directions drop out.
    shift = dnormalised.mean(axis=-1, keepdims=True)
    stretch = (dnormalised * normalised).mean(axis=-1, keepdims=True)
    dx = (dnormalised - shift - normalised * stretch) * cache["inverse_std"]
    return dx, {"gain": rows(dout * normalised).sum(axis=0), "bias": rows(dout).sum(axis=0)}


def feed_forward(x: Array, w: Tensors) -> tuple[Array, Tensors]:
    """Work on each character alone: widen, keep what is positive (ReLU), narrow again."""
    hidden = np.maximum(linear(x, w["up"]) + w["up_bias"], 0)  # (B, T, F)
    out = linear(hidden, w["down"]) + w["down_bias"]  # (B, T, C)
    return out, {"x": x, "hidden": hidden, "out": out}


def feed_forward_backward(dout: Array, cache: Tensors, w: Tensors) -> tuple[Array, Tensors]:
    dhidden, ddown = linear_backward(dout, cache["hidden"], w["down"])
    dwide = dhidden * (cache["hidden"] > 0)  # a unit that was off passes no gradient
    dx, dup = linear_backward(dwide, cache["x"], w["up"])
    return dx, {"up": dup, "up_bias": rows(dwide).sum(axis=0), "down": ddown, "down_bias": rows(dout).sum(axis=0)}


def softmax(scores: Array) -> Array:
    """Turn each row of scores into positive shares that sum to 1."""
    # Subtracting the largest score changes no share, and keeps exp from overflowing.
    exps: Array = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Array = exps * (1 / exps.sum(axis=-1, keepdims=True))
    return shares


def softmax_backward(dout: Array, shares: Array) -> Array:
    # Shares compete: one gains only as far as it is wanted more than the average.
    average = (dout * shares).sum(axis=-1, keepdims=True)
    dscores: Array = shares * (dout - average)
    return dscores
