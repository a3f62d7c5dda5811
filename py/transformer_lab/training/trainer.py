"""Takes one step after another, and commits only the good ones."""

import math
import sys
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..data.source import Source
from ..data.windows import uniform
from ..errors import Refusal
from ..limits import MIB
from ..model.config import Array
from ..model.loss import Batch, batch_loss
from ..model.noise import scramble
from ..simd.trees import rows
from . import loop
from .engine import Engine
from .optimising import Learned, rates_of_steps
from .recipe import Recipe
from .state import History, TrainState
from .stepping import Stepper

CHARACTERS_DRAWN_AT_ONCE = 16_384
HARMFUL_UPDATE = 1.0  # nats added to the loss of one and the same batch


def upcoming(source: Source, recipe: Recipe, state: TrainState, count: int) -> Iterator[loop.Ingredients]:
    """The batches, keys and rates of the next `count` steps. They depend on the state, not on `count`."""
    return chain.from_iterable(map(rows, _stacked(source, recipe, state, count)))


def _stacked(source: Source, recipe: Recipe, state: TrainState, count: int) -> Iterator[loop.Ingredients]:
    """Many steps' at a time, along a new first axis."""
    config, windows = recipe.model(source), recipe.windows
    draws = source.draws_per_step(windows)
    at_once = max(1, CHARACTERS_DRAWN_AT_ONCE // (windows.batch * windows.length))
    for done in range(0, count, at_once):
        steps = state.step + 1 + np.arange(done, min(done + at_once, count), dtype=np.int32)
        batches = source.batches(windows, uniform(recipe.seed, state.draws + done * draws, (len(steps), draws)))
        t = (steps - state.start).astype(np.float64)
        rates = rates_of_steps(config, t, recipe.rate_at(t), recipe.muon_rate * recipe.share_at(t))
        yield Batch(*batches), _keys(recipe, steps), rates


def _keys(recipe: Recipe, steps: Array) -> Array:
    """One for each window of each step. They take nothing from the batches' stream, so dropout changes no batch."""
    windows = steps[:, None] * recipe.batch + np.arange(recipe.batch, dtype=np.int32)
    keys: Array = windows ^ scramble(np.array([recipe.seed], np.uint32).view(np.int32))
    return keys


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
    batch: Batch
    keys: Array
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
        config = recipe.model(source, state.frozen_tensors)
        self._stepper = Stepper(engine, recipe, config)
        self._loss = engine.prepare(batch_loss, config)
        self._ceiling = 3 * math.log(len(source.vocabulary)) + 5  # far worse than guessing

    def steps(self) -> Iterator[int | None]:
        """Yield the committed step's number after each step's worth of work, and None while waiting for other cores.

        The first number commits nothing yet.
        """
        attempt = None
        for following in self._attempts():
            if attempt and following:
                step = self.state.step
                if self._diverges(attempt, following):
                    raise Refusal("diverged", step=step)
                self.loss[step], self.gradient_norm[step] = attempt.loss, attempt.gradient_norm
                self.state = attempt.after
            attempt = following or attempt
            yield self.state.step if following else None

    def _attempts(self) -> Iterator[Attempt | None]:
        state, draws, stepper = self.state, self._source.draws_per_step(self._recipe.windows), self._stepper
        ingredients = stepper.ingredients(_stacked(self._source, self._recipe, state, self.end + 1 - state.step))
        for outcome in loop.train(stepper.take_step, Learned(*state[:3]), ingredients):
            if outcome is None:
                yield None
                continue
            learned, report, batch, keys = outcome
            loss, norm, weight_sum = report.tolist()
            state = TrainState(*learned, state.step + 1, state.draws + draws, *state[5:])
            yield Attempt(state, batch, keys, loss, norm, math.isfinite(loss + norm + weight_sum))

    def _diverges(self, attempt: Attempt, following: Attempt) -> bool:
        if not (attempt.finite and math.isfinite(following.loss)):
            return True
        # Weights that were edited into a bad state start above the ceiling, and may train their way down.
        if not attempt.loss <= self._ceiling < following.loss:
            return False
        # A rare passage can break the ceiling too. Then the weights before the update do no better on it.
        return following.loss > float(self._loss(self.state.weights, following.batch, following.keys)) + HARMFUL_UPDATE
