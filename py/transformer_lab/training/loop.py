"""The training loop: batch, forward, loss, backward, clip, update. This is the code that runs when you press Train."""

from collections.abc import Callable, Generator, Iterable, Iterator

import numpy as np

from ..model import noise
from ..model.config import Array, ModelConfig
from ..model.loss import Batch, cross_entropy_backward, mean_loss
from ..model.network import Network
from .optimising import Learned, clip, optimise

Ingredients = tuple[Batch, Array, Array]  # of one step: a batch, its keys for dropout, and the rates of the schedule
Step = Callable[..., Generator[None, None, tuple[Learned, Array]]]


def train(
    step: Step, learned: Learned, upcoming: Iterable[Ingredients]
) -> Iterator[tuple[Learned, Array, Batch, Array] | None]:
    """`step` does `train_step`, below. The fast engine records it once, and then replays the recording.

    A large batch is cut into shards, whose gradients other cores work out. `yield from` lets the page wait for them.
    """
    for batch, keys, rates in upcoming:  # 1. a batch
        learned, report = yield from step(learned, batch, keys, rates)
        yield learned, report, batch, keys


def train_step(config: ModelConfig, learned: Learned, batch: Batch, keys: Array, rates: Array) -> tuple[Learned, Array]:
    loss, gradient = loss_and_gradient(config, learned.weights, batch, keys)
    return update(config, learned, loss, gradient, rates)


def loss_and_gradient(config: ModelConfig, weights: Array, batch: Batch, keys: Array | None) -> tuple[Array, Array]:
    network = Network(config, weights)
    with noise.seeded(keys):
        logits = network.forward(batch.inputs, batch.positions)  # 2. forward: predict every next token
    loss, cache = mean_loss(logits, batch)  # 3. the loss: how wrong was that?
    gradients = network.backward(cross_entropy_backward(batch.loss_weights, cache))  # 4. backward: what is to blame?
    return loss, config.flatten(gradients)


def update(config: ModelConfig, learned: Learned, loss: Array, gradient: Array, rates: Array) -> tuple[Learned, Array]:
    gradient, length = clip(gradient, config.clip)  # 5. clip, so that one odd batch cannot undo much
    learned = optimise(config, learned, gradient, rates)  # 6. update: move every weight a little
    return learned, np.stack([loss, length, learned.weights.sum()])  # the sum is finite only if every weight is
