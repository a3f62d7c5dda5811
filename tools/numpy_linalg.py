"""Becomes numpy/linalg/__init__.py in the page, with NumPy's own beside it as _complete.py.

`import numpy` takes four functions from here and calls none. Linking LAPACK can wait for the first call.
"""

import importlib
from collections.abc import Callable
from typing import Any


def __getattr__(name: str) -> Any:
    if name.startswith("_") and name != "__all__":
        raise AttributeError(f"module 'numpy.linalg' has no attribute {name!r}")
    return getattr(importlib.import_module("numpy.linalg._complete"), name)


def _deferred(name: str) -> Callable[..., Any]:
    def call(*arguments: Any, **options: Any) -> Any:
        return __getattr__(name)(*arguments, **options)

    return call


eigvals, inv, lstsq, matrix_power = map(_deferred, ("eigvals", "inv", "lstsq", "matrix_power"))
