"""Standard output and standard error. Both carry UTF-8 in any locale, and neither reads text as markup."""

import json
import os
import sys
import time
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

from ..jobs import OnProgress

STDOUT, STDERR = 1, 2
SECONDS_BETWEEN_REDRAWS, SECONDS_BETWEEN_LOG_LINES = 0.2, 5


def as_typed(argument: str) -> str:
    """In an ASCII locale, Python hands over an argument's other characters as escaped bytes."""
    return argument.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")


def readable(name: object) -> str:
    """A file name or an argument, with any bytes that are not UTF-8 spelled out."""
    return str(name).encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def result(data: bytes) -> None:
    """Exactly these bytes. Only a terminal gets a line end added, to start its prompt on a new line."""
    _write(STDOUT, data + b"\n" if os.isatty(STDOUT) and not data.endswith(b"\n") else data)


def result_as_json(fields: Mapping[str, object]) -> None:
    result(json.dumps(fields).encode() + b"\n")


def tell(message: str) -> None:
    """One line on standard error. Text quoted in it can neither break the line nor steer the terminal."""
    line = "".join(ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") else c for c in message)
    with suppress(OSError):  # work goes on when nobody is listening
        _write(STDERR, f"{line}\n".encode())


def _write(descriptor: int, data: bytes) -> None:
    stream = sys.stdout if descriptor == STDOUT else sys.stderr
    if stream is None:  # the shell closed it
        raise BrokenPipeError
    stream.buffer.write(data)
    stream.buffer.flush()


@contextmanager
def progress(note: Callable[[], str] = str) -> Iterator[OnProgress]:
    """A bar on a terminal, and an occasional line in a log. Quick work shows neither."""
    if not os.isatty(STDERR):
        yield every(SECONDS_BETWEEN_LOG_LINES, lambda done, total: tell(f"{done}/{total} {note()}".rstrip()))
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), TextColumn("{task.description}", markup=False)
    bar = Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False)
    task = bar.add_task("")

    def redraw(done: int, total: int) -> None:
        with suppress(OSError):  # the terminal has gone
            bar.update(task, completed=done, total=total, description=note(), refresh=True)
            bar.start()

    try:
        yield every(SECONDS_BETWEEN_REDRAWS, redraw)
    finally:
        with suppress(OSError):
            bar.live.stop()


def every(seconds: float, show: OnProgress) -> OnProgress:
    """Passes progress on no more often than this."""
    shown_at = time.monotonic()

    def update(done: int, total: int) -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at >= seconds:
            shown_at = time.monotonic()
            show(done, total)

    return update
