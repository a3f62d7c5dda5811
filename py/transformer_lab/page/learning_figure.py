"""The loss chart's data."""

import math
from typing import NamedTuple

from ..analysis import learning
from ..experiment.experiment import Experiment
from ..training.state import Score

CURVE_POINTS = 240


class Learning(NamedTuple):
    curve: learning.Curve
    loss: float | None
    scores: list[Score]
    best: Score | None
    can_return: bool
    edited: bool
    memorising_since: int | None
    uniform: float
    shown_step: int


def learning_figure(experiment: Experiment, shown_step: int) -> Learning:
    history, score = experiment.history, experiment.score
    scores = list(history.scores)
    if score and (not scores or scores[-1].step < score.step):
        scores.append(score)
    best = experiment.best_score
    stride = math.ceil(len(scores) / CURVE_POINTS) or 1
    return Learning(
        curve=learning.curve(history.loss, CURVE_POINTS),
        loss=float(history.loss[-1]) if len(history.loss) else None,
        scores=sorted({*scores[::stride], *scores[-1:], *filter(None, [best])}, key=lambda each: each.step),
        best=best,
        can_return=bool(experiment.best and best and best.loss < scores[-1].loss),
        edited=not score and any(edit.step == experiment.state.step for edit in experiment.edits),
        memorising_since=learning.memorising_since(experiment),
        uniform=math.log(experiment.config.vocabulary),
        shown_step=shown_step,
    )
