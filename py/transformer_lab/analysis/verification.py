"""The gradient check, run on an experiment's own weights."""

from typing import NamedTuple

import numpy as np

from ..jobs import Job
from ..model.gradient_check import TOLERANCE, compare_gradients
from ..model.loss import Batch
from .predictor import Predictor, finite

CHARACTERS = 16  # of the one window that is checked


class GradientCheck(NamedTuple):
    entries: int
    tensors: int
    largest_error: float
    passed: bool


def check_gradients(predictor: Predictor) -> Job[GradientCheck]:
    window = Batch(*(array[:1, :CHARACTERS] for array in predictor.source.fixed_windows(predictor.recipe.windows)))
    batch = window._replace(loss_weights=np.full(window.inputs.shape, 1 / window.inputs.size))
    errors, tensors = [], set()
    for comparison in compare_gradients(predictor.config, predictor.weights, batch):
        errors.append(abs(comparison.by_backward - comparison.by_nudging))
        tensors.add(comparison.tensor)
        yield len(tensors), len(predictor.config.shapes)
    largest = float(finite(np.array(errors)).max(initial=0))
    passed = largest <= TOLERANCE and len(tensors) == len(predictor.config.shapes)
    return GradientCheck(len(errors), len(tensors), largest, passed)
