"""The next training step, and one weight followed through it."""

import math
from typing import Any

import numpy as np

from ...analysis import update as updating
from ...analysis.working import number
from ...commands import view
from ...jobs import Job
from ...lab.lab import Lab
from ...training.adam import MAX_GRADIENT_NORM
from ..excerpts import excerpt
from ..stamps import stamp

QUICK_NUDGE = 2e8  # parameters × characters; a finite difference that takes more waits to be asked for
_next_steps: dict[str, updating.NextStep] = {}  # the latest one, so that choosing another weight is instant


def _next_step(lab: Lab) -> Job[updating.NextStep]:
    """Always of the present step: the timeline's snapshots have no optimiser state."""
    state = lab.state
    experiment = state.experiment
    key = stamp("next step", experiment.state, experiment.recipe)
    if key not in _next_steps:
        step = yield from updating.next_step(experiment, state.engine)
        _next_steps.clear()
        _next_steps[key] = step
    return _next_steps[key]


def _locate(step: updating.NextStep, tensor: str, entry: list[int] | None) -> tuple[str, list[int], int]:
    """The nearest weight that this model has, by default the tensor's steepest, and its place among all of them."""
    shapes = step.config.shapes
    tensor = tensor if tensor in shapes else "unembed"
    shape, names = shapes[tensor], list(shapes)
    if entry is None or len(entry) != len(shape):
        offset = int(np.abs(step.config.unflatten(step.gradient)[tensor]).argmax())
    else:
        offset = int(np.ravel_multi_index(entry, shape, mode="clip"))
    start = sum(math.prod(shapes[name]) for name in names[: names.index(tensor)])
    return tensor, [int(at) for at in np.unravel_index(offset, shape)], start + offset


@view
def update(lab: Lab, tensor: str, entry: list[int] | None) -> Job[dict[str, Any]]:
    labels = lab.state.experiment.source.vocabulary.labels
    step = yield from _next_step(lab)
    tensor, entry, index = _locate(step, tensor, entry)
    lines, after = updating.follow_weight(step, index)
    character_axis = {"embed.token": 0, "unembed": 1}.get(tensor)
    return {
        "step": step.state.step + 1,
        "batch": step.batch.inputs.shape,
        "loss": step.loss,
        "sizes": updating.gradient_sizes(step),
        "norm": step.norm,
        "limit": MAX_GRADIENT_NORM,
        "scale": MAX_GRADIENT_NORM / max(step.norm, MAX_GRADIENT_NORM),
        "tensor": tensor,
        "shape": step.config.shapes[tensor],
        "entry": entry,
        "characters": [labels[at] if axis == character_axis else None for axis, at in enumerate(entry)],
        "lines": lines,
        "after": after,
        "quick": step.config.parameter_count * step.batch.inputs.size <= QUICK_NUDGE,
        "code": excerpt("update"),
    }


@view
def nudge(lab: Lab, tensor: str, entry: list[int]) -> Job[dict[str, Any]]:
    step = yield from _next_step(lab)
    *_, index = _locate(step, tensor, entry)
    line, slope = yield from updating.nudge_weight(step, index)
    return {"line": line, "difference": number(abs(slope - float(step.gradient[index])), 2)}
