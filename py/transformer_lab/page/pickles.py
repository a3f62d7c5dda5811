"""Leaves pickles of Python objects with the page, which outlives the worker.

The page holds them by key. They come from here and never from a file or from browser storage, which is why pickle
is safe. A large piece (a vector, a text, a source of data) is sent on its own, and only once.
"""

import io
import os
import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeGuard
from weakref import WeakValueDictionary

import numpy as np

from ..data.source import Source
from ..model.config import Array
from ..training.state import frozen

LARGE_VECTOR, LONG_TEXT = 1024, 100_000
VECTOR = "vector-"  # begins the key of an array's own memory, which leaves without being copied
Bytes = bytes | memoryview


def _is_large_vector(piece: object) -> TypeGuard[Array]:
    return isinstance(piece, np.ndarray) and piece.ndim == 1 and piece.dtype == "f4" and piece.size >= LARGE_VECTOR


def _is_large(piece: object) -> bool:
    return isinstance(piece, Source) or _is_large_vector(piece) or (isinstance(piece, str) and len(piece) >= LONG_TEXT)


class NotSuppliedError(Exception):
    """The page must repeat its request with these pickles."""

    def __init__(self, keys: list[str]) -> None:
        self.keys = keys


@dataclass(frozen=True)
class Claim:
    """Stands for an object that the page keeps. Calling it gives the object back."""

    key: str
    pieces: tuple[str, ...]

    @classmethod
    def of(cls, keys: list[str]) -> "Claim":
        return cls(keys[0], tuple(keys[1:]))

    @property
    def keys(self) -> list[str]:
        """As the page knows it."""
        return [self.key, *self.pieces]

    def __call__(self) -> Any:
        return PAGE_STORE.take(self)


class PageStore:
    def __init__(self) -> None:
        # The pieces that Python still holds too. A text allows no weak reference, so `hand_over` lets go of those.
        self._alive: WeakValueDictionary[str, Any] = WeakValueDictionary()
        self._texts: dict[str, str] = {}
        self.at_hand: Source | None = None  # of the newest undo or redo entry: a long text is slow to tokenise again
        self._outgoing: dict[str, Bytes] = {}
        self._incoming: dict[str, memoryview] = {}

    def put(self, value: object) -> Claim:
        known = {id(piece): key for key, piece in (*self._alive.items(), *self._texts.items())}
        pieces: dict[str, None] = {}

        def key_of(piece: object) -> str | None:
            if not _is_large(piece):
                return None
            if id(piece) not in known:
                data, kind = (piece.data.cast("B"), VECTOR) if _is_large_vector(piece) else (pickle.dumps(piece), "")
                key = known[id(piece)] = self._send(data, kind)
                self._hold(key, piece)
            pieces[known[id(piece)]] = None
            return known[id(piece)]

        stream = io.BytesIO()
        pickler = pickle.Pickler(stream, protocol=5)
        pickler.persistent_id = key_of  # type: ignore[method-assign]
        pickler.dump(value)
        return Claim(self._send(stream.getvalue()), tuple(pieces))

    def take(self, claim: Claim) -> Any:
        pieces = {key: self._alive.get(key, self._texts.get(key)) for key in claim.pieces}
        needed = [claim.key, *(key for key, piece in pieces.items() if piece is None)]
        if not self._incoming.keys() >= set(needed):
            raise NotSuppliedError(needed)
        for key in needed[1:]:
            data = self._incoming[key]
            pieces[key] = frozen(np.frombuffer(data, np.float32)) if key.startswith(VECTOR) else pickle.loads(data)
            self._hold(key, pieces[key])
        unpickler = pickle.Unpickler(io.BytesIO(self._incoming[claim.key]))
        unpickler.persistent_load = pieces.__getitem__  # type: ignore[method-assign]
        return unpickler.load()

    def hand_over(self, root: Claim, others: Iterable[Claim]) -> tuple[list[str], dict[str, Bytes]]:
        """The keys that these claims need, and the pickles that the page does not have yet. It drops all others."""
        keep = {key for claim in (root, *others) for key in claim.keys}
        for key in set(self._alive) - keep:
            del self._alive[key]
        self._texts = {key: text for key, text in self._texts.items() if key in root.pieces}
        outgoing, self._outgoing = self._outgoing, {}
        return list(keep), outgoing

    @contextmanager
    def supplied(self, sizes: list[tuple[str, int]], payload: bytes) -> Iterator[None]:
        rest = memoryview(payload)
        for key, size in sizes:
            self._incoming[key], rest = rest[:size], rest[size:]
        try:
            yield
        finally:
            self._incoming = {}

    def _hold(self, key: str, piece: Any) -> None:
        (self._texts if isinstance(piece, str) else self._alive)[key] = piece

    def _send(self, data: Bytes, kind: str = "") -> str:
        key = kind + os.urandom(8).hex()
        self._outgoing[key] = data
        return key


PAGE_STORE = PageStore()
