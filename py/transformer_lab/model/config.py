"""The sizes of a model, and the tensors that those sizes call for."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Tensors = dict[str, Array]


@dataclass(frozen=True)
class ModelConfig:
    vocabulary: int  # V
    layers: int
    width: int  # C
    heads: int  # H
    ff: int  # F
    context: int  # the most characters the model can see at once

    @cached_property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Every parameter tensor, in the order the forward pass meets them."""
        V, C, F = self.vocabulary, self.width, self.ff
        block = {
            "ln1.gain": (C,),
            "ln1.bias": (C,),
            "attn.query": (C, C),
            "attn.key": (C, C),
            "attn.value": (C, C),
            "attn.output": (C, C),
            "ln2.gain": (C,),
            "ln2.bias": (C,),
            "ff.up": (C, F),
            "ff.up_bias": (F,),
            "ff.down": (F, C),
            "ff.down_bias": (C,),
        }
        shapes: dict[str, tuple[int, ...]] = {"embed.token": (V, C), "embed.position": (self.context, C)}
        for layer in range(self.layers):
            shapes |= within(f"blocks.{layer}", block)
        return shapes | {"ln_final.gain": (C,), "ln_final.bias": (C,), "unembed": (C, V)}

    @cached_property
    def parameter_count(self) -> int:
        return sum(math.prod(shape) for shape in self.shapes.values())

    def unflatten(self, vector: Array) -> Tensors:
        """Name the pieces of one long vector. The pieces are views: nothing is copied.

        The model wants named tensors. The optimiser treats every weight alike, and wants one vector.
        """
        tensors, start = {}, 0
        for name, shape in self.shapes.items():
            end = start + math.prod(shape)
            tensors[name] = vector[start:end].reshape(shape)
            start = end
        return tensors

    def flatten(self, tensors: Tensors) -> Array:
        return np.concatenate([tensors[name].reshape(-1) for name in self.shapes])


def initial_weights(config: ModelConfig, random: "np.random.Generator") -> Array:
    """Small random weights, as one float32 vector."""

    def draw(name: str, shape: tuple[int, ...]) -> Array:
        if len(shape) == 1:
            return np.ones(shape) if name.endswith("gain") else np.zeros(shape)
        if name.startswith("embed"):
            return random.normal(0, 0.1, shape)
        if name == "unembed":  # near zero, so that the first guess is near uniform: a loss of ln V
            return random.normal(0, 0.02, shape)
        return random.normal(0, 0.6 / math.sqrt(shape[0]), shape)  # more inputs, smaller weights

    tensors = {name: draw(name, shape) for name, shape in config.shapes.items()}
    return config.flatten(tensors).astype(np.float32)


def within(prefix: str, named: dict[str, Any]) -> dict[str, Any]:
    """Put names under a prefix: `gain` within `ln1` is `ln1.gain`."""
    return {f"{prefix}.{name}": value for name, value in named.items()}


def part(prefix: str, tensors: Tensors) -> Tensors:
    """The reverse of `within`: the tensors under one prefix, by their short names."""
    start = prefix + "."
    return {name.removeprefix(start): tensor for name, tensor in tensors.items() if name.startswith(start)}
