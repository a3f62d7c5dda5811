"""How a part asks for its weights: a shape, and the values to start from."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Weight(NamedTuple):
    """Starts as `mean`, plus normal noise whose standard deviation is `spread`."""

    shape: tuple[int, ...]
    mean: float | NDArray[Any] = 0.0
    spread: float = 0.0

    def first_values(self, random: "np.random.Generator") -> NDArray[Any]:
        return random.normal(self.mean, self.spread, self.shape) if self.spread else np.full(self.shape, self.mean)


def as_weight(asked: Weight | NDArray[Any]) -> Weight:
    """An array stands for a weight that starts as that array."""
    return asked if isinstance(asked, Weight) else Weight(np.shape(asked), asked)


def zeros(*shape: int) -> Weight:
    return Weight(shape)


def ones(*shape: int) -> Weight:
    return Weight(shape, mean=1)


def matrix(inputs: int, outputs: int, zero: bool = False) -> Weight:
    """The more inputs are added up, the smaller each weight starts."""
    return Weight((inputs, outputs), spread=0 if zero else 0.6 / math.sqrt(inputs))
