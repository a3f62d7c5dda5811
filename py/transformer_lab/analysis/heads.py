"""Every head at once: where each one looks, and how much the model needs it."""

import math
from typing import NamedTuple

import numpy as np

from ..jobs import Job, within_progress
from ..model.config import Array
from ..model.loss import Batch
from .predictor import Interventions, Predictor
from .scoring import score

MOST_WORK = 2e10  # parameters × characters × passes: a few seconds


class Importance(NamedTuple):
    characters: int  # that were scored
    loss: float  # with every head on
    accuracy: float | None
    loss_changes: list[float]  # by layer × heads + head
    accuracies: list[float | None]


def pooled(matrices: Array, most: int) -> tuple[Array, int]:
    """(…, T, T) shrunk to at most `most` a side, and by what factor. Each square keeps its strongest value."""
    *stack, length, _ = matrices.shape
    factor = math.ceil(length / most)
    side = math.ceil(length / factor)
    padded = np.zeros((*stack, side * factor, side * factor), matrices.dtype)
    padded[..., :length, :length] = matrices
    squares = padded.reshape(*stack, side, factor, side, factor)
    high, low = squares.max(axis=-3).max(axis=-1), squares.min(axis=-3).min(axis=-1)
    return np.where(high >= -low, high, low), factor


def head_importance(predictor: Predictor, interventions: Interventions) -> Job[Importance]:
    """Score the fixed windows with each head zeroed in turn. A big model gets an even spread of fewer windows."""
    heads = predictor.config.layers * predictor.config.heads
    fixed = predictor.source.fixed_windows(predictor.recipe.windows)
    stride = math.ceil(predictor.config.parameter_count * fixed.inputs.size * (heads + 1) / MOST_WORK)
    batch = Batch(*(array[::stride] for array in fixed))
    scores = []
    for done, head in enumerate([None, *range(heads)]):
        scoring = score(predictor, batch, interventions._replace(zeroed_head=head))
        scores.append((yield from within_progress(scoring, (done, heads + 1))))
    (loss, accuracy), *zeroed = scores
    characters = int(np.count_nonzero(batch.loss_weights))
    return Importance(characters, loss, accuracy, [each - loss for each, _ in zeroed], [each for _, each in zeroed])
