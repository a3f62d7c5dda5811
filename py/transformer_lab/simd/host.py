"""The only part that needs a browser: memory that NumPy and a WebAssembly module can both reach."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray


def start(module: bytes, sizes: list[int]) -> tuple[Callable[..., int], list[tuple[NDArray[np.uint8], int]]]:
    """The module's `run` and, for each size, that many bytes for it to work in, with their address.

    The module shares Pyodide's own memory, so those bytes are ordinary arrays and are freed like any.
    """
    import js
    import pyodide_js
    from pyodide.ffi import to_js

    imports = {"host": {"memory": pyodide_js._module.memory}}
    compiled = js.WebAssembly.Module.new(to_js(module))
    instance = js.WebAssembly.Instance.new(compiled, to_js(imports, dict_converter=js.Object.fromEntries))
    blocks = [np.empty(size, np.uint8) for size in sizes]
    return instance.exports.run, [(block, block.__array_interface__["data"][0]) for block in blocks]
