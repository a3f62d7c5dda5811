"""Puts each part in its place, and does its bookkeeping, so that the parts hold nothing but their maths.

`y = layer(x)` runs a part's `forward` with its weights, and keeps the cache. `dx = layer.backward(dy)` hands
that cache to the part's `backward`, and files the weights' gradients.
"""

from dataclasses import dataclass, field
from typing import Any

from . import noise
from .config import Array, ModelConfig, Tensors
from .hooks import Hook, at_place


@dataclass
class Shared:
    """What all the layers have in common during one pass."""

    config: ModelConfig
    w: Tensors
    hook: Hook
    gradients: Tensors = field(default_factory=dict)

    def add_gradient(self, name: str, gradient: Array) -> None:
        """A weight that is used twice collects both gradients."""
        self.gradients[name] = self.gradients[name] + gradient if name in self.gradients else gradient


class Layer:
    """A part at one place in the network. Each slot's subclass knows the arguments that its parts take."""

    HOOKS = ("x", "out")  # the names of its input and its output

    def __init__(self, shared: Shared, place: str, name: str | None = None) -> None:
        self.config, self.hook = shared.config, at_place(name or place, shared.hook)
        self._shared, self._place, self._part = shared, place, shared.config.places[place].module
        self._w = {short: shared.w[f"{place}.{short}"] for short in shared.config.weights_at[place]}
        self._caches: list[Any] = []  # the backward pass takes them in the opposite order

    def __call__(self, x: Array) -> Array:
        y, cache = self._forward(self.hook(self.HOOKS[0], x))
        self._caches.append(cache)
        return self.hook(self.HOOKS[1], y)

    def backward(self, dy: Array) -> Array:
        dx, dw = self._backward(dy, self._caches.pop())
        for short, gradient in dw.items():
            self._shared.add_gradient(f"{self._place}.{short}", gradient)
        return dx

    def _forward(self, x: Array) -> Any:
        return self._part.forward(x, self._w, self)

    def _backward(self, dy: Array, cache: Any) -> tuple[Array, Tensors]:
        gradients: tuple[Array, Tensors] = self._part.backward(dy, cache, self._w, self)
        return gradients


class Unchanged:
    """Stands where a model has nothing to do."""

    def __call__(self, x: Array) -> Array:
        return x

    def backward(self, dy: Array) -> Array:
        return dy


class Norm(Layer):
    def _forward(self, x: Array) -> Any:
        return self._part.forward(x, self._w, self.hook)

    def _backward(self, dy: Array, cache: Any) -> Any:
        return self._part.backward(dy, cache, self._w)


class Positions(Layer):
    """Wherever it acts, its weights are those of the place "embed"."""

    def __init__(self, shared: Shared, name: str, positions: Array) -> None:
        super().__init__(shared, "embed", name)
        self._positions = positions

    def _forward(self, x: Array) -> Any:
        return self._part.forward(x, self._w, self._positions, self.hook)

    def _backward(self, dy: Array, cache: Any) -> Any:
        return self._part.backward(dy, cache, self._w)


def positions_on(target: str, shared: Shared, name: str, positions: Array) -> Positions | Unchanged:
    """The position part acts on one of three things, and leaves the other two unchanged."""
    acts_on = shared.config.parts["positions"].declares("ACTS_ON", "embedding")
    return Positions(shared, name, positions) if acts_on == target else Unchanged()


class Activation(Layer):
    """Few activations have weights, and the others are not bothered with `w`."""

    def _forward(self, x: Array) -> Any:
        return self._part.forward(x, self._w) if self._w else self._part.forward(x)

    def _backward(self, dy: Array, cache: Any) -> Any:
        return self._part.backward(dy, cache, self._w) if self._w else (self._part.backward(dy, cache), {})


class Dropout:
    """In training, zero a random share of the numbers and enlarge the rest, so that no one of them is relied on."""

    def __init__(self, share: float) -> None:
        self._share = share if noise.training() else 0
        self._kept: list[Array] = []  # 0 where a number was dropped, and elsewhere the factor that enlarged it

    def __call__(self, x: Array) -> Array:
        if not self._share:
            return x
        self._kept.append((noise.uniform(x.shape) >= self._share).astype(x.dtype) * (1 / (1 - self._share)))
        return x * self._kept[-1]

    def backward(self, dy: Array) -> Array:
        return dy * self._kept.pop() if self._share else dy


class Branch(Layer):
    """Attention or feed-forward: what it gives to the stream goes through dropout."""

    def __init__(self, shared: Shared, place: str) -> None:
        super().__init__(shared, place)
        self._dropout = Dropout(shared.config.dropout)

    def __call__(self, x: Array) -> Array:
        return self._dropout(super().__call__(x))

    def backward(self, dy: Array) -> Array:
        return super().backward(self._dropout.backward(dy))


class Attention(Branch):
    def __init__(self, shared: Shared, place: str, positions: Array, mask: Array) -> None:
        super().__init__(shared, place)
        self.mask = mask
        self.position_q = positions_on("qk", shared, f"{place}.position_q", positions)
        self.position_k = positions_on("qk", shared, f"{place}.position_k", positions)
        self.position_scores = positions_on("scores", shared, f"{place}.position_scores", positions)


class FeedForward(Branch):
    def __init__(self, shared: Shared, place: str) -> None:
        super().__init__(shared, place)
        self.activation = Activation(shared, f"{place}.activation")


class Block(Layer):
    HOOKS = ("resid_pre", "resid_post")

    def __init__(self, shared: Shared, place: str, positions: Array, mask: Array) -> None:
        super().__init__(shared, place)
        self.ln1 = Norm(shared, f"{place}.ln1")
        self.attn = Attention(shared, f"{place}.attn", positions, mask)
        if shared.config.ff:
            self.ln2 = Norm(shared, f"{place}.ln2")
            self.ff = FeedForward(shared, f"{place}.ff")

    def skip(self, x: Array) -> Array | float:
        """The residual connection, which carries `x` past a branch. It does the same for a gradient."""
        return x if self.config.residual else 0.0
