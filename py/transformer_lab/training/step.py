"""One training step as a pure function of arrays, so that an engine can record and replay it."""

import numpy as np

from ..model.config import Array, ModelConfig
from ..model.loss import Batch, loss_and_gradients
from .adam import adam, clip


def train_step(
    config: ModelConfig, weights: Array, first: Array, second: Array, factors: Array, *batch: Array
) -> tuple[Array, Array, Array, Array]:
    """Return the next weights and moments, and a report. Nothing passed in is changed.

    `factors` holds this step's learning rate and its two bias corrections. The report holds the
    loss, the gradient's norm before clipping, and a sum that is finite only if every new weight is.
    """
    loss, gradients = loss_and_gradients(config, config.unflatten(weights), Batch(*batch))
    gradient, norm = clip(config.flatten(gradients))
    weights, first, second = adam(weights, first, second, gradient, factors[0], factors[1], factors[2])
    return weights, first, second, np.stack([loss, norm, weights.sum()])
