"""Reads JSON that may be hostile, in time and memory no worse than its size."""

import json
import re
from typing import Any

from ..errors import Refusal
from ..limits import MIB
from ..rules import quoted

MAX_DEPTH, MAX_STRINGS, MAX_OUTSIDE_STRINGS, MAX_CONTAINERS = 16, 1_000_000, 8 * MIB, 600_000
_BRACKET = re.compile(r"[\[\]{}]")


def parse(document: str | bytes, most_bytes: int) -> Any:
    if not isinstance(document, str | bytes | bytearray):
        raise Refusal("text", field="JSON", value=quoted(document))
    if len(document) > most_bytes:
        raise Refusal("file_too_large", limit=most_bytes // MIB)
    try:
        text = (document if isinstance(document, str) else document.decode()).removeprefix("\ufeff")
        _check_outline(text)
        return json.loads(text, object_pairs_hook=_without_repeats, parse_int=_integer)
    except UnicodeDecodeError as error:
        if error.reason != "unexpected end of data":
            raise Refusal("json_not_utf8") from None
        return parse(document[: error.start], most_bytes)  # cut off inside a character
    except json.JSONDecodeError as error:
        raise Refusal("not_json", line=error.lineno, column=error.colno) from None


def _check_outline(text: str) -> None:
    """A few megabytes of `[[[…` or `{},{},…` would exhaust the stack or the memory while being parsed."""
    decoder = json.JSONDecoder()
    at = depth = outside = containers = 0
    latest = ""
    for _ in range(MAX_STRINGS):
        quote = text.find('"', at)
        end = len(text) if quote < 0 else quote
        outside += end - at
        if outside > MAX_OUTSIDE_STRINGS:
            break
        for bracket in _BRACKET.finditer(text, at, end):
            depth += 1 if bracket[0] in "[{" else -1
            containers += 1
            if depth > MAX_DEPTH or containers > MAX_CONTAINERS:
                raise Refusal("json_too_complex", field=quoted(latest))
        if quote < 0 or depth <= 0:  # the parser reads no further than this either
            return
        latest, at = decoder.raw_decode(text, quote)
    raise Refusal("json_too_complex", field=quoted(latest))


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise Refusal("repeated_field", field=quoted(name))
        fields[name] = value
    return fields


def _integer(digits: str) -> int | float:
    return int(digits) if len(digits) < 30 else float(digits)  # int() refuses thousands of digits
