"""What the model makes of the prompt: the numbers behind the diagnostic figures."""

from typing import NamedTuple

import numpy as np

from ..experiment.experiment import View
from ..model.config import Array, Tensors
from .probe import Interventions, Probe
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


def read_prompt(probe: Probe, view: View) -> Reading:
    """This alone applies the view's interventions. Training, generation and evaluation never see them."""
    tokens = probe.tokens(view.prompt)
    query = len(tokens) - 1 if view.query is None else min(view.query, len(tokens) - 1)
    return Reading(tokens, query, probe.activations(tokens, Interventions.of(view)))
