"""The first thing that the page's Python runs. It spares the imports some work, until `started` is called.

Importing makes many objects and little garbage, and asks again and again whether the same folders have changed.
"""

import gc
import os
import sys
from typing import Any

_machinery: Any = sys.modules["_frozen_importlib_external"]
_stat = _machinery._path_stat
_known: dict[str, os.stat_result] = {}


def _remembered_stat(path: str) -> os.stat_result:
    return _known.get(path) or _known.setdefault(path, _stat(path))


def started() -> None:
    _machinery._path_stat = _stat
    _known.clear()
    gc.freeze()  # what has been imported stays for good, so no collection need look at it
    gc.enable()


gc.disable()
_machinery._path_stat = _remembered_stat
