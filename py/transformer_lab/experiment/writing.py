"""Writes an experiment file, as `schema` declares it."""

import json
from typing import Any

import numpy as np

from ..limits import MAX_PARAMETERS_WITH_SAVED_BEST
from ..training.state import TrainState
from .experiment import Experiment, Snapshot
from .saved import Saved
from .schema import EXPERIMENT, FILE, FORMAT, VERSION


def write_experiment(saved: Saved) -> str:
    fields = {"format": FORMAT, "version": VERSION, **saved._asdict(), **experiment_fields(saved.experiment)}
    return json.dumps(FILE.write(fields), ensure_ascii=False, allow_nan=False)


def experiment_fields(experiment: Experiment) -> dict[str, Any]:
    """What `schema.EXPERIMENT` writes: the reverse of `reading.built_experiment`."""
    config, history = experiment.config, experiment.history

    def with_tensors(state: TrainState | Snapshot | None) -> dict[str, Any] | None:
        items = state._asdict().items() if state else ()
        return {
            key: config.unflatten(value) if isinstance(value, np.ndarray) else value for key, value in items
        } or None

    def records(start: int, end: int) -> dict[str, Any]:
        return {"loss": history.loss[start:end], "gradient_norm": history.gradient_norm[start:end]}

    return {name: getattr(experiment, name) for name in EXPERIMENT.fields} | {
        "history": [stage._asdict() | records(stage.start, stage.end) for stage in experiment.stages],
        "state": with_tensors(experiment.state),
        "best": with_tensors(experiment.best if config.parameter_count <= MAX_PARAMETERS_WITH_SAVED_BEST else None),
        "baseline": with_tensors(experiment.baseline),
    }
