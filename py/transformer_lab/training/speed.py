"""How long a step will take on this device, before any model is built."""

import time
from functools import cache

import numpy as np

from ..model.config import Array, ModelConfig
from .engine import Engine
from .recipe import Recipe

MATRIX_SIZE, TIMING_SECONDS = 96, 0.03
OPERATIONS_PER_ACTIVATION = 25  # elementwise work, in the time of a matrix product's operations


def _square(_config: ModelConfig, matrix: Array) -> Array:
    product: Array = matrix @ matrix
    return product


@cache
def _operations_per_second(engine_name: str) -> float:
    engine = Engine()
    engine.choose(engine_name)
    square = engine.prepare(_square, ModelConfig(1, 1, 1, 1, 1, 1))
    matrix = np.ones((MATRIX_SIZE, MATRIX_SIZE), np.float32)
    square(matrix)
    rounds, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < TIMING_SECONDS:
        square(matrix)
        rounds += 1
    return rounds * 2 * MATRIX_SIZE**3 / elapsed


def seconds_per_step(recipe: Recipe, config: ModelConfig, engine_name: str) -> float:
    C = config.width
    per_block = 4 * C * C + 2 * C * config.ff + 2 * C * recipe.window
    # Two operations per product, and the backward pass has two products for each forward one.
    products = 6 * (config.layers * per_block + C * config.vocabulary)
    per_character = products + OPERATIONS_PER_ACTIVATION * recipe.floats_per_character(config)
    operations = recipe.batch * recipe.window * per_character + OPERATIONS_PER_ACTIVATION * 4 * config.parameter_count
    return operations / _operations_per_second(engine_name)
