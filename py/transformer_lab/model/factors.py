"""What an optimiser is told about the present step."""

from typing import NamedTuple

from .config import Array


class Factors(NamedTuple):
    """Each is one number, held as an array so that one recording serves every step."""

    rate: Array  # the learning rate, after the schedule
    t: Array  # the step's number, counted from 1
    corrections: tuple[Array, ...]  # what the optimiser's own `corrections(t)` gave, if it has one
