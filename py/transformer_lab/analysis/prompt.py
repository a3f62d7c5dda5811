"""What the model makes of the prompt: the numbers behind the diagnostic figures."""

from typing import NamedTuple

import numpy as np

from ..experiment.experiment import Controls
from ..model.config import Array, Tensors
from .predictor import Interventions, Predictor
from .sampling import probabilities


class Reading(NamedTuple):
    tokens: Array
    query: int  # the selected position
    activations: Tensors

    @property
    def probabilities(self) -> Array:
        """Of the character after the selected one."""
        return probabilities(self.activations["logits"][self.query])

    @property
    def patterns(self) -> Array:
        """A copy of every head's attention weights, (layers, H, T, T)."""
        return np.stack([value for name, value in self.activations.items() if name.endswith("attn.pattern")])

    def attention(self, layer: int) -> tuple[Array, Array]:
        """Scaled scores before the mask, and weights; both (H, T, T)."""
        return self.activations[f"blocks.{layer}.attn.scores"], self.activations[f"blocks.{layer}.attn.pattern"]


def read_prompt(predictor: Predictor, controls: Controls) -> Reading:
    """This alone applies the controls's interventions. Training, generation and evaluation never see them."""
    tokens = predictor.tokens(controls.prompt)
    query = len(tokens) - 1 if controls.query is None else min(controls.query, len(tokens) - 1)
    return Reading(tokens, query, predictor.activations(tokens, Interventions.of(controls)))
