"""A text as a source of batches."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import Refusal
from ..limits import HELD_OUT_FROM, MAX_CORPUS, MAX_DISTINCT, MIN_CORPUS
from ..model.config import Array
from ..model.loss import Batch
from ..words import Words
from .text import clean
from .vocabulary import Vocabulary
from .windows import Windows, pick

NAME = Words("The corpus", "语料")
FEWEST_SCORED, MOST_SCORED, BATCHES_SCORED = 2048, 8192, 6  # characters in the fixed windows


def clean_corpus(text: str) -> str:
    return clean(text, MAX_CORPUS, NAME, trim=True)


@dataclass(frozen=True, eq=False)
class Corpus:
    text: str
    generated: bool = False  # expanded from a grammar, and labelled so

    def __post_init__(self) -> None:
        if len(self.text) < MIN_CORPUS:
            raise Refusal("corpus_too_short", length=len(self.text), limit=MIN_CORPUS)
        distinct = len(self.vocabulary.characters)
        if distinct < 2:
            raise Refusal("corpus_too_uniform")
        if distinct > MAX_DISTINCT:
            raise Refusal("corpus_too_varied", count=distinct, limit=MAX_DISTINCT)

    def __reduce__(self) -> tuple[Any, ...]:
        return Corpus, (self.text, self.generated)  # without the cached arrays

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of(self.text)

    @cached_property
    def tokens(self) -> Array:
        return self.vocabulary.encode(self.text).astype(np.int16)

    @property
    def holds_out(self) -> bool:
        return len(self.text) >= HELD_OUT_FROM

    @property
    def training_length(self) -> int:
        return len(self.text) - len(self.text) // 10 if self.holds_out else len(self.text)

    @cached_property
    def frequencies(self) -> Array:
        """Each character's share of the training text, counting every character once more."""
        counts = np.bincount(self.tokens[: self.training_length], minlength=len(self.vocabulary)) + 1
        shares: Array = counts / counts.sum()
        return shares

    def check_window(self, length: int) -> None:
        if length >= self.training_length:
            raise Refusal("window_past_corpus", window=length, length=self.training_length)

    def draws_per_step(self, windows: Windows) -> int:
        return 2 * windows.batch

    def batches(self, windows: Windows, draws: Array) -> Batch:
        """Random windows of the training text: (steps, draws per step) -> arrays of (steps, B, T)."""
        starts = pick(draws[:, : windows.batch], self.training_length - windows.length)
        return self._cut(starts, pick(draws[:, windows.batch :], windows.offsets), windows.length)

    def fixed_windows(self, windows: Windows) -> Batch:
        """The same evenly spread windows every time: of the held-out text, or else of the whole corpus."""
        first = self.training_length if self.holds_out else 0
        last = len(self.text) - windows.length - 1
        affordable = BATCHES_SCORED * windows.batch * windows.length if self.holds_out else 0
        wanted = min(max(affordable, FEWEST_SCORED), MOST_SCORED)
        count = min(wanted // windows.length, last - first + 1)
        starts = first + np.arange(count, dtype=np.int64) * (last - first) // max(count - 1, 1)
        return self._cut(starts, np.arange(count) % windows.offsets, windows.length)

    def _cut(self, starts: Array, offsets: Array, length: int) -> Batch:
        along = np.arange(length + 1, dtype=np.int32)
        tokens = self.tokens[starts[..., None] + along].astype(np.int32)
        positions = (offsets[..., None] + along[:-1]).astype(np.int32)
        share = np.full(positions.shape, 1 / (starts.shape[-1] * length), np.float32)
        return Batch(tokens[..., :-1], tokens[..., 1:], positions, share)
