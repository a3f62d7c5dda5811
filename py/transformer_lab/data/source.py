"""Where batches come from."""

from .corpus import Corpus
from .puzzles import Puzzle

Source = Corpus | Puzzle
