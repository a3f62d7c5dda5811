"""The only part that needs a browser: memory that NumPy and a WebAssembly module can both reach."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray


def start(module: bytes, size: int) -> tuple[Callable[..., int], NDArray[np.uint8], int]:
    """The module's `run`, `size` bytes for it to work in, and their address.

    The module shares Pyodide's own memory, so those bytes are an ordinary array and are freed like one.
    """
    import js
    import pyodide_js
    from pyodide.ffi import to_js

    imports = {"host": {"memory": pyodide_js._module.memory}}
    compiled = js.WebAssembly.Module.new(to_js(module))
    instance = js.WebAssembly.Instance.new(compiled, to_js(imports, dict_converter=js.Object.fromEntries))
    memory = np.empty(size, np.uint8)
    return instance.exports.run, memory, memory.__array_interface__["data"][0]
