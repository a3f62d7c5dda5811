"""Is the backward pass right? Nudge one weight, watch the loss move, and compare."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .config import Array, ModelConfig
from .loss import Batch, batch_loss, loss_and_gradients

ENTRIES = 64  # at least this many, spread over every tensor
TOLERANCE = 1e-9


class Comparison(NamedTuple):
    tensor: str
    entry: int
    by_backward: float
    by_nudging: float


def finite_difference(config: ModelConfig, weights: Array, batch: Batch, index: int) -> tuple[float, bool]:
    """The slope of the loss along one weight, in float64, from the forward pass alone.

    Also says whether the loss was smooth there: no nudge switched a ReLU on or off.
    """
    original, w = weights[index], config.unflatten(weights)
    for h in (1e-4, 1e-5):
        losses, switches = [], set()
        for nudge in (-2 * h, -h, h, 2 * h):
            weights[index] = original + nudge
            loss, cache = batch_loss(config, w, batch)
            losses.append(float(loss))
            switches.add(b"".join((value > 0).tobytes() for name, value in cache.items() if name.endswith("hidden")))
        weights[index] = original
        # Four points in place of two: the error shrinks like h⁴ rather than h².
        slope = (8 * (losses[2] - losses[1]) - (losses[3] - losses[0])) / (12 * h)
        if len(switches) == 1:
            break
    return slope, len(switches) == 1


def compare_gradients(config: ModelConfig, weights: Array, batch: Batch) -> Iterator[Comparison]:
    """Check each tensor at its steepest entry and at random ones."""
    weights = weights.astype(np.float64)
    _, gradients = loss_and_gradients(config, config.unflatten(weights), batch)
    indices = config.unflatten(np.arange(len(weights)))
    # An embedding row that the batch never looks up has no slope, and would agree with any zero.
    rows_used = {"embed.token": sorted(set(batch.inputs.flat)), "embed.position": sorted(set(batch.positions.flat))}
    random = np.random.default_rng(0)
    wanted = max(2, math.ceil(ENTRIES / len(config.shapes)))
    for name in config.shapes:
        gradient = gradients[name].reshape(-1)
        entries = np.arange(len(gradient)).reshape(config.shapes[name])[rows_used.get(name, slice(None))]
        others = random.permutation(entries.reshape(-1))[: 4 * wanted].tolist()
        found = 0
        for entry in dict.fromkeys([int(np.abs(gradient).argmax()), *others]):
            slope, smooth = finite_difference(config, weights, batch, int(indices[name].flat[entry]))
            if smooth:  # a corner has no slope to compare with
                yield Comparison(name, entry, float(gradient[entry]), slope)
                found += 1
            if found == wanted:
                break
