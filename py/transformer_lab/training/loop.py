"""The training loop: batch, forward, loss, backward, clip, update. This is the code that runs when you press Train.

`learned` is the weights, with the optimiser's memory of them. A batch comes with `keys`, which seed its dropout,
and with `rates`, the learning rates that the schedule gives for its step.
"""

from collections.abc import Callable, Generator, Iterable, Iterator

import numpy as np

from ..model import noise
from ..model.config import Array, ModelConfig
from ..model.loss import Batch, mean_loss, mean_loss_backward
from ..model.network import Network
from .optimising import Learned, clip, optimise

Ingredients = tuple[Batch, Array, Array]  # batch, keys, rates
Outcome = tuple[Learned, Array, Batch, Array]  # learned, report, batch, keys
TakeStep = Callable[..., Generator[None, None, tuple[Learned, Array]]]


def train(take_step: TakeStep, learned: Learned, upcoming: Iterable[Ingredients]) -> Iterator[Outcome | None]:
    """`take_step` is `train_step`, below, as the engine runs it. `yield from` lets it wait for other cores."""
    for batch, keys, rates in upcoming:  # 1. a batch
        learned, report = yield from take_step(learned, batch, keys, rates)
        yield learned, report, batch, keys  # here the page can draw, or stop the run


def train_step(config: ModelConfig, learned: Learned, batch: Batch, keys: Array, rates: Array) -> tuple[Learned, Array]:
    loss, gradient = loss_and_gradient(config, learned.weights, batch, keys)
    return update(config, learned, loss, gradient, rates)


def loss_and_gradient(config: ModelConfig, weights: Array, batch: Batch, keys: Array | None) -> tuple[Array, Array]:
    network = Network(config, weights)
    with noise.seeded(keys):
        logits = network.forward(batch.inputs, batch.positions)  # 2. forward: predict every next token
    loss, cache = mean_loss(logits, batch)  # 3. the loss: how wrong was that?
    gradients = network.backward(mean_loss_backward(batch, cache))  # 4. backward: which weights are to blame?
    return loss, config.flatten(gradients)


def update(config: ModelConfig, learned: Learned, loss: Array, gradient: Array, rates: Array) -> tuple[Learned, Array]:
    gradient, length = clip(gradient, config.clip)  # 5. clip, so that one odd batch cannot undo much
    learned = optimise(config, learned, gradient, rates)  # 6. update: move every weight a little
    report = np.stack([loss, length, learned.weights.sum()])  # the sum is finite only if every weight is
    return learned, report
