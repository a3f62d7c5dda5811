"""Stands in for the browser, so that the SIMD engine's modules run under native Python. Importing it is enough."""

import ctypes
from functools import partial
from itertools import accumulate, pairwise

import numpy as np
import wasmtime

from transformer_lab import simd
from transformer_lab.simd import host

PAGE = 65536
ENGINE = wasmtime.Engine()


def instantiate(module, size):
    """A compiled module's `run`, and all the bytes of a memory that has at least this many."""
    store, pages = wasmtime.Store(ENGINE), size // PAGE + 1
    memory = wasmtime.Memory(store, wasmtime.MemoryType(wasmtime.Limits(pages, pages)))
    instance = wasmtime.Instance(store, module, [memory])
    raw = (ctypes.c_uint8 * (pages * PAGE)).from_address(ctypes.addressof(memory.data_ptr(store).contents))
    raw.owner = store
    everything = np.frombuffer(raw, np.uint8)
    everything[:] = 0xFF  # NaN, so that reading what was never written shows
    return partial(instance.exports(store)["run"], store), everything


def start(module, sizes):
    """As `simd.host.start`. The last block ends where the memory ends, so that a stray access traps."""
    run, everything = instantiate(wasmtime.Module(ENGINE, module), sum(sizes) + 4)
    address = len(everything) - sum(sizes) - 4  # not on a cache line, as with malloc
    return run, [(everything[start:end], start) for start, end in pairwise(accumulate(sizes, initial=address))]


def jit(function, keep=1, *, trusted=True):
    """The check for random numbers is slow beside a test runner's many objects."""
    return simd.jit(function, keep, trusted=trusted)


host.start = start
host.find = lambda _array: 0  # a module here has a memory of its own
host.cores = lambda: 1
