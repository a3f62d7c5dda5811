"""The one gate between a file and its code: until the user agrees to run it, code is only text."""

from collections.abc import Iterable
from typing import NamedTuple

from .errors import Refusal
from .rules import flag


class Code(NamedTuple):
    title: str
    text: str


def require_trust(codes: Iterable[Code], trust_code: bool) -> None:
    """Call this before anything runs or changes. The refusal carries the code, so that the page can show it and ask."""
    held = list(dict.fromkeys(codes))
    if not flag(trust_code, "trust_code") and held:
        raise Refusal("untrusted_code", names=", ".join(dict.fromkeys(code.title for code in held))[:200], details=held)


def as_shown(code: str) -> str:
    """Python ends a line at a lone carriage return, and a page does not: a comment would seem to cover what follows."""
    return code.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
