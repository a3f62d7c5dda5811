"""The whole network: an embedding, a stack of blocks, and a score for every token that could come next.

One vector per token, the residual stream, runs from end to end. Each block reads it and adds to it.
"""

import numpy as np

from .config import Array, ModelConfig, Tensors
from .hooks import Hook, no_hook
from .layers import causal_mask, linear, linear_backward, look_up_backward
from .wiring import Block, Dropout, Norm, Shared, Unchanged, positions_on


class Network:
    """One pass through the model: `forward`, and then in training `backward`."""

    def __init__(self, config: ModelConfig, weights: Array, hook: Hook = no_hook) -> None:
        self.config, self.w, self.hook = config, config.unflatten(weights), hook
        self.shared = Shared(config, self.w, hook)
        self.ln_final = Norm(self.shared, "ln_final") if "ln_final" in config.places else Unchanged()
        self.output_matrix = self.w["embed.token"].T if config.tied else self.w["unembed"]  # (C, V)

    def forward(self, tokens: Array, positions: Array) -> Array:
        """Tokens and their positions (B, T) -> logits (B, T, V)."""
        return self.unembed(self.stream(tokens, positions))

    def stream(self, tokens: Array, positions: Array) -> Array:
        """Look up each token's vector, and let every block add to it."""
        self.lay_out(tokens, positions)
        x = self.hook("embed.token", self.w["embed.token"][tokens])  # (B, T) -> (B, T, C)
        x = self.dropout(self.add_positions(x))
        for block in self.blocks:
            x = block(x)
        return self.hook("resid_final", x)

    def unembed(self, x: Array) -> Array:
        """Score each vector against every token of the vocabulary. These scores are the logits."""
        self.normed = self.ln_final(x)
        return self.hook("logits", linear(self.normed, self.output_matrix))  # (…, C) -> (…, V)

    def backward(self, dlogits: Array) -> Tensors:
        """Walk `forward` from its end to its start, and return the gradient of every weight."""
        dx, doutput_matrix = linear_backward(dlogits, self.normed, self.output_matrix)
        dx = self.ln_final.backward(dx)
        for block in reversed(self.blocks):
            dx = block.backward(dx)
        dx = self.add_positions.backward(self.dropout.backward(dx))
        dtoken = look_up_backward(dx, self.w["embed.token"], self.tokens)
        if self.config.tied:  # one matrix was used twice, so two gradients add up
            found = self.shared.gradients | {"embed.token": dtoken + doutput_matrix.T}
        else:
            found = self.shared.gradients | {"embed.token": dtoken, "unembed": doutput_matrix}
        learning = found.keys() - self.config.frozen  # fine-tuning may freeze some weights: those get zeros
        return {name: found[name] if name in learning else np.zeros_like(self.w[name]) for name in self.w}

    def lay_out(self, tokens: Array, positions: Array) -> None:
        """Make this pass's layers. Each remembers what it was given, for `backward`."""
        config, shared, mask = self.config, self.shared, self.mask(positions)
        self.tokens = tokens
        self.add_positions = positions_on("embedding", shared, "embed", positions)
        self.dropout = Dropout(config.dropout)
        self.blocks = [Block(shared, f"blocks.{layer}", positions, mask) for layer in range(config.layers)]

    def mask(self, positions: Array) -> Array:
        """What attention adds to its scores: 0 where a query may look, and −∞ where it may not."""
        T = positions.shape[1]
        mask = causal_mask(T) if self.config.causal else np.zeros((T, T), np.float32)
        mask = self.hook("mask", mask[None, None])  # (1, 1, T, T): the same for every window and head
        if self.config.packed:  # no example sees another
            start = (np.arange(T, dtype=np.int32) - positions)[:, None]  # (B, 1, T): where each token's example began
            mask = np.where(start[..., None] == start[..., None, :], mask, -np.inf)
        return mask
