"""What the model makes of the prompt: the numbers behind the diagnostic figures."""

from typing import NamedTuple

import numpy as np

from ..experiment.experiment import Controls
from ..model.config import Array, ModelConfig, Tensors
from .interventions import Hooks, Interventions
from .predictor import Predictor
from .sampling import probabilities


class Reading(NamedTuple):
    tokens: Array
    query: int  # the selected position
    activations: Tensors
    config: ModelConfig
    masked: bool  # later tokens are hidden

    @property
    def logits(self) -> Array:
        """Of the token after the selected one."""
        logits: Array = self.activations["logits"][self.query]
        return logits

    @property
    def probabilities(self) -> Array:
        return probabilities(self.logits)

    @property
    def patterns(self) -> Array:
        """A copy of every head's attention weights, (layers, H, T, T)."""
        patterns = [self.attention(layer)[1] for layer in range(self.config.layers)]
        return np.array(patterns, np.float32).reshape(self.config.layers, *self._square)

    def attention(self, layer: int) -> tuple[Array, Array]:
        """Scaled scores before the mask, and weights; both (H, T, T). Zeros where the model has none to show."""
        found = (self.activations.get(f"blocks.{layer}.attn.{name}") for name in ("scores", "pattern"))
        scores, pattern = (np.zeros(self._square, np.float32) if each is None else each for each in found)
        return scores, pattern

    @property
    def _square(self) -> tuple[int, int, int]:
        return self.config.heads, len(self.tokens), len(self.tokens)


def read_prompt(predictor: Predictor, controls: Controls, hooks: Hooks | None = None) -> Reading:
    """This alone applies the controls' interventions. Training, generation and evaluation never see them."""
    tokens = predictor.tokens(controls.prompt)
    query = len(tokens) - 1 if controls.query is None else min(controls.query, len(tokens) - 1)
    activations, config = predictor.activations(tokens, Interventions.of(controls), hooks), predictor.config
    return Reading(tokens, query, activations, config, config.causal and not controls.look_ahead)
