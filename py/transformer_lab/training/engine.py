"""Runs a model function as plain NumPy, or recorded and replayed as WebAssembly SIMD."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from .. import simd
from ..model.config import ModelConfig

Result = TypeVar("Result")


class Engine:
    """Keeps one model shape's recordings, so that memory stays flat from one rebuild to the next."""

    def __init__(self) -> None:
        self.name = "numpy"
        self._config: ModelConfig | None = None
        self._recordings: dict[Callable[..., Any], Callable[..., Any]] = {}

    def choose(self, name: str) -> None:
        """Only a browser runs WebAssembly. Anywhere else the engine stays NumPy."""
        self.name = name if sys.platform == "emscripten" else "numpy"

    def prepare(self, function: Callable[..., Result], config: ModelConfig, keep: int = 1) -> Callable[..., Result]:
        """`function(config, *arrays)` as a function of the arrays alone.

        A recording reuses its memory: only the results of its last `keep` calls stay valid.
        """
        if self.name == "numpy":
            # Overflow shows in the results, where callers check for it.
            return np.errstate(all="ignore")(partial(function, config))
        if config != self._config:
            self._config, self._recordings = config, {}
        if function not in self._recordings:
            self._recordings[function] = simd.jit(partial(function, config), keep)
        return self._recordings[function]
