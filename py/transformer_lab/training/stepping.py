"""Where a training step is worked out: here, in shards on several cores, or ahead of time on a helper."""

from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from ..jobs import Job
from ..model.config import Array, ModelConfig
from ..model.loss import Batch
from ..simd import Replay
from ..simd.trees import each, rows
from . import loop
from .cores import Company
from .engine import Engine
from .optimising import Learned
from .recipe import Recipe

# Changing these changes the bits of every model that they split.
SHARD_COUNTS = (4, 2)
SMALLEST_SHARD_WORK = 10_000_000  # parameters × tokens; about a millisecond and a half
FEWEST_SHARD_TOKENS = 128  # or a shard would spend its time moving weights about

MOST_BYTES_AHEAD = 8 * 2**20  # a helper sends back the state after every step
MOST_RUNS_AT_ONCE = 8  # more would only queue for this core, which looks at every step
KEPT = 3  # results alive at once: the committed one, the one on trial, and the one being made


def shards(recipe: Recipe, config: ModelConfig) -> list[slice]:
    """Each shard's windows. They depend on the recipe alone, so the number of cores changes no bit."""

    def pays(count: int) -> bool:
        tokens = recipe.batch // count * recipe.window
        return tokens >= FEWEST_SHARD_TOKENS and tokens * config.parameter_count >= SMALLEST_SHARD_WORK

    count = next(filter(pays, SHARD_COUNTS), 1)
    return [slice(*ends) for ends in pairwise(recipe.batch * at // count for at in range(count + 1))]


def update_from_shards(
    config: ModelConfig, learned: Learned, parts: list[tuple[Array, Array]], rates: Array
) -> tuple[Learned, Array]:
    """Each prediction's loss is already weighted for the whole batch, so the shards simply add, in their order."""
    loss, gradient = (sum(terms[1:], terms[0]) for terms in zip(*parts, strict=True))
    return loop.update(config, learned, loss, gradient, rates)


class Stepper:
    """Gives `loop.train` its ingredients and its `take_step`, which yields None while it waits for another core."""

    def __init__(self, engine: Engine, recipe: Recipe, config: ModelConfig) -> None:
        self._engine, self._config = engine, config
        self._shards = shards(recipe, config)
        self._whole = engine.prepare(loop.train_step, config, keep=KEPT)
        self._next_steps: Any = None  # their ingredients, stacked, until the first of them is asked for
        self._ahead: Iterator[tuple[Learned, Array]] | None = None
        self.take_step: loop.TakeStep = self._plainly
        if isinstance(self._whole, Replay):
            self.take_step = self._in_shards if len(self._shards) > 1 else self._in_one_piece

    def ingredients(self, stacks: Iterable[loop.Ingredients]) -> Iterator[loop.Ingredients]:
        """One step's at a time, from those of many steps stacked."""
        most = max(1, MOST_BYTES_AHEAD // (4 * len(Learned._fields) * self._config.parameter_count))
        for stack in stacks:
            for start in range(0, len(stack[-1]), most):
                self._next_steps = each(lambda array, part=slice(start, start + most): array[part], stack)  # type: ignore[misc]
                yield from rows(self._next_steps)

    def _plainly(self, *arguments: Any) -> Generator[None, None, tuple[Learned, Array]]:
        yield from ()
        return self._whole(*arguments)

    def _in_one_piece(
        self, learned: Learned, batch: Batch, keys: Array, rates: Array
    ) -> Generator[None, None, tuple[Learned, Array]]:
        """The recording is looked up once for many steps, since the smallest take only microseconds."""
        if self._next_steps:
            assert isinstance(self._whole, Replay)
            stack, self._next_steps = self._next_steps, None
            self._recording, _ = self._whole.recording_for((learned, batch, keys, rates))
            if company := self._engine.company:
                self._ahead = yield from company.chain(self._recording, learned, stack)
        return next(self._ahead) if self._ahead else self._recording.play((*learned, *batch, keys, rates))

    def _in_shards(
        self, learned: Learned, batch: Batch, keys: Array, rates: Array
    ) -> Generator[None, None, tuple[Learned, Array]]:
        engine, config = self._engine, self._config
        calls = [(learned.weights, Batch(*[array[own] for array in batch]), keys[own]) for own in self._shards]
        parts: list[Any] = [None] * len(calls)
        for done in engine.spread(engine.prepare(loop.loss_and_gradient, config, keep=len(calls)), calls):
            if done:
                parts[done[0]] = done[1]
            else:
                yield None
        return engine.prepare(update_from_shards, config, keep=KEPT)(learned, parts, rates)


class Task(NamedTuple):
    """One of several runs. `work` trains it on the engine that it is given."""

    recipe: Recipe
    config: ModelConfig
    work: Callable[[Engine], Job[Any]]


def side_by_side(engine: Engine, tasks: Iterable[Task]) -> Iterator[None]:
    """Do every task, each with the bits that it would have alone. A job must yield once for every None.

    Runs whose steps are split fill the cores by themselves, and go one at a time. Smaller ones go together.
    """
    for is_split, group in groupby(tasks, lambda task: len(shards(task.recipe, task.config)) > 1):
        company = Company(engine.cores if engine.name == "simd" else 1)
        count = 1 if is_split or not company.helpers else min(2 * company.helpers + 2, MOST_RUNS_AT_ONCE)
        lanes = [Engine(engine.name, engine.cores, company) for _ in range(count)]
        yield from company.run(lanes, (task.work for task in group))
