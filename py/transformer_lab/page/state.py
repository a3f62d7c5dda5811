"""What the worker remembers between requests."""

import os
from typing import Any

from ..data.corpus import Corpus
from ..lab.classroom import Classroom
from ..lab.lab import Lab


class Page:
    def __init__(self) -> None:
        self.lab = Lab()
        self.lab.bench = self.classroom = Classroom(self.lab.bench.experiment)
        self.drafted: Corpus | None = None  # the corpus box, if it holds a usable text that is not yet applied
        self._stamps: dict[str, tuple[tuple[Any, ...], str]] = {}

    def stamp(self, name: str, *parts: object) -> str:
        """A token that changes whenever one of the parts is replaced. The page redraws by these."""
        before, token = self._stamps.get(name, ((), ""))
        if len(before) != len(parts) or any(old is not new for old, new in zip(before, parts, strict=True)):
            token = os.urandom(6).hex()
            self._stamps[name] = parts, token
        return token
