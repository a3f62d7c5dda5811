"""Becomes numpy/random/__init__.py in the page, with NumPy's own beside it as _complete.py.

Each compiled module takes tens of milliseconds to link, and a Generator needs only five of the nine.
"""

import importlib

from numpy.random._generator import Generator, default_rng  # noqa: F401
from numpy.random._pcg64 import PCG64  # noqa: F401
from numpy.random.bit_generator import BitGenerator, SeedSequence  # noqa: F401


def __getattr__(name: str) -> object:
    if name.startswith("_") and name != "__all__":
        raise AttributeError(f"module 'numpy.random' has no attribute {name!r}")
    return getattr(importlib.import_module("numpy.random._complete"), name)
