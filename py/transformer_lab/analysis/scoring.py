"""Losses on text that the model is not being trained on at that moment."""

import math
import sys

import numpy as np

from ..data.puzzles import Puzzle
from ..data.text import clean, label
from ..errors import Refusal
from ..jobs import Job
from ..limits import MAX_TEST_TEXT
from ..model.config import Array
from ..model.loss import Batch
from ..words import Words
from .predictor import NONE, Interventions, Predictor, finite

FEWEST_CHARACTERS_AT_ONCE, MOST_CHARACTERS_AT_ONCE = 256, 2048
MOST_NAMED = 30  # unknown characters, in a refusal


def position_losses(
    predictor: Predictor, batch: Batch, interventions: Interventions = NONE
) -> Job[tuple[Array, Array]]:
    """For any number of windows: each position's loss and, for a puzzle, whether its top guess is right."""
    count, length = batch.inputs.shape
    # Attention grows with the square of the length, and must fit in the memory that a training step takes.
    as_in_training = predictor.recipe.batch * predictor.recipe.window**2 // max(length, predictor.recipe.window)
    at_once = max(1, min(max(as_in_training, FEWEST_CHARACTERS_AT_ONCE), MOST_CHARACTERS_AT_ONCE) // length)
    at_once = min(at_once, 1 << (count - 1).bit_length())  # few windows need no large recording
    tampering = interventions.arrays(predictor.config, length, length)
    losses, right = np.zeros((count, length), np.float32), np.zeros((count, length), bool)
    for start in range(0, count, at_once):
        rows = np.arange(start, start + at_once)
        if predictor.engine.name == "numpy":
            rows = rows[rows < count]
        rows %= count  # a recording has one shape, so its last group wraps round
        group = Batch(*(array[rows] for array in batch))
        losses[rows], logits = predictor.losses(group, tampering)
        if isinstance(predictor.source, Puzzle):
            right[rows] = logits[..., 1:].argmax(axis=-1) + 1 == group.targets  # as in sampling, never UNK
        yield min(start + at_once, count), count
    return finite(losses), right


def score(predictor: Predictor, batch: Batch, interventions: Interventions = NONE) -> Job[tuple[float, float | None]]:
    """The mean loss and, for a puzzle, the share of exact answers."""
    losses, right = yield from position_losses(predictor, batch, interventions)
    loss = float(np.average(losses.astype(np.float64), weights=batch.loss_weights))
    if not isinstance(predictor.source, Puzzle):
        return loss, None
    counted = batch.loss_weights > 0
    # If every top guess is right given the true answer so far, greedy writing gives that same answer.
    outcomes = right[counted] if predictor.source.scored_per_character else (right | ~counted).all(axis=1)
    return loss, float(outcomes.mean())


def clean_test_text(text: str) -> str:
    return clean(text, MAX_TEST_TEXT, Words("The test text", "测试文本"), trim=True)


def text_losses(predictor: Predictor, text: str) -> Job[Array]:
    """The loss of every character but the first, in non-overlapping windows of `context` characters."""
    if unknown := predictor.vocabulary.unknown_in(text):
        named = " ".join(map(label, unknown[:MOST_NAMED])) + " …" * (len(unknown) > MOST_NAMED)
        raise Refusal("unknown_characters", count=len(unknown), characters=named)
    if len(text) < 2:
        raise Refusal("test_too_short")
    tokens, context = predictor.vocabulary.encode(text), predictor.config.context
    padded = np.concatenate([tokens, np.zeros(-(len(tokens) - 1) % context, np.int32)])
    inputs, targets = padded[:-1].reshape(-1, context), padded[1:].reshape(-1, context)
    positions = np.broadcast_to(np.arange(context, dtype=np.int32), inputs.shape)
    losses, _ = yield from position_losses(
        predictor, Batch(inputs, targets, positions, np.ones_like(inputs, np.float32))
    )
    return losses.reshape(-1)[: len(tokens) - 1]


def summarise(losses: Array) -> tuple[float, float | None]:
    """The mean loss, never clipped, and its perplexity, which is None when it is too large for a float."""
    loss = float(losses.mean(dtype=np.float64))
    return loss, math.exp(loss) if loss < math.log(sys.float_info.max) else None
