"""Reading users' files within their limits."""

import os
from pathlib import Path

from ..data.text import decode
from ..errors import Refusal
from ..lab.lab import Lab
from ..limits import MAX_EXPERIMENT_BYTES, MAX_TEXT_BYTES, MIB
from .failures import about


def read_bytes(path: str | Path, limit: int) -> bytes:
    with Path(path).open("rb") as file:
        size = os.fstat(file.fileno()).st_size  # 0 for a pipe, which is read one byte past the limit to find out
        if size > limit or len(data := file.read(-1 if size else limit + 1)) > limit:
            raise Refusal("file_too_large", limit=limit // MIB)
    return data


def read_text(path: str, encoding: str) -> str:
    with about(path):
        return decode(read_bytes(path, MAX_TEXT_BYTES), encoding)


def read_corpus(paths: list[str], encoding: str) -> list[str]:
    return [read_text(path, encoding) for path in paths]


def read_lab(path: str, language: str) -> Lab:
    lab = Lab(language=language)
    with about(path):
        lab.load(read_bytes(path, MAX_EXPERIMENT_BYTES))
    return lab
