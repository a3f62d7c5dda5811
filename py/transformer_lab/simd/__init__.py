"""Records a NumPy function once, and replays it as WebAssembly SIMD. It knows nothing of Transformers.

tracer, tape     run the function on stand-ins for arrays, and note what it does
fusion, memory   decide which operations share a loop, and where each value lives
loops, matmul    write the kernels, with the help of arithmetic and wasm
replay, host     hand the module to the browser, and call it
"""

from .replay import jit
from .tape import NotRecordableError

__all__ = ["NotRecordableError", "jit"]
