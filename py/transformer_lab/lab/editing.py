"""Lets users' code change weights in place, although an experiment never changes."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..errors import Refusal
from ..experiment.experiment import Edit, Experiment
from ..limits import MAX_EDIT_CODE, MAX_EDITS
from ..model.config import Array
from ..rules import SURROGATE
from ..training.state import frozen


class EditableWeights(Mapping[str, Array]):
    """A writable copy of the weights, by name. The lab compares it with the experiment before each command."""

    def __init__(self, experiment: Experiment, writable: bool = True) -> None:
        self.config, self._original = experiment.config, experiment.state.weights
        self._vector = np.array(self._original) if writable else frozen(self._original)
        self._tensors = self.config.unflatten(self._vector)

    def __getitem__(self, name: str) -> Array:
        return self._tensors[name]

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        self._tensors[name][...] = values

    def __iter__(self) -> Iterator[str]:
        return iter(self._tensors)

    def __len__(self) -> int:
        return len(self._tensors)

    def __repr__(self) -> str:
        return "\n".join(f"{name:24}{tensor.shape}" for name, tensor in self.items())

    def follow(self, experiment: Experiment) -> None:
        """Take on the experiment's weights, so that arrays a user still holds stay up to date."""
        self._original = experiment.state.weights
        self._vector[...] = self._original

    def applied_to(self, experiment: Experiment) -> Experiment | None:
        """The experiment with the user's edits, if there are any."""
        if np.array_equal(self._vector, self._original):
            return None
        for name, tensor in self.items():
            if not np.isfinite(tensor).all():
                self._vector[...] = self._original
                raise Refusal("bad_weights", field=name)
        self._original = frozen(self._vector)
        state = experiment.state._replace(weights=self._original)
        return replace(experiment, state=state, score=None, evaluation=None)  # same step, but no longer their model


def with_edit_recorded(experiment: Experiment, code: str) -> Experiment:
    edit = Edit(experiment.state.step, SURROGATE.sub("\ufffd", code[:MAX_EDIT_CODE]))
    return replace(experiment, edits=(*experiment.edits, edit)[-MAX_EDITS:])
