"""What training changes, and what it leaves a record of. All of it is immutable."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ..errors import Refusal
from ..limits import MAX_RUNS
from ..model.config import Array


def frozen(array: Array) -> Array:
    """A read-only copy, which undo entries and snapshots can then share safely."""
    copy = np.array(array, np.float32)
    copy.flags.writeable = False
    return copy


class TrainState(NamedTuple):
    """These five change together or not at all."""

    weights: Array
    first_moment: Array
    second_moment: Array
    step: int
    draws: int  # random numbers used so far, from the stream of the recipe's seed

    def detached(self) -> "TrainState":
        """A copy that outlives the engine's buffers."""
        weights, first, second = map(frozen, (self.weights, self.first_moment, self.second_moment))
        return TrainState(weights, first, second, self.step, self.draws)


class Score(NamedTuple):
    """A model's result on its source's fixed windows."""

    step: int
    loss: float
    accuracy: float | None  # puzzles only


class Run(NamedTuple):
    """One entry in the log of runs, with the tunable settings that it used."""

    start: int
    steps: int
    engine: str
    settings: dict[str, Any]


def _no_records() -> Array:
    return np.zeros(0, np.float32)


@dataclass(frozen=True, eq=False)
class History:
    loss: Array = field(default_factory=_no_records)  # entry i is the batch loss of step i + 1
    gradient_norm: Array = field(default_factory=_no_records)  # before clipping
    scores: tuple[Score, ...] = ()
    runs: tuple[Run, ...] = ()

    @cached_property
    def best(self) -> Score | None:
        return min(self.scores, key=lambda score: score.loss, default=None)

    def with_run(self, run: Run) -> "History":
        """When the log is full, neighbouring runs with the same engine and settings become one."""
        runs = (*self.runs, run)
        if len(runs) > MAX_RUNS:
            alike = [list(group) for _, group in groupby(runs, lambda each: (each.engine, each.settings))]
            runs = tuple(group[0]._replace(steps=sum(each.steps for each in group)) for group in alike)
        if len(runs) > MAX_RUNS:
            raise Refusal("too_many_runs", limit=MAX_RUNS)
        return replace(self, runs=runs)

    def until(self, step: int) -> "History":
        runs = tuple(run._replace(steps=min(run.steps, step - run.start)) for run in self.runs if run.start < step)
        scores = tuple(score for score in self.scores if score.step <= step)
        return History(self.loss[:step], self.gradient_norm[:step], scores, runs)
