"""A sweep: several recipes, each to be trained from several seeds, and how far that has come."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from ..data.source import Source
from ..training.recipe import Recipe
from .experiment import Experiment


class Variant(NamedTuple):
    label: str  # begins the names of its runs
    source: Source
    recipe: Recipe


class Sweep(NamedTuple):
    """Its runs are numbered seed by seed, so that every variant soon has a curve."""

    variants: tuple[Variant, ...]
    seeds: int
    steps: int
    language: str  # of its runs' names
    question: str | None = None  # the ready-made one that it answers
    finished: Mapping[int, tuple[str, str]] = {}  # each run's name and key among the kept runs
    under_way: Mapping[int, Experiment] = {}
    first_seed: int = 0

    @property
    def size(self) -> int:
        return self.seeds * len(self.variants)

    @property
    def left(self) -> list[int]:
        return [number for number in range(self.size) if number not in self.finished]

    def variant(self, number: int) -> Variant:
        count, which = divmod(number, len(self.variants))
        seed = (self.first_seed + count) % 2**32
        return self.variants[which]._replace(recipe=replace(self.variants[which].recipe, seed=seed))

    def experiment(self, number: int) -> Experiment:
        """That run, as far as it has come."""
        return self.under_way.get(number) or Experiment.untrained(*self.variant(number)[1:])
