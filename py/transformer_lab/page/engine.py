"""What this computer's engine can do, and how much of the computer it may take."""

from typing import NamedTuple

from ..commands import control, view
from ..lab.lab import Lab
from ..rules import Maybe, whole
from ..simd import host
from ..training.engine import is_faulty
from ..words import Words

MOST_CORES = 1024


class EngineFacts(NamedTuple):
    faulty: bool  # the fast engine failed its check, so NumPy does all the work
    cores: int | None  # the most to use; None for all
    available: int


@view
def facts(lab: Lab) -> EngineFacts:
    return EngineFacts(is_faulty(), lab.state.work.cores, host.cores())


@control
def use_cores(lab: Lab, cores: int | None) -> EngineFacts:
    """A run that is under way follows from its next step, and gives the same numbers."""
    lab.state.use_cores(Maybe(whole(1, MOST_CORES))(cores, Words("The number of cores", "核心数")))
    return facts(lab)
