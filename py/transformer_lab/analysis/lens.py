"""The logit lens: what the model would predict if the rest of its layers were skipped."""

from typing import NamedTuple

import numpy as np

from ..jobs import Job
from ..model.config import Array, ModelConfig
from ..model.layers import softmax
from ..model.network import unembed
from .predictor import Predictor, finite
from .prompt import Reading

POSITIONS = 12


class Lens(NamedTuple):
    first: int  # the first position looked at
    guesses: list[list[int]]  # [depth][position]: after the embedding, then after each attention and feed-forward
    shares: list[list[float]]


def _logits(config: ModelConfig, weights: Array, resid: Array) -> Array:
    return unembed(resid, config.unflatten(weights))[0]


def logit_lens(predictor: Predictor, reading: Reading) -> Job[Lens]:
    """For the page of `POSITIONS` positions, counted from the end, that holds the selected one."""
    length = len(reading.tokens)
    first = max(0, length - POSITIONS * ((length - 1 - reading.query) // POSITIONS + 1))
    count = min(POSITIONS, length)
    rows = first + np.arange(POSITIONS) % count  # a recording has one shape
    names = [f"blocks.{layer}.resid_{point}" for layer in range(predictor.config.layers) for point in ("mid", "post")]
    streams = [reading.activations[name][rows] for name in ("blocks.0.resid_pre", *names)]
    lens = Lens(first, [], [])
    for stream in streams:
        shares = softmax(finite(predictor.engine.prepare(_logits, predictor.config)(predictor.weights, stream))[:count])
        lens.guesses.append(shares.argmax(axis=-1).tolist())
        lens.shares.append(shares.max(axis=-1).tolist())
        yield len(lens.shares), len(streams)
    return lens
