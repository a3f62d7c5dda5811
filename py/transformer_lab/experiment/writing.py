"""Writes an experiment file, as `schema` declares it."""

import json
from typing import Any

import numpy as np

from ..limits import MAX_PARAMETERS_WITH_SAVED_BEST
from ..training.state import TrainState
from .experiment import Experiment, Snapshot
from .kept_file import share_texts, without_room
from .saved import Saved
from .schema import EXPERIMENT, FILE, FORMAT, VERSION


def write_experiment(saved: Saved) -> str:
    fields = {"format": FORMAT, "version": VERSION, **saved._asdict(), **experiment_fields(saved.experiment)}
    document = FILE.write(fields | {"settings": saved.controls, "runs": _kept_runs(saved)})
    share_texts(document)
    return json.dumps(document, ensure_ascii=False, allow_nan=False)


def _kept_runs(saved: Saved) -> list[dict[str, Any]]:
    left_out = without_room(saved.experiment, saved.runs)
    whole = (None if run.name in left_out else run.experiment for run in saved.runs)
    return [
        run._asdict() | {"experiment": experiment and experiment_fields(experiment)}
        for run, experiment in zip(saved.runs, whole, strict=True)
    ]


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
