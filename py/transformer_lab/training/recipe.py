"""Everything that decides what a model is and how it trains, apart from its data."""

import math
from dataclasses import dataclass

import numpy as np

from ..data.source import Source
from ..data.windows import Windows
from ..errors import Refusal
from ..limits import MAX_PARAMETERS, MAX_WORKING_MEMORY, MIB
from ..model.config import Array, ModelConfig


@dataclass(frozen=True)
class Recipe:
    layers: int
    width: int
    heads: int
    ff: int
    context: int
    window: int
    batch: int
    learning_rate: float
    schedule: str
    warmup: int
    horizon: int
    floor: float
    pinned: bool
    seed: int

    @property
    def windows(self) -> Windows:
        """A window shorter than the context starts anywhere it fits, so that every position is trained."""
        return Windows(self.batch, self.window, 1 if self.pinned else self.context - self.window + 1)

    def model(self, source: Source) -> ModelConfig:
        return ModelConfig(len(source.vocabulary), self.layers, self.width, self.heads, self.ff, self.context)

    def rate_at(self, step: Array) -> Array:
        """The learning rate of steps numbered from 1. It never depends on how long a run is."""
        share = np.minimum(step / max(self.warmup, 1), 1)
        if self.schedule == "cosine":
            along = np.clip((step - self.warmup) / (self.horizon - self.warmup), 0, 1)
            share = share * (self.floor + (1 - self.floor) * (1 + np.cos(math.pi * along)) / 2)
        rate: Array = self.learning_rate * share
        return rate

    def check(self, source: Source) -> None:
        """Refuse what cannot be built, before anything is allocated."""
        if self.width % self.heads:
            raise Refusal("heads_do_not_divide", heads=self.heads, width=self.width)
        if self.window > self.context:
            raise Refusal("window_past_context", window=self.window, context=self.context)
        source.check_window(self.window)
        if self.schedule == "cosine" and self.warmup >= self.horizon:
            raise Refusal("warmup_past_horizon", warmup=self.warmup, horizon=self.horizon)
        config = self.model(source)
        if config.parameter_count > MAX_PARAMETERS:
            raise Refusal("too_many_parameters", count=config.parameter_count, limit=MAX_PARAMETERS)
        needed = 4 * (self.batch * self.window * self.floats_per_character(config) + 16 * config.parameter_count)
        if needed > MAX_WORKING_MEMORY:
            raise Refusal("too_much_memory", needed=needed // MIB, limit=MAX_WORKING_MEMORY // MIB)

    def floats_per_character(self, config: ModelConfig) -> int:
        """About how many numbers a step holds for each character: every block's, and two blocks' gradients."""
        block = 14 * self.width + 2 * self.ff + 2 * self.heads * self.window
        return (self.layers + 2) * block + 5 * config.vocabulary
