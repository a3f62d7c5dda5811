"""On a text that is foreign to it, a model is sure of wrong answers, and gentle steps do worse than random weights."""

from dataclasses import replace

import numpy as np

from ..experiment.experiment import Experiment
from ..training.recipe import Recipe

FOREIGN = 0.4  # of its tokens missing from a sample of the old data; more of the same Chinese poems has 0.3
RATE, DROPOUT, FEWEST_STEPS, WARMUP = 0.006, 0.1, 200, 10
FEWEST_PASSES, MOST_PASSES = 10, 24
WEARING_AWAY = 5.0  # weight decay × top rate × steps, which leaves about a fifteenth of the old weights


def has_foreign_text(tuned: Experiment) -> bool:
    source = tuned.source
    if source.corpus is None or source.training_bigrams is None or (old := tuned.old_windows()) is None:
        return False
    is_lacking = np.bincount(old.inputs.reshape(-1), minlength=len(source.vocabulary)) == 0
    return bool(is_lacking[source.training_bigrams[1]].mean() > FOREIGN)


def relearning(tuned: Experiment) -> Recipe:
    """More steps, on smaller batches, while decay wears the old weights away."""
    gentle, source = tuned.recipe, tuned.source
    # Where each token is rare, as in Chinese, its few occurrences are soon learnt by heart.
    passes = min(max(source.training_size / len(source.needed_symbols), FEWEST_PASSES), MOST_PASSES)
    horizon = max(gentle.horizon, FEWEST_STEPS)
    batch = round(passes * source.training_size / (horizon * gentle.window))
    return replace(
        gentle,
        learning_rate=RATE,
        dropout=max(DROPOUT, gentle.dropout),
        horizon=horizon,
        warmup=WARMUP,
        batch=min(max(batch, 1), gentle.batch),
        weight_decay=round(WEARING_AWAY / (RATE * horizon), 1),
    )
