"""Leaves copies of Python objects with the page, which outlives the worker.

The page holds opaque parcels by key. They come from here and never from a file or from browser
storage, which is why pickle is safe. A large vector is a parcel of its own, sent only once.
"""

import io
import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeGuard
from weakref import WeakValueDictionary

import numpy as np

from ..data.corpus import Corpus
from ..model.config import Array
from ..training.state import frozen

LARGE_VECTOR = 1024
VECTOR = "vector-"  # begins the key of a parcel that is an array's own memory, which leaves without being copied
Parcel = bytes | memoryview


def _is_large_vector(part: object) -> TypeGuard[Array]:
    return isinstance(part, np.ndarray) and part.ndim == 1 and part.dtype == np.float32 and part.size >= LARGE_VECTOR


class NotSuppliedError(Exception):
    """The page must repeat its request with these parcels."""

    def __init__(self, keys: list[str]) -> None:
        self.keys = keys


@dataclass(frozen=True)
class Shelved:
    """The claim ticket for an object. Calling it gives the object back."""

    key: str
    parts: tuple[str, ...]

    def __call__(self) -> Any:
        return SHELF.take(self)


class Shelf:
    def __init__(self) -> None:
        self._alive: WeakValueDictionary[str, Any] = WeakValueDictionary()  # parts that Python still holds too
        self._outgoing: dict[str, Parcel] = {}
        self._incoming: dict[str, memoryview] = {}

    def put(self, value: object) -> Shelved:
        known = {id(part): key for key, part in self._alive.items()}
        parts: dict[str, None] = {}

        def key_of(part: object) -> str | None:
            if not (isinstance(part, Corpus) or _is_large_vector(part)):
                return None
            if id(part) not in known:
                known[id(part)] = (
                    self._send(part.data.cast("B"), VECTOR)
                    if _is_large_vector(part)
                    else self._send(pickle.dumps(part))
                )
                self._alive[known[id(part)]] = part
            parts[known[id(part)]] = None
            return known[id(part)]

        stream = io.BytesIO()
        pickler = pickle.Pickler(stream, protocol=5)
        pickler.persistent_id = key_of  # type: ignore[method-assign]
        pickler.dump(value)
        return Shelved(self._send(stream.getvalue()), tuple(parts))

    def take(self, shelved: Shelved) -> Any:
        parts = {key: self._alive.get(key) for key in shelved.parts}
        needed = [shelved.key, *(key for key, part in parts.items() if part is None)]
        if not self._incoming.keys() >= set(needed):
            raise NotSuppliedError(needed)
        for key in needed[1:]:
            parcel = self._incoming[key]
            part = frozen(np.frombuffer(parcel, np.float32)) if key.startswith(VECTOR) else pickle.loads(parcel)
            parts[key] = self._alive[key] = part
        unpickler = pickle.Unpickler(io.BytesIO(self._incoming[shelved.key]))
        unpickler.persistent_load = parts.__getitem__  # type: ignore[method-assign]
        return unpickler.load()

    def hand_over(self, keep: set[str]) -> dict[str, Parcel]:
        """The parcels that the page does not have yet. It will drop all but those in `keep`."""
        for key in set(self._alive) - keep:
            del self._alive[key]
        outgoing, self._outgoing = self._outgoing, {}
        return outgoing

    @contextmanager
    def supplied(self, sizes: list[tuple[str, int]], payload: bytes) -> Iterator[None]:
        rest = memoryview(payload)
        for key, size in sizes:
            self._incoming[key], rest = rest[:size], rest[size:]
        try:
            yield
        finally:
            self._incoming = {}

    def _send(self, parcel: Parcel, kind: str = "") -> str:
        key = kind + os.urandom(8).hex()
        self._outgoing[key] = parcel
        return key


SHELF = Shelf()
