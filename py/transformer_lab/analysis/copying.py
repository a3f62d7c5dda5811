"""Finds the passages of a generated text that were copied from the training text."""

import math

import numpy as np

from ..data.corpus import Corpus
from ..jobs import Job

TELLING_BITS = 72  # a passage this unlikely by character frequencies is not repeated by chance
LONGEST_NEEDED = 24


def shortest_copy(corpus: Corpus) -> int:
    """How long a passage must be to count: about 16 letters of English, or 9 characters of Chinese."""
    entropy = float(-(corpus.frequencies * np.log2(corpus.frequencies)).sum())
    return min(math.ceil(TELLING_BITS / entropy), LONGEST_NEEDED)


def copied_characters(corpus: Corpus, text: str) -> Job[list[bool]]:
    def in_training(passage: str) -> bool:
        return corpus.text.find(passage, 0, corpus.training_length) >= 0

    length, copied, start = shortest_copy(corpus), [False] * len(text), 0
    while (end := start + length) <= len(text):
        middle = start + length // 2
        if not in_training(text[middle:end]):
            start = middle  # no passage that holds this tail can be a copy
        elif in_training(text[start:end]):
            copied[start:end] = [True] * length
        start += 1
        yield start, len(text)
    return copied
