"""Tokens that tell the page when to fetch a view again."""

import os

_latest: dict[str, tuple[tuple[object, ...], str]] = {}


def stamp(name: str, *parts: object) -> str:
    """A token that changes whenever one of the parts is replaced."""
    before, token = _latest.get(name, ((), ""))
    if len(before) != len(parts) or any(old is not new for old, new in zip(before, parts, strict=True)):
        token = os.urandom(6).hex()
        _latest[name] = parts, token
    return token
