"""Takes one step after another, and commits only the good ones."""

import math
from collections.abc import Iterator

import numpy as np

from ..data.source import Source
from ..data.windows import uniform
from ..errors import Refusal
from ..model.config import Array
from ..model.loss import Batch
from .adam import bias_corrections
from .engine import Engine
from .recipe import Recipe
from .state import History, TrainState
from .step import train_step

CHARACTERS_DRAWN_AT_ONCE = 16_384


def upcoming(source: Source, recipe: Recipe, state: TrainState, count: int) -> tuple[Array, Batch]:
    """The factors and batches of the next `count` steps. They depend on the state, not on `count`."""
    draws = uniform(recipe.seed, state.draws, (count, source.draws_per_step(recipe.windows)))
    numbers = np.arange(state.step + 1, state.step + count + 1, dtype=np.float64)
    factors = np.stack([recipe.rate_at(numbers), *bias_corrections(numbers)], axis=1).astype(np.float32)
    return factors, source.batches(recipe.windows, draws)


class Trainer:
    """`state` is always a whole, committed step. Its arrays belong to the engine: detach them to keep them."""

    def __init__(
        self, source: Source, recipe: Recipe, state: TrainState, history: History, engine: Engine, steps: int
    ) -> None:
        self.state, self.end = state, state.step + steps
        self.loss = np.concatenate([history.loss, np.zeros(steps, np.float32)])
        self.gradient_norm = np.concatenate([history.gradient_norm, np.zeros(steps, np.float32)])
        self._source, self._recipe = source, recipe
        # Three results are alive at once: the one being made, the present, and the one to fall back to.
        self._step = engine.prepare(train_step, recipe.model(source), keep=3)
        self._last_good: TrainState | None = None
        self._ceiling = 3 * math.log(len(source.vocabulary)) + 5  # far worse than guessing

    def steps(self) -> Iterator[int]:
        """Yield each step's number once it is committed."""
        windows = self._recipe.windows
        draws = self._source.draws_per_step(windows)
        at_once = max(1, CHARACTERS_DRAWN_AT_ONCE // (windows.batch * windows.length))
        while self.state.step < self.end:
            count = min(at_once, self.end - self.state.step)
            factors, batches = upcoming(self._source, self._recipe, self.state, count)
            for arguments in zip(factors, *batches, strict=True):
                state = self.state
                weights, first, second, report = self._step(state[0], state[1], state[2], *arguments)
                loss, norm, weight_sum = report.tolist()
                if loss <= self._ceiling:
                    self._last_good = state
                elif self._last_good is not None:
                    self.state = self._last_good  # the loss shows that the update before this one went wrong
                    raise Refusal("diverged", step=self.state.step)
                if not math.isfinite(loss + norm + weight_sum):
                    raise Refusal("diverged", step=state.step)
                self.loss[state.step], self.gradient_norm[state.step] = loss, norm
                self.state = TrainState(weights, first, second, state.step + 1, state.draws + draws)
                yield state.step + 1
