"""Rules for values that come from outside: a control, a script or a file.

A rule is called with a value and the name to blame. It returns the value or raises a refusal.
"""

import json
import math
import numbers
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .errors import Refusal
from .words import Words

Name = str | Words
Rule = Callable[[Any, Name], Any]
SURROGATE = re.compile("[\ud800-\udfff]")


def quoted(value: object) -> str:
    """A value short enough to quote in a message."""
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, dict | list | tuple):
        return "{…}" if isinstance(value, dict) else "[…]"
    if isinstance(value, int) and abs(value) > 10**40:  # Python will not spell thousands of digits
        return f"{'-' * (value < 0)}10^{math.log10(abs(value)):.0f}"
    if not isinstance(value, str | int | float | None):
        return f"<{type(value).__name__}>"
    return SURROGATE.sub("?", json.dumps(value[:40] if isinstance(value, str) else value, ensure_ascii=False)[:42])


@dataclass(frozen=True)
class Number:
    low: float
    high: float
    whole: bool = False

    def __call__(self, value: Any, name: Name) -> Any:
        is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
        if not (is_number and self.low <= value <= self.high) or (self.whole and value != int(value)):
            code = "whole_number" if self.whole else "number"
            raise Refusal(code, field=name, low=self.low, high=self.high, value=quoted(value))
        return int(value) if self.whole else float(value)


def whole(low: int, high: int) -> Number:
    return Number(low, high, whole=True)


def flag(value: Any, name: Name) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise Refusal("flag", field=name, value=quoted(value))
    return bool(value)


@dataclass(frozen=True)
class Choice:
    choices: tuple[str, ...]

    def __call__(self, value: Any, name: Name) -> str:
        if not isinstance(value, str) or value not in self.choices:
            raise Refusal("choice", field=name, choices=", ".join(self.choices), value=quoted(value))
        return value


@dataclass(frozen=True)
class Text:
    longest: int

    def __call__(self, value: Any, name: Name) -> str:
        if not isinstance(value, str):
            raise Refusal("text", field=name, value=quoted(value))
        if len(value) > self.longest:
            raise Refusal("too_long", field=name, limit=self.longest)
        if not value.isascii() and (half := SURROGATE.search(value)):
            raise Refusal("broken_character", field=name, position=half.start() + 1)
        return value


@dataclass(frozen=True)
class Maybe:
    rule: Rule

    def __call__(self, value: Any, name: Name) -> Any:
        return None if value is None else self.rule(value, name)


@dataclass(frozen=True)
class ListOf:
    rule: Rule
    most: int
    fewest: int = 0

    def __call__(self, value: Any, name: Name) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple) or not self.fewest <= len(value) <= self.most:
            raise Refusal("list", field=name, low=self.fewest, high=self.most, value=quoted(value))
        return tuple(self.rule(item, f"{name}[{index}]") for index, item in enumerate(value))


@dataclass(frozen=True)
class Record:
    """Exactly these fields, handed to `build`. Only those with a default may be left out."""

    fields: Mapping[str, Rule]
    build: Callable[..., Any] = dict
    defaults: Mapping[str, Any] = field(default_factory=dict)

    def __call__(self, value: Any, name: Name) -> Any:
        if not isinstance(value, dict):
            raise Refusal("record", field=name or "JSON", value=quoted(value))
        prefix = f"{name}." if name else ""
        for key in value:
            if key not in self.fields:
                raise Refusal(
                    "unknown_field", field=prefix + quoted(key).strip('"'), known=", ".join(self.fields)[:200]
                )
        for key in self.fields:
            if key not in value and key not in self.defaults:
                raise Refusal("missing_field", field=prefix + key)
        checked = {key: rule(value[key], prefix + key) for key, rule in self.fields.items() if key in value}
        return self.build(**{**self.defaults, **checked})


def anything(value: Any, _name: Name) -> Any:
    """For a field that is checked later, once the fields it depends on are known."""
    return value
