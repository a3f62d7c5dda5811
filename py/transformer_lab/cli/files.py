"""Reading users' files within their limits, and saying which file a refusal is about."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..data.text import decode
from ..errors import Refusal
from ..lab.lab import Lab
from ..limits import MAX_EXPERIMENT_BYTES, MAX_TEXT_BYTES, MIB
from .terminal import readable

_WORDED = {
    errno.ENOENT: "no_such_file",
    errno.EACCES: "no_permission",
    errno.EISDIR: "not_a_file",
    errno.ENOSPC: "disk_full",
}


def os_refusal(error: OSError) -> Refusal:
    if isinstance(error, BrokenPipeError):
        return Refusal("broken_pipe")
    return Refusal(_WORDED.get(error.errno or 0, "system_error"), reason=error.strerror or error)


@contextmanager
def about(path: str | Path) -> Iterator[None]:
    """Put a file's name before whatever goes wrong."""
    try:
        yield
    except (Refusal, OSError) as error:
        raise Refusal("in_file", file=readable(path), reason=as_refusal(error).words) from None


def as_refusal(error: Refusal | OSError) -> Refusal:
    return error if isinstance(error, Refusal) else os_refusal(error)


def read_bytes(path: str | Path, limit: int) -> bytes:
    with Path(path).open("rb") as file:
        size = os.fstat(file.fileno()).st_size  # 0 for a pipe, which is read one byte past the limit to find out
        if size > limit or len(data := file.read(-1 if size else limit + 1)) > limit:
            raise Refusal("file_too_large", limit=limit // MIB)
    return data


def read_text(path: str, encoding: str) -> str:
    with about(path):
        return decode(read_bytes(path, MAX_TEXT_BYTES), encoding)


def read_lab(path: str, language: str) -> Lab:
    lab = Lab(language=language)
    with about(path):
        lab.load(read_bytes(path, MAX_EXPERIMENT_BYTES))
    return lab
