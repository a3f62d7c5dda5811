"""Takes one step after another, and commits only the good ones."""

import math
import sys
from collections.abc import Iterator
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from ..data.source import Source
from ..data.windows import uniform
from ..errors import Refusal
from ..limits import MIB
from ..model.config import Array, ModelConfig
from ..model.loss import Batch, batch_loss
from .adam import bias_corrections
from .engine import Engine
from .recipe import Recipe
from .state import History, TrainState
from .step import train_step

CHARACTERS_DRAWN_AT_ONCE = 16_384
HARMFUL_UPDATE = 1.0  # nats added to the loss of one and the same batch


def upcoming(source: Source, recipe: Recipe, state: TrainState, count: int) -> tuple[Array, Batch]:
    """The factors and batches of the next `count` steps. They depend on the state, not on `count`."""
    draws = uniform(recipe.seed, state.draws, (count, source.draws_per_step(recipe.windows)))
    numbers = np.arange(state.step + 1, state.step + count + 1, dtype=np.float64)
    factors = np.stack([recipe.rate_at(numbers), *bias_corrections(numbers)], axis=1).astype(np.float32)
    return factors, source.batches(recipe.windows, draws)


def _loss(config: ModelConfig, weights: Array, *batch: Array) -> Array:
    return batch_loss(config, config.unflatten(weights), Batch(*batch))[0]


@cache
def _keep_freed_memory() -> None:
    """glibc hands a step's arrays back to the system, then pays to get them again.

    Once it has seen a block this large freed, it keeps twice as much for reuse.
    """
    if sys.platform == "linux":  # in the page, this would only make WebAssembly's memory grow
        np.empty(31 * MIB, np.uint8)


class Attempt(NamedTuple):
    """A step that has been worked out, but not committed."""

    after: TrainState
    batch: list[Array]
    loss: float  # of the weights before the step
    gradient_norm: float
    finite: bool


class Trainer:
    """`state` is always a whole, committed step. Its arrays belong to the engine: detach them to keep them.

    Only the next batch shows whether an update went wrong, so the trainer works one step ahead of what it
    commits. Where training diverges then does not depend on where runs begin and end.
    """

    def __init__(
        self, source: Source, recipe: Recipe, state: TrainState, history: History, engine: Engine, steps: int
    ) -> None:
        _keep_freed_memory()
        self.state, self.end = state, state.step + steps
        self.loss = np.concatenate([history.loss, np.zeros(steps, np.float32)])
        self.gradient_norm = np.concatenate([history.gradient_norm, np.zeros(steps, np.float32)])
        self._source, self._recipe = source, recipe
        # Three results are alive at once: the committed one, the one on trial, and the one being made.
        self._step = engine.prepare(train_step, recipe.model(source), keep=3)
        self._loss = engine.prepare(_loss, recipe.model(source))
        self._ceiling = 3 * math.log(len(source.vocabulary)) + 5  # far worse than guessing

    def steps(self) -> Iterator[int]:
        """Yield the committed step's number after each step's worth of work. The first commits nothing yet."""
        attempts = self._attempts()
        first = next(attempts)
        yield self.state.step
        for attempt, following in pairwise(chain([first], attempts)):
            step = self.state.step
            if self._diverges(attempt, following):
                raise Refusal("diverged", step=step)
            self.loss[step], self.gradient_norm[step] = attempt.loss, attempt.gradient_norm
            self.state = attempt.after
            yield step + 1

    def _attempts(self) -> Iterator[Attempt]:
        windows, state = self._recipe.windows, self.state
        draws = self._source.draws_per_step(windows)
        at_once = max(1, CHARACTERS_DRAWN_AT_ONCE // (windows.batch * windows.length))
        while state.step <= self.end:
            count = min(at_once, self.end + 1 - state.step)
            all_factors, batches = upcoming(self._source, self._recipe, state, count)
            for factors, *batch in zip(all_factors, *batches, strict=True):
                before = state.weights, state.first_moment, state.second_moment
                weights, first, second, report = self._step(*before, factors, *batch)
                loss, norm, weight_sum = report.tolist()
                state = TrainState(weights, first, second, state.step + 1, state.draws + draws)
                yield Attempt(state, batch, loss, norm, math.isfinite(loss + norm + weight_sum))

    def _diverges(self, attempt: Attempt, following: Attempt) -> bool:
        if not (attempt.finite and math.isfinite(following.loss)):
            return True
        # Weights that were edited into a bad state start above the ceiling, and may train their way down.
        if not attempt.loss <= self._ceiling < following.loss:
            return False
        # A rare passage can break the ceiling too. Then the weights before the update do no better on it.
        return following.loss > float(self._loss(self.state.weights, *following.batch)) + HARMFUL_UPDATE
