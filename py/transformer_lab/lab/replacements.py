"""Console code may replace the lab's own functions. That lasts for its one run, so what runs is what the page shows."""

import sys
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any, Self

import numpy as np

from ..model.part import every_built_in

PACKAGE = __name__.partition(".")[0]
FUNCTION_FIELDS = ("__code__", "__defaults__", "__kwdefaults__")
_MISSING = object()


def _slots(holder: Any) -> dict[Any, Any]:
    if isinstance(holder, FunctionType):
        return {name: getattr(holder, name) for name in FUNCTION_FIELDS}
    return dict(holder if isinstance(holder, dict) else vars(holder))


def _holders(module: ModuleType) -> Iterator[Any]:
    """The module, and what it defines that has code or numbers of its own to replace."""
    yield module
    for name, value in vars(module).items():
        is_table = isinstance(value, dict) and name.isupper()
        if is_table or (isinstance(value, FunctionType | type) and value.__module__ == module.__name__):
            yield value


class ReplacementWatch:
    """Notes the package's and NumPy's definitions, and puts them back on leaving a `with` block."""

    def __init__(self) -> None:
        # Parts are imported on first use. One that the code itself imported would have no earlier state to go back to.
        for part in every_built_in():
            _ = part.module
        modules = [module for name, module in sys.modules.items() if name.partition(".")[0] == PACKAGE]
        holders = [np, *(holder for module in modules for holder in _holders(module))]
        self._before = [(holder, _slots(holder)) for holder in holders]
        self.undone = False

    def _replaced(self) -> Iterator[tuple[Any, Any, Any]]:
        for holder, before in self._before:
            now = _slots(holder)
            yield from ((holder, name, value) for name, value in before.items() if now.get(name, _MISSING) is not value)

    def any(self) -> bool:
        return next(self._replaced(), None) is not None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        for holder, name, value in list(self._replaced()):
            (dict.__setitem__ if isinstance(holder, dict) else setattr)(holder, name, value)
            self.undone = True
