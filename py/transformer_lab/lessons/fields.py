"""Rules that lessons and exercises share."""

import re
from typing import Any

from ..errors import Refusal
from ..limits import MAX_EXERCISE_CODE
from ..rules import ListOf, Name, Record, Rule, Text, quoted
from ..trust import as_shown
from ..words import Words


def identifier(value: Any, name: Name) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", value):
        raise Refusal("lesson_name", field=name, value=quoted(value))
    return value


def both(rule: Rule) -> Rule:
    """One value for both languages, or {"en": …, "zh": …}."""

    def check(value: Any, name: Name) -> Any:
        if isinstance(value, dict):
            return Record({"en": rule, "zh": rule}, Words)(value, name)
        return Words(rule(value, name), value)

    return check


def words(longest: int) -> Rule:
    def check(value: Any, name: Name) -> Any:
        if not Text(longest)(value, name).strip():
            raise Refusal("missing_field", field=name)
        return value

    return both(check)


def lines(value: Any, name: Name) -> str:
    """JSON has no text of several lines, so code may be a list of them."""
    text = Text(MAX_EXERCISE_CODE)
    whole = "\n".join(ListOf(text, MAX_EXERCISE_CODE)(value, name)) if isinstance(value, list) else value
    return as_shown(text(whole, name))


LINE, PASSAGE = words(200), words(1000)
