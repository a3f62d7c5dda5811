"""The lines of NumPy behind a figure, taken from the functions that really run."""

import ast
import inspect
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from textwrap import dedent
from typing import Any

PACKAGE = Path(__file__).parent.parent


@lru_cache(64)
def excerpt(function: Callable[..., Any], using: tuple[str, ...] = ()) -> str:
    """A whole function, or only its statements that set or call one of `using`. Each piece says where it stands."""
    try:
        lines, first = inspect.getsourcelines(function)
    except (OSError, TypeError):  # made by code that kept no text
        return f"# {function!r}"
    file = Path(inspect.getfile(function))
    path = file.relative_to(PACKAGE).as_posix() if file.is_relative_to(PACKAGE) else str(file)
    pieces: list[list[int]] = []
    for start, end in _statements(dedent("".join(lines)), using) if using else ():
        if pieces and pieces[-1][1] == start:
            pieces[-1][1] = end
        else:
            pieces.append([start, end])
    cuts = (f"# {path}:{first + a}\n{dedent(''.join(lines[a:b])).rstrip()}" for a, b in pieces or [[0, len(lines)]])
    return "\n\n".join(cuts)


def _statements(source: str, using: tuple[str, ...]) -> Iterator[tuple[int, int]]:
    found = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Assign | ast.Return):
            names = {each.attr for each in ast.walk(node) if isinstance(each, ast.Attribute)}
            target = node.targets[0] if isinstance(node, ast.Assign) else ast.Name("return")
            if isinstance(target, ast.Name):
                names.add(target.id)
            if names.intersection(using):
                found.append((node.lineno - 1, node.end_lineno or node.lineno))
    yield from sorted(found)
