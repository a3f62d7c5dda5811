"""The table of everything that the page may ask of Python. A function enters it by one of three decorators.

Its first parameter is the `Lab`. The page's types are generated from its annotations (tools/command_types.py).
"""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
Kind = Literal["view", "control", "change"]


class Command(NamedTuple):
    kind: Kind
    function: Callable[..., Any]


COMMANDS: dict[str, Command] = {}


def _declared(kind: Kind, function: Function) -> Function:
    """`Lab.train_job` is "lab.train", and `whole` in page/screen.py is "screen.whole"."""
    subject = function.__module__.split(".")[2]
    COMMANDS[f"{subject}.{function.__name__.removesuffix('_job')}"] = Command(kind, function)
    return function


def view(function: Function) -> Function:
    """Gives data and changes nothing. It is answered at once, even in the middle of a run."""
    return _declared("view", function)


def control(function: Function) -> Function:
    """Moves a control or keeps what was typed. It is answered at once, and is no undo entry."""
    return _declared("control", function)


def change(function: Function) -> Function:
    """May alter the experiment, so it waits its turn."""
    return _declared("change", function)
