"""What users' code prints or shows. Each piece goes to the page at once, while the code is still running."""

import io
import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout

import numpy as np
from numpy.typing import ArrayLike

from ..errors import Refusal

MAX_OUTPUT, MOST_FIGURES, LONGEST_AXIS, MOST_CELLS = 20_000, 12, 8192, 262_144


def printable(text: str) -> str:
    return text.encode(errors="replace").decode()


def announce(piece: Mapping[str, object], values: bytes = b"") -> None:
    """web/panels/code/Output.jsx draws it."""
    if sys.platform == "emscripten":
        import _page
        from pyodide.ffi import to_js

        _page.announce(json.dumps(piece), to_js(values))


class Output(io.StringIO):
    """Stops growing, so that an endless `print` loop does not use up the memory."""

    def __init__(self, place: str, limit: int) -> None:
        super().__init__()
        self._place, self._limit, self._figures = place, limit, 0

    def write(self, text: str) -> int:
        if kept := self._keep(text):
            announce({"place": self._place, "text": kept})
        return len(text)

    def show(self, array: ArrayLike, title: object = "") -> None:
        """Draw a vector or a matrix. Axes of length 1 are dropped until it is one."""
        values = np.asarray(array)
        values = np.atleast_1d(values.squeeze() if values.ndim > 2 else values)
        if values.dtype.kind not in "fiub" or values.ndim > 2 or not values.size:
            raise Refusal("cannot_show", kind=str(values.dtype), shape=str(values.shape))
        if max(values.shape) > LONGEST_AXIS or values.size > MOST_CELLS:
            raise Refusal("too_large_to_show", shape=str(values.shape), axis=LONGEST_AXIS, limit=MOST_CELLS)
        self._keep(f"{values!r}\n")  # for a script, which sees no figures
        self._figures += 1
        if self._figures <= MOST_FIGURES:
            piece = {"place": self._place, "title": printable(str(title)[:100]), "shape": values.shape}
            announce(piece, values.astype("<f8").tobytes())
        elif self._figures == MOST_FIGURES + 1:
            announce({"place": self._place, "left_off": MOST_FIGURES})

    def _keep(self, text: str) -> str:
        room = self._limit - self.tell()
        kept = "" if room <= 0 else printable(text if len(text) < room else text[:room] + "…")
        super().write(kept)
        return kept


@contextmanager
def captured(place: str, limit: int = MAX_OUTPUT) -> Iterator[Output]:
    """`place` names the box in the page that shows it."""
    output = Output(place, limit)
    announce({"place": place, "begins": True})
    with redirect_stdout(output), redirect_stderr(output):
        yield output
