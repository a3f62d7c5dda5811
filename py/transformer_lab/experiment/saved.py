"""What an experiment file holds."""

from typing import NamedTuple

from ..own_parts.collection import Parts
from .experiment import DEFAULT_CONTROLS, DEFAULT_SAMPLING, Controls, Experiment, Sampling
from .kept import Runs
from .worksheet import Worksheet


class Saved(NamedTuple):
    experiment: Experiment
    controls: Controls = DEFAULT_CONTROLS
    sampling: Sampling = DEFAULT_SAMPLING
    worksheet: Worksheet = Worksheet()
    parts: Parts = ()
    runs: Runs = ()
