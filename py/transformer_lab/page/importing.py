"""The files that were picked or dropped together. The page sends their bytes end to end."""

from collections.abc import Callable
from typing import TypedDict, TypeVar

from ..data.text import decode
from ..errors import Refusal

Read = TypeVar("Read")


class Picked(TypedDict):
    name: str
    size: int


def read_each(read: Callable[[str], Read], data: bytes, encoding: str, files: list[Picked] | None) -> list[Read]:
    """Among several, a refusal names its file, and `encoding` is for those that are not UTF-8."""
    if not files or len(files) == 1:
        return [read(decode(data, encoding))]
    results, start = [], 0
    for file in files:
        own, start = data[start : start + file["size"]], start + file["size"]
        try:
            results.append(read(_decoded(own, encoding)))
        except Refusal as refusal:
            raise Refusal("in_file", file=file["name"], reason=refusal.words, details=refusal.code) from None
    return results


def _decoded(data: bytes, encoding: str) -> str:
    try:
        return decode(data)
    except Refusal:
        return decode(data, encoding)
