"""The numbering of characters: UNK is 0, then the corpus's code points in order."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..model.config import Array
from .text import label

UNK, UNK_TOKEN = "UNK", 0


def _code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le"), "<i4")


@dataclass(frozen=True)
class Vocabulary:
    characters: str

    @classmethod
    def of(cls, text: str) -> "Vocabulary":
        codes = _code_points(text)
        present = np.zeros(codes.max(initial=0) + 1, bool)
        present[codes] = True
        return cls("".join(map(chr, np.flatnonzero(present).tolist())))

    def __len__(self) -> int:
        return len(self.characters) + 1

    @cached_property
    def symbols(self) -> list[str]:
        return [UNK, *self.characters]

    @cached_property
    def labels(self) -> list[str]:
        return [label(symbol) for symbol in self.symbols]

    def encode(self, text: str) -> Array:
        known = _code_points(self.characters)
        table = np.zeros(known[-1] + 2, np.int32)  # the spare last entry is UNK for every higher code point
        table[known] = np.arange(1, len(self))
        return table.take(_code_points(text), mode="clip")

    def decode(self, tokens: Array | list[int]) -> str:
        return "".join(self.symbols[token] for token in tokens)

    def unknown_in(self, text: str) -> list[str]:
        return sorted(set(text).difference(self.characters))
