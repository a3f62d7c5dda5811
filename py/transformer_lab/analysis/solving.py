"""Puts a user's own problem to a puzzle model."""

import unicodedata
from typing import NamedTuple

import numpy as np

from ..data.puzzles import Puzzle
from ..errors import Refusal
from ..experiment.experiment import DEFAULT_SAMPLING
from ..jobs import Job
from ..rules import Text
from .predictor import Predictor
from .sampling import generate


class Solution(NamedTuple):
    question: str
    answer: str  # the model's
    expected: str
    held_out: bool  # whether training can never have met this problem


def solve(predictor: Predictor, typed: str) -> Job[Solution]:
    puzzle = predictor.source
    if not isinstance(puzzle, Puzzle):
        raise Refusal("not_a_puzzle")
    # A Chinese keyboard types full-width digits and signs, which NFKC turns into plain ones.
    parsed = puzzle.parse("".join(unicodedata.normalize("NFKC", Text(200)(typed, "problem")).lower().split()))
    if parsed is None:
        raise Refusal("bad_problem", form=puzzle.form, example=puzzle.example)
    problem, start = parsed
    greedy = DEFAULT_SAMPLING._replace(length=len(problem) - start, temperature=0)
    answer = yield from generate(predictor, problem[:start], greedy)
    as_trained = np.resize(predictor.vocabulary.encode(problem), (1, puzzle.length))
    return Solution(problem[:start], answer, problem[start:], bool(puzzle.is_held_out(as_trained)[0]))
