"""Runs a user's source so that more of it can be recorded.

NumPy never tells a stand-in about `table[positions]` or `np.asarray(x)`. So these are routed through functions
that do exactly the same for ordinary arrays, and record for stand-ins. Line numbers stay as they are.
"""

import ast
from collections.abc import Callable
from typing import Any

import numpy as np

from .operations.indexing import subscript
from .tracer import Tracer, call

UNANNOUNCED = ("array", "asarray", "asanyarray", "ascontiguousarray", "take")


class Indexed:
    def __init__(self, table: Any) -> None:
        self.table = table

    def __getitem__(self, key: Any) -> Any:
        return subscript(self.table, key)


def indexed(value: Any) -> Any:
    return Indexed(value) if isinstance(value, np.ndarray) else value


def announced(function: Callable[..., Any]) -> Callable[..., Any]:
    name = getattr(function, "__name__", "")
    if name not in UNANNOUNCED or function is not getattr(np, name):
        return function

    def dispatch(*arguments: Any, **options: Any) -> Any:
        recording = any(isinstance(argument, Tracer) for argument in arguments)
        return call(name, *arguments, **options) if recording else function(*arguments, **options)

    return dispatch


def through(helper: str, node: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(helper, ast.Load()), [node], []), node)


def execute(source: str, filename: str, namespace: dict[str, Any]) -> None:
    """As `exec(compile(source, filename, "exec"), namespace)`."""
    tree = ast.parse(source, filename)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
            node.value = through("__indexed__", node.value)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in UNANNOUNCED:
            node.func = through("__announced__", node.func)
    namespace.update(__indexed__=indexed, __announced__=announced)
    exec(compile(ast.fix_missing_locations(tree), filename, "exec", dont_inherit=True), namespace)
