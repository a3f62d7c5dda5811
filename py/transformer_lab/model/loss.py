"""How wrong the model is on a batch, and which way each weight should move."""

from typing import NamedTuple

import numpy as np

from .config import Array, ModelConfig, Tensors
from .network import backward, forward


class Batch(NamedTuple):
    """Four arrays of shape (B, T)."""

    inputs: Array  # int32 character numbers
    targets: Array  # int32: the character that really came next
    positions: Array  # int32: which position vector each character gets
    loss_weights: Array  # each prediction's share of the loss; together they make 1


def cross_entropy(logits: Array, targets: Array) -> tuple[Array, Tensors]:
    """−ln p(target) at every position, in nats: 0 if sure and right, ln V for a uniform guess."""
    # This is softmax, kept in logarithms so that a tiny probability never rounds to ln 0.
    shifted = logits - logits.max(axis=-1, keepdims=True)
    exps = np.exp(shifted)
    total = exps.sum(axis=-1, keepdims=True)
    is_target = targets[..., None] == np.arange(logits.shape[-1], dtype=np.int32)  # (B, T, V)
    losses = np.log(total[..., 0]) - (shifted * is_target).sum(axis=-1)  # (B, T)
    return losses, {"probabilities": exps * (1 / total), "is_target": is_target}


def cross_entropy_backward(dlosses: Array, cache: Tensors) -> Array:
    # The neatest gradient in the network: what was predicted, minus what happened.
    dlogits: Array = (cache["probabilities"] - cache["is_target"]) * dlosses[..., None]
    return dlogits


def batch_loss(config: ModelConfig, w: Tensors, batch: Batch) -> tuple[Array, Tensors]:
    logits, cache = forward(config, w, batch.inputs, batch.positions)
    losses, loss_cache = cross_entropy(logits, batch.targets)
    return (losses * batch.loss_weights).sum(), cache | loss_cache


def loss_and_gradients(config: ModelConfig, w: Tensors, batch: Batch) -> tuple[Array, Tensors]:
    loss, cache = batch_loss(config, w, batch)
    dlogits = cross_entropy_backward(batch.loss_weights, cache)
    return loss, backward(config, w, batch.inputs, batch.positions, cache, dlogits)
