"""How much of one stage's held-out text another stage trains on. A sample keeps it quick for texts of any length."""

from collections.abc import Sequence

REACH = 24  # characters on each side of a place


def share_within(text: str, training_texts: Sequence[str], places: int) -> float:
    """Of evenly spaced places in a text, those whose surroundings are in a training text word for word."""
    passages = [_around(text, (2 * place + 1) * len(text) // (2 * places)) for place in range(places)]
    telling = [passage for passage in passages if passage.strip() and "\0" not in passage]
    return sum(any(passage in other for other in training_texts) for passage in telling) / max(len(telling), 1)


def _around(text: str, place: int) -> str:
    """It ends with its line, so that lines are found though they were picked out or put in another order."""
    first, last = max(place - REACH, 0), place + REACH
    line_end = text.find("\n", place, last)
    return text[max(text.rfind("\n", first, place), first) : last if line_end < 0 else line_end + 1]
