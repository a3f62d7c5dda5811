"""Leaves copies of Python objects with the page, which outlives the worker.

The page holds opaque parcels by key. They come from here and never from a file or from browser
storage, which is why pickle is safe. A large array is a parcel of its own, sent only once.
"""

import io
import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from ..data.corpus import Corpus

LARGE_ARRAY = 1024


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
        self._outgoing: dict[str, bytes] = {}
        self._incoming: dict[str, memoryview] = {}

    def put(self, value: object) -> Shelved:
        known = {id(part): key for key, part in self._alive.items()}
        parts: dict[str, None] = {}

        def key_of(part: object) -> str | None:
            if not (isinstance(part, Corpus) or (isinstance(part, np.ndarray) and part.size >= LARGE_ARRAY)):
                return None
            if id(part) not in known:
                known[id(part)] = self._send(pickle.dumps(part, protocol=5))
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
            parts[key] = self._alive[key] = pickle.loads(self._incoming[key])
        unpickler = pickle.Unpickler(io.BytesIO(self._incoming[shelved.key]))
        unpickler.persistent_load = parts.__getitem__  # type: ignore[method-assign]
        return unpickler.load()

    def hand_over(self, keep: set[str]) -> dict[str, bytes]:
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

    def _send(self, parcel: bytes) -> str:
        key = os.urandom(8).hex()
        self._outgoing[key] = parcel
        return key


SHELF = Shelf()
