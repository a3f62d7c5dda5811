"""Writes an experiment file. docs/formats.md describes the format."""

import json
from dataclasses import asdict
from typing import Any

from ..data.corpus import Corpus
from ..limits import MAX_PARAMETERS_WITH_SAVED_BEST
from ..model.config import ModelConfig
from ..training.state import TrainState
from .arrays import write_array, write_tensors
from .saved import Saved

FORMAT, VERSION = "micro-transformer-lab", 1


def write_experiment(saved: Saved) -> str:
    experiment, worksheet = saved.experiment, saved.worksheet
    config, source, history = experiment.config, experiment.source, experiment.history
    best, baseline, evaluation = experiment.best, experiment.baseline, experiment.evaluation
    if config.parameter_count > MAX_PARAMETERS_WITH_SAVED_BEST:
        best = None
    document = {
        "format": FORMAT,
        "version": VERSION,
        "recipe": asdict(experiment.recipe),
        "settings": saved.controls._asdict(),
        "sampling": saved.sampling._asdict(),
        "worksheet": {"name": worksheet.name, "answers": [answer._asdict() for answer in worksheet.answers]},
        "source": (
            {"corpus": source.text, "generated": source.generated}
            if isinstance(source, Corpus)
            else {"puzzle": source.name}
        ),
        "vocabulary": source.vocabulary.characters,
        "state": _state(config, experiment.state),
        "score": experiment.score and experiment.score._asdict(),
        "best": best and _state(config, best),
        "baseline": baseline and {"step": baseline.step, "weights": write_tensors(config, baseline.weights)},
        "history": {
            "loss": write_array(history.loss),
            "gradient_norm": write_array(history.gradient_norm),
            "scores": [list(score) for score in history.scores],
            "runs": [run._asdict() for run in history.runs],
        },
        "generated": [text._asdict() | {"sampling": text.sampling._asdict()} for text in experiment.generated],
        "evaluation": evaluation and evaluation._asdict() | {"losses": write_array(evaluation.losses)},
        "edits": [edit._asdict() for edit in experiment.edits],
    }
    return json.dumps(document, ensure_ascii=False, allow_nan=False)


def _state(config: ModelConfig, state: TrainState) -> dict[str, Any]:
    vectors = {name: getattr(state, name) for name in ("weights", "first_moment", "second_moment")}
    return {"step": state.step, "draws": state.draws} | {
        name: write_tensors(config, vector) for name, vector in vectors.items()
    }
