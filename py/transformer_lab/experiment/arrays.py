"""Arrays in a file: a readable shape, and base64 of little-endian float32."""

import base64
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import Refusal
from ..model.config import Array, ModelConfig
from ..rules import Name, Record, Rule, anything
from ..training.state import frozen

FLOAT32_MAX = float(np.finfo(np.float32).max)


def write_array(array: Array) -> dict[str, Any]:
    return {"shape": list(array.shape), "float32": base64.b64encode(array.astype("<f4").tobytes()).decode()}


def write_tensors(config: ModelConfig, vector: Array) -> dict[str, Any]:
    return {name: write_array(tensor) for name, tensor in config.unflatten(vector).items()}


@dataclass(frozen=True)
class ArrayOf:
    """The rule for one array. Its shape comes from the recipe; what the file claims is only compared."""

    shape: tuple[int, ...]
    low: float = -FLOAT32_MAX

    def __call__(self, value: Any, name: Name) -> Array:
        fields = Record({"shape": anything, "float32": anything})(value, name)
        wrong = Refusal("array", field=name, shape=list(self.shape))
        claimed, encoded = fields["shape"], fields["float32"]
        if claimed != list(self.shape) or any(isinstance(size, bool) for size in claimed):
            raise wrong
        if not isinstance(encoded, str) or len(encoded) != 4 * math.ceil(4 * math.prod(self.shape) / 3):
            raise wrong
        try:
            array = np.frombuffer(base64.b64decode(encoded, validate=True), "<f4").reshape(self.shape)
        except ValueError:
            raise wrong from None
        if array.size and not (array.min() >= self.low and array.max() <= FLOAT32_MAX):  # NaN fails both
            raise Refusal("array_range", field=name)
        return array


def tensors_of(config: ModelConfig, low: float = -FLOAT32_MAX) -> Rule:
    """The rule for a full set of named tensors, which become one vector."""
    fields = {name: ArrayOf(shape, low) for name, shape in config.shapes.items()}
    return Record(fields, lambda **tensors: frozen(config.flatten(tensors)))
