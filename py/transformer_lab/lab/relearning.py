"""On a text that is foreign to it, a model is sure of wrong answers, and gentle steps do worse than random weights."""

from dataclasses import replace

import numpy as np

from ..experiment.experiment import Experiment
from ..training.recipe import Recipe

FOREIGN = 1 / 3  # the share of its tokens that a sample of the old data lacks
RATE, DROPOUT, FEWEST_STEPS, WARMUP, PASSES = 0.007, 0.1, 200, 10, 14
WEARING_AWAY = 4.5  # weight decay × top rate × steps, which leaves about a twelfth of the old weights


def has_foreign_text(tuned: Experiment) -> bool:
    source = tuned.source
    if source.corpus is None or source.training_bigrams is None or (old := tuned.old_windows()) is None:
        return False
    is_lacking = np.bincount(old.inputs.reshape(-1), minlength=len(source.vocabulary)) == 0
    return bool(is_lacking[source.training_bigrams[1]].mean() > FOREIGN)


def relearning(tuned: Experiment) -> Recipe:
    """More steps, on smaller batches, while decay wears the old weights away."""
    gentle = tuned.recipe
    horizon = max(gentle.horizon, FEWEST_STEPS)
    batch = round(PASSES * tuned.source.training_size / (horizon * gentle.window))
    return replace(
        gentle,
        learning_rate=RATE,
        dropout=DROPOUT,
        horizon=horizon,
        warmup=WARMUP,
        batch=min(max(batch, 1), gentle.batch),
        weight_decay=round(WEARING_AWAY / (RATE * horizon), 1),
    )
