"""The shape of a batch, and the random numbers that fill one."""

from typing import NamedTuple

import numpy as np

from ..model.config import Array


class Windows(NamedTuple):
    """The shape of a batch: how many windows, how long, and how many starting positions they may take."""

    batch: int
    length: int
    offsets: int


def uniform(seed: int, skip: int, shape: tuple[int, ...]) -> Array:
    """Numbers in [0, 1) from a seed's stream, after its first `skip`. So a random state is two integers."""
    bits = np.random.PCG64(seed)
    bits.advance(skip)
    return np.random.Generator(bits).random(shape)


def pick(draws: Array, count: int) -> Array:
    """Turn numbers in [0, 1) into whole numbers below `count`."""
    return (draws * count).astype(np.int32)


def shares_of(counted: Array) -> Array:
    """(…, B, T): the positions that count share a batch's loss equally, and the others get none of it."""
    shares: Array = counted / np.maximum(counted.sum(axis=(-2, -1), keepdims=True), 1)
    return shares.astype(np.float32)
