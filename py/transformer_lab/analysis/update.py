"""The next training step, worked out and explained, but not taken."""

import math
from typing import NamedTuple

import numpy as np

from ..experiment.experiment import Experiment
from ..jobs import Job
from ..model.config import Array, ModelConfig
from ..model.loss import Batch, batch_loss, loss_and_gradients
from ..training.adam import BETA1, BETA2, EPSILON, MAX_GRADIENT_NORM, adam, clip
from ..training.engine import Engine
from ..training.state import TrainState
from ..training.trainer import upcoming
from .predictor import finite
from .working import Line, filled, number

WORK_IN_A_SLICE = 3e7  # parameters × characters
NUDGE = 1e-6


class NextStep(NamedTuple):
    config: ModelConfig
    state: TrainState  # before the step
    factors: Array  # the rate and the two bias corrections
    batch: Batch
    loss: float
    gradient: Array
    clipped: Array
    norm: float


def _gradient(config: ModelConfig, weights: Array, *batch: Array) -> tuple[Array, Array]:
    loss, gradients = loss_and_gradients(config, config.unflatten(weights), Batch(*batch))
    return loss, config.flatten(gradients)


def _groups(batch: Batch, work_per_character: float) -> list[Batch]:
    """Equal groups of windows, each a slice's work. Their losses, and so their gradients, add up to the batch's."""
    count, length = batch.inputs.shape
    fitting = max(1, int(WORK_IN_A_SLICE / (work_per_character * length)))
    size = max(size for size in range(1, min(fitting, count) + 1) if count % size == 0)
    return [Batch(*(array[start : start + size] for array in batch)) for start in range(0, count, size)]


def next_step(experiment: Experiment, engine: Engine) -> Job[NextStep]:
    config, state = experiment.config, experiment.state
    factors, batches = upcoming(experiment.source, experiment.recipe, state, 1)
    batch = Batch(*(array[0] for array in batches))
    groups = _groups(batch, config.parameter_count)
    loss, gradient = 0.0, np.zeros_like(state.weights)
    for done, group in enumerate(groups, 1):
        group_loss, group_gradient = engine.prepare(_gradient, config)(state.weights, *group)
        loss += float(finite(group_loss))
        gradient += group_gradient
        yield done, len(groups)
    with np.errstate(all="ignore"):
        clipped, norm = clip(gradient)
    return NextStep(config, state, factors[0], batch, loss, gradient, clipped, float(finite(norm)))


def gradient_sizes(step: NextStep) -> dict[str, float]:
    """Each tensor's part of the gradient's length: their squares add up to its square."""
    return {name: math.sqrt((each * each).sum()) for name, each in step.config.unflatten(step.gradient).items()}


def follow_weight(step: NextStep, index: int) -> tuple[dict[str, Line], float]:
    """One weight's way through clipping and Adam, and its value after the step."""
    w, first, second = (
        array[index] for array in (step.state.weights, step.state.first_moment, step.state.second_moment)
    )
    raw, g, t = step.gradient[index], step.clipped[index], step.state.step + 1
    rate, fix_first, fix_second = step.factors
    after, m, v = map(float, adam(w, first, second, g, rate, fix_first, fix_second))
    change = float(adam(w * 0, first, second, g, rate, fix_first, fix_second)[0])  # free of the weight's rounding
    m_fixed, v_fixed = m * fix_first, v * fix_second
    clipping = filled("{} × min(1, {} / {})", raw, MAX_GRADIENT_NORM, step.norm) if step.norm else number(raw)
    lines = {
        "gradient": Line("g", "∂L / ∂w", "", number(raw)),
        "clipped": Line("g′", f"g × min(1, {number(MAX_GRADIENT_NORM)} / |G|)", clipping, number(g)),
        "first": Line(
            "m_{t}",
            "β_{1} × m_{t−1} + (1 − β_{1}) × g′",
            filled("{} × {} + {} × {}", BETA1, first, 1 - BETA1, g),
            number(m),
        ),
        "second": Line(
            "v_{t}",
            "β_{2} × v_{t−1} + (1 − β_{2}) × g′²",
            filled("{} × {} + {} × {}²", BETA2, second, 1 - BETA2, g),
            number(v),
        ),
        "firstFixed": Line(
            "m′", "m_{t} / (1 − β_{1}^{t})", filled("{} / (1 − {}", m, BETA1) + f"^{{{t}}})", number(m_fixed)
        ),
        "secondFixed": Line(
            "v′", "v_{t} / (1 − β_{2}^{t})", filled("{} / (1 − {}", v, BETA2) + f"^{{{t}}})", number(v_fixed)
        ),
        "change": Line(
            "Δw",
            "−η × m′ / (√v′ + ε)",
            filled("−{} × {} / (√{} + {})", rate, m_fixed, v_fixed, EPSILON),
            number(change),
        ),
        "weight": Line("w_{t}", "w_{t−1} + Δw", filled("{} + ", w, digits=7) + filled("{}", change), number(after, 7)),
    }
    return lines, after


def nudge_weight(step: NextStep, index: int) -> Job[tuple[Line, float]]:
    """The gradient again, from the forward pass alone: the batch's loss on either side of the weight, in float64."""
    weights = step.state.weights.astype(np.float64)
    w, original = step.config.unflatten(weights), weights[index]
    groups = _groups(step.batch, 4 * step.config.parameter_count)  # float64 has no fast engine
    above, below = losses = np.zeros((2, len(groups)))
    for side, nudge in enumerate((NUDGE, -NUDGE)):
        weights[index] = original + nudge
        for at, group in enumerate(groups):
            losses[side, at] = batch_loss(step.config, w, group)[0]
            yield side * len(groups) + at + 1, losses.size
    slope = float((above - below).sum() / (2 * NUDGE))
    numbers = filled("({} − {}) / (2 × {})", above.sum(), below.sum(), NUDGE, digits=15)
    return Line("g", "(L(w + h) − L(w − h)) / (2 × h)", numbers, number(slope)), slope
