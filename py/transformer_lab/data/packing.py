"""Examples with a start and an end, laid side by side in a batch's rows, so that no arithmetic goes on padding.

Positions start again from 0 with each example. That is how the model knows which tokens may see each other.
"""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..limits import RECIPE, highest
from ..model.config import Array
from ..model.loss import Batch
from .source import Settings
from .splitting import held_out_keys, scrambled, training_keys
from .windows import Windows, pick, shares_of
from .written import Written

FEWEST_SCORED, MOST_SCORED, BATCHES_SCORED = 8192, 32_768, 24  # in the fixed windows: tokens, or characters of lines
LONGEST_WINDOW = highest(RECIPE["window"])


@dataclass(frozen=True)
class Examples:
    """All the examples end to end. Each is a run of predictions: its last target is the end token."""

    inputs: Array
    targets: Array
    counted: Array  # which predictions are in the loss
    lengths: Array

    @classmethod
    def of(cls, targets: Array, ends: Array, opening: int, counted: Array) -> "Examples":
        """Each prediction's input is the target before it, and `opening` for the first of an example."""
        lengths = np.diff(ends, prepend=-1).astype(np.int32)
        inputs = np.roll(targets, 1)
        inputs[ends + 1 - lengths] = opening
        return cls(inputs.astype(np.int16), targets.astype(np.int16), counted, lengths)

    @cached_property
    def starts(self) -> Array:
        starts: Array = np.cumsum(self.lengths) - self.lengths
        return starts

    def in_pieces(self, longest: int) -> "Examples":
        """A longer example goes on in further pieces, as a continuous text does in further windows."""
        if self.lengths.max() <= longest:
            return self
        pieces = -(-self.lengths // longest)
        lengths = np.full(pieces.sum(), longest, np.int32)
        lengths[np.cumsum(pieces) - 1] = (self.lengths - 1) % longest + 1
        return replace(self, lengths=lengths)

    def drawn(self, draws: Array) -> Batch:
        """(steps, B, T) draws -> rows that are full of random examples. A row's last one stops where the row does."""
        chosen = pick(draws, len(self.lengths))
        ends = np.minimum(np.cumsum(self.lengths[chosen], axis=-1), draws.shape[-1])
        lengths = np.diff(ends, axis=-1, prepend=0).reshape(-1)
        return self._laid(chosen.reshape(-1), lengths, np.cumsum(lengths) - lengths, draws.shape)

    def in_order(self, row: int, most: float = np.inf) -> Batch:
        """Whole examples, from the first on, until about `most` places are taken."""
        places, at = [], 0
        for length in self.lengths.tolist():
            if at % row + length > row:
                at += -at % row
            if at >= most:
                break
            places.append(at)
            at += length
        count = len(places)
        return self._laid(np.arange(count), self.lengths[:count], np.array(places), (places[-1] // row + 1, row))

    def _laid(self, chosen: Array, lengths: Array, places: Array, shape: tuple[int, ...]) -> Batch:
        along = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        origin, target = (np.repeat(first, lengths) + along for first in (self.starts[chosen], places))
        laid = np.zeros((4, *shape), np.int32)
        laid.reshape(4, -1)[:, target] = self.inputs[origin], self.targets[origin], along, self.counted[origin]
        inputs, targets, positions, counted = laid
        return Batch(inputs, targets, positions, shares_of(counted))


class Packed(Written):
    """A source of separate examples. Those with the same key are held out together, or not at all."""

    packs = True

    @property
    @abstractmethod
    def keys(self) -> list[str]:
        """One for each example."""

    @abstractmethod
    def encoded(self, indices: Sequence[int]) -> Examples: ...

    @cached_property
    def held_out_keys(self) -> set[str]:
        """What an earlier stage trained on cannot be held out."""
        tenth = held_out_keys(self.keys, self.settings.held_out, self.always_holds_out)
        return tenth.difference(*self._trained_before)

    @property
    def _trained_before(self) -> list[set[str]]:
        return [earlier.examples(self.asked_with)[0] for earlier in self.met]

    def examples(self, asked_with: str) -> tuple[set[str], set[str]]:
        return (self.training_keys, self.held_out_keys) if asked_with == self.asked_with else (set(), set())

    @cached_property
    def training_keys(self) -> set[str]:
        return training_keys(self.keys, self.held_out_keys, self.settings.training_share)

    @cached_property
    def training_indices(self) -> list[int]:
        return [index for index, key in enumerate(self.keys) if key in self.training_keys]

    @cached_property
    def scored_indices(self) -> list[int]:
        """In a scrambled order, so that the first of them are a fair sample."""
        untouched = self.later and self.held_out_keys - self.later.examples(self.asked_with)[0]
        scored = scrambled(list(untouched or self.held_out_keys or self.training_keys))
        ranks = {key: rank for rank, key in enumerate(scored)}
        return sorted((index for index, key in enumerate(self.keys) if key in ranks), key=lambda i: ranks[self.keys[i]])

    @property
    def holds_out(self) -> bool:
        return bool(self.held_out_keys)

    @property
    def counts(self) -> dict[str, int]:
        return {"count": len(self.keys), "held_out": len(self.scored_indices) if self.holds_out else 0}

    @cached_property
    def lengths(self) -> Array:
        """The positions that each example needs."""
        return self.encoded(range(len(self.keys))).lengths

    @property
    def needed_window(self) -> int:
        return int(self.lengths.max())

    def fitted(self, base: Settings, given: Mapping[str, Any]) -> Settings:
        """A window that holds the examples, and a batch that keeps the work of a step as it was."""
        longest = given.get("context", LONGEST_WINDOW)
        window = given.get("window", min(max(base["window"], self.needed_window), longest))
        batch = min(base["batch"], max(base["batch"] * base["window"] // window, 4))
        return base | {"window": window, "context": max(base["context"], window), "batch": batch}

    def positions_reached(self, window: int, _context: int, _pinned: bool) -> int:
        return min(window, int(self.lengths.max()))

    @property
    def training_bigrams(self) -> tuple[Array, Array]:
        return self._training.inputs[self._training.counted], self._training.targets[self._training.counted]

    @property
    def training_size(self) -> int:
        return len(self._training.inputs)

    def _own_draws(self, windows: Windows) -> int:
        return windows.batch * windows.length

    def _own_batches(self, windows: Windows, draws: Array) -> Batch:
        return self._training.in_pieces(windows.length).drawn(draws.reshape(-1, windows.batch, windows.length))

    def fixed_windows(self, windows: Windows) -> Batch:
        wanted = min(max(BATCHES_SCORED * windows.batch * windows.length, FEWEST_SCORED), MOST_SCORED)
        return self._sample(windows.length, wanted)

    def _sample(self, length: int, wanted: int) -> Batch:
        return self._scored.in_pieces(length).in_order(length, wanted)

    @cached_property
    def _scored(self) -> Examples:
        return self.encoded(self.scored_indices[:MOST_SCORED])

    def origin(self, example: str) -> str:
        stages = [source.examples(self.asked_with) for source in (*self.met, self)]
        if any(example in training for training, _ in stages):
            return "training"
        return "held_out" if any(example in held_out for _, held_out in stages) else "new"

    @cached_property
    def _training(self) -> Examples:
        return self.encoded(self.training_indices)
