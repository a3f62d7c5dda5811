"""One set of weights, ready to be asked things, with or without interventions."""

from typing import NamedTuple

import numpy as np

from ..errors import Refusal
from ..experiment.experiment import Controls, Experiment
from ..model.attention import causal_mask
from ..model.config import Array, ModelConfig, Tensors
from ..model.loss import Batch, cross_entropy
from ..model.network import Tampering, forward, residual_stream, unembed
from ..training.engine import Engine

WORTH_RECORDING = 500_000  # multiplications; below this, one pass in plain NumPy takes about a millisecond


class Interventions(NamedTuple):
    look_ahead: bool = False
    no_positions: bool = False
    zeroed_head: int | None = None  # layer × heads + head

    @classmethod
    def of(cls, controls: Controls) -> "Interventions":
        return cls(controls.look_ahead, controls.no_positions, controls.zeroed_head)

    def arrays(self, config: ModelConfig, length: int, used: int) -> Tampering:
        """As arrays, so that one recording serves every intervention. Keys past `used` are padding."""
        mask = causal_mask(length)
        if self.look_ahead:
            mask[:, :used] = 0
        head_scale = np.ones((config.layers, config.heads), np.float32)
        if self.zeroed_head is not None:
            head_scale.flat[self.zeroed_head] = 0
        return Tampering(mask, np.array(not self.no_positions, np.float32), head_scale)


NONE = Interventions()


def _positions(tokens: Array) -> Array:
    return np.arange(tokens.shape[1], dtype=np.int32)[None]


# The next three take a config and then only arrays, which is the form that `Engine.prepare` can record.


def _activations(config: ModelConfig, weights: Array, tokens: Array, *tampering: Array) -> Tensors:
    logits, cache = forward(config, config.unflatten(weights), tokens, _positions(tokens), Tampering(*tampering))
    return cache | {"logits": logits}


def _logits_at(config: ModelConfig, weights: Array, tokens: Array, index: Array) -> Array:
    w = config.unflatten(weights)
    resid, _ = residual_stream(config, w, tokens, _positions(tokens))
    return unembed(resid[0][index], w)[0]


def _losses(config: ModelConfig, weights: Array, inputs: Array, targets: Array, *rest: Array) -> tuple[Array, Array]:
    positions, *tampering = rest
    logits, _ = forward(config, config.unflatten(weights), inputs, positions, Tampering(*tampering))
    return cross_entropy(logits, targets)[0], logits


class Predictor:
    """Arrays that come back belong to the engine, and last until the same method is called again."""

    def __init__(self, experiment: Experiment, engine: Engine, weights: Array | None = None) -> None:
        self.source, self.recipe, self.config = experiment.source, experiment.recipe, experiment.config
        self.vocabulary, self.engine = experiment.source.vocabulary, engine
        self.weights = experiment.state.weights if weights is None else weights

    def tokens(self, prompt: str) -> Array:
        """The part of a prompt that the model can see."""
        if not prompt:
            raise Refusal("empty_prompt")
        return self.vocabulary.encode(prompt[-self.config.context :])

    def activations(self, tokens: Array, interventions: Interventions = NONE) -> Tensors:
        """Every activation by name, without the batch axis: (T, …), or (H, T, …) inside attention."""
        engine = self.engine if self.config.parameter_count * self.config.context > WORTH_RECORDING else Engine()
        used, padded = len(tokens), self._padded(tokens, engine)
        tampering = interventions.arrays(self.config, padded.shape[1], used)
        cache = engine.prepare(_activations, self.config)(self.weights, padded, *tampering)

        def unpadded(name: str, value: Array) -> Array:
            if name.endswith(("scores", "pattern")):
                return value[:, :used, :used]
            return value[..., :used, :]

        activations = {name: unpadded(name, value[0]) for name, value in cache.items()}
        finite(activations["logits"])
        return activations

    def next_logits(self, tokens: Array) -> Array:
        padded, last = self._padded(tokens, self.engine), np.array([len(tokens) - 1], np.int32)
        return finite(self.engine.prepare(_logits_at, self.config)(self.weights, padded, last)[0])

    def losses(self, batch: Batch, tampering: Tampering) -> tuple[Array, Array]:
        """The loss (B, T) and the logits (B, T, V) at every position."""
        run = self.engine.prepare(_losses, self.config)
        return run(self.weights, batch.inputs, batch.targets, batch.positions, *tampering)

    def _padded(self, tokens: Array, engine: Engine) -> Array:
        """A recording has one shape, so it gets a full context. The mask hides the padding."""
        padded = np.zeros((1, self.config.context if engine.name == "simd" else len(tokens)), np.int32)
        padded[0, : len(tokens)] = tokens
        return padded


def finite(values: Array) -> Array:
    if not np.isfinite(values).all():
        raise Refusal("overflow")
    return values
