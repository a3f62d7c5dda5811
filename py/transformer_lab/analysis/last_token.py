"""The logits after one token of a padded window, which is all that writing needs."""

import numpy as np

from ..model.config import Array, ModelConfig
from ..model.network import Network

BY_HEAD = ("attn.q", "attn.position_q.out")  # (B, H, T, D)


class LastToken(Network):
    """Nothing reads what the last block makes of the other tokens. So, if `narrow`, they only give keys and values."""

    def __init__(self, config: ModelConfig, weights: Array, index: Array, narrow: bool) -> None:
        super().__init__(config, weights, self._only_what_is_needed)
        self._index, self._narrow = index, narrow and config.layers > 0 and not config.own_parts

    def logits(self, tokens: Array, positions: Array) -> Array:
        self._positions = positions
        x = self.stream(tokens, positions)[0]
        return self.unembed(x if self._narrow else x[self._index])

    def lay_out(self, tokens: Array, positions: Array) -> None:
        super().lay_out(tokens, positions)
        if self._narrow:
            self.blocks[-1].attn.mask = self._without_padding(np.zeros((1, 1, *positions.shape), np.float32))

    def _without_padding(self, mask: Array) -> Array:
        return np.where(self._positions <= self._index, mask, -np.inf)

    def _only_what_is_needed(self, name: str, x: Array) -> Array:
        if name == "mask" and not self.config.causal:  # nothing else hides the padding
            return self._without_padding(x)
        point = name.removeprefix(f"blocks.{self.config.layers - 1}.")
        if self._narrow and point in (*BY_HEAD, "resid_mid") and x.shape[-2] > 1:
            return x[:, :, self._index] if point in BY_HEAD else x[:, self._index]
        return x
