"""A generated puzzle as a source of batches. Some problems are held out, as a rule one in ten, and never trained on."""

import unicodedata
from abc import abstractmethod
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import Refusal
from ..model.config import Array
from ..model.loss import Batch
from ..rules import Text
from ..words import Words
from .source import DataSettings, Problem, Settings, Source
from .vocabulary import Vocabulary
from .windows import Windows, pick, shares_of, uniform

SCORED_PROBLEMS = 256
SPARE_PROBLEMS = 12  # drawn beyond the batch, to stand in for those that are held out
ABOUT = Words("A puzzle: {title}. One problem in ten is held out.", "谜题：{title}。每十道题留出一道。")


class Puzzle(Source):
    """A problem is a row of tokens: a question, then its answer."""

    name: str
    alphabet: str
    length: int  # of a whole problem
    draws: int  # random numbers that make one problem
    form: Words  # what a user should type
    example: str
    title: Words
    explanation: Words
    accuracy_unit = Words("problems", "题目")
    asked_with = "problem"

    @abstractmethod
    def problems(self, draws: Array) -> tuple[Array, Array]:
        """(…, draws) -> tokens (…, length), and which of them are the answer."""

    @abstractmethod
    def parse(self, typed: str) -> tuple[str, int] | None:
        """The whole problem that a user means, and where its answer starts."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of(self.alphabet)

    @property
    def puzzle(self) -> str:
        """As a file names it."""
        return self.name

    @property
    def content(self) -> str:
        return self.name

    @property
    def holds_out(self) -> bool:
        return True

    @property
    def held_out_key(self) -> str:
        return self.name

    @property
    def about(self) -> Words:
        return ABOUT.filled(title=self.title)

    @property
    def task(self) -> Words:
        return self.explanation

    @property
    def first_prompt(self) -> str:
        question, expected, _ = self.problem(self.example)
        return question + "".join(self.vocabulary.split(expected)[:-1])

    @property
    def sample_prompt(self) -> str:
        return self.example

    def with_settings(self, settings: DataSettings) -> Source:
        # Its held-out problems have no place in an order, so "spread" and "end" come to the same.
        if settings.held_out == "none" or settings._replace(held_out=self.settings.held_out) != self.settings:
            raise Refusal("puzzle_settings")
        return self

    def read_with(self, vocabulary: Vocabulary) -> Source:
        if vocabulary != self.vocabulary:
            raise Refusal("inconsistent", field="vocabulary", other="source")
        return self

    @property
    def fixed_settings(self) -> Settings:
        return {"window": self.length - 1, "context": self.length - 1}

    def problem(self, typed: str) -> Problem:
        # A Chinese keyboard types full-width digits and signs, which NFKC turns into plain ones.
        parsed = self.parse("".join(unicodedata.normalize("NFKC", Text(200)(typed, "problem")).lower().split()))
        if parsed is None:
            raise Refusal("bad_problem", form=self.form, example=self.example)
        problem, start = parsed
        as_trained = np.resize(self.vocabulary.encode(problem), (1, self.length))
        return Problem(problem[:start], problem[start:], bool(self.is_held_out(as_trained)[0]))

    def accuracy(self, batch: Batch, right: Array) -> float:
        # If every likeliest token is right given the true answer so far, greedy writing gives that same answer.
        return float((right | (batch.loss_weights == 0)).all(axis=1).mean())

    def is_held_out(self, tokens: Array) -> Array:
        """Decided by a hash of the problem itself, so no seed or run can leak one into training."""
        mixed = np.zeros(tokens.shape[:-1], np.uint32)
        for column in np.moveaxis(tokens.astype(np.uint32), -1, 0):
            mixed = (mixed ^ (mixed >> 15) ^ column) * np.uint32(0x9E3779B1)
        held_out: Array = (mixed >> 8) % 10 == 0
        return held_out

    def check_window(self, length: int) -> None:
        if length != self.length - 1:
            raise Refusal("puzzle_window", window=self.length - 1)

    def _own_draws(self, windows: Windows) -> int:
        return self._candidates(windows) * self.draws + windows.batch

    def _own_batches(self, windows: Windows, draws: Array) -> Batch:
        offsets, rest = draws[:, : windows.batch], draws[:, windows.batch :]
        tokens, is_answer = self.problems(rest.reshape(len(draws), -1, self.draws))
        held_out = self.is_held_out(tokens)
        chosen = np.arange(len(draws))[:, None], np.argsort(held_out, axis=1, kind="stable")[:, : windows.batch]
        # Training learns from everything after the question, which for `repeat` is more than is scored.
        taught = np.logical_or.accumulate(is_answer[chosen], axis=-1)
        # Should the spares ever run out, a held-out problem gets no weight in the loss.
        return self._batch(tokens[chosen], taught & ~held_out[chosen][..., None], pick(offsets, windows.offsets))

    def fixed_windows(self, windows: Windows, count: int = SCORED_PROBLEMS) -> Batch:
        tokens, is_answer = self.problems(uniform(0, 0, (count * 16, self.draws)))
        chosen = np.flatnonzero(self.is_held_out(tokens))[:count]
        return self._batch(tokens[chosen], is_answer[chosen], np.arange(len(chosen)) % windows.offsets)

    def _candidates(self, windows: Windows) -> int:
        return windows.batch + windows.batch // 4 + SPARE_PROBLEMS

    def _batch(self, tokens: Array, is_answer: Array, offsets: Array) -> Batch:
        positions = offsets[..., None] + np.arange(self.length - 1)
        return Batch(tokens[..., :-1], tokens[..., 1:], positions.astype(np.int32), shares_of(is_answer[..., 1:]))
