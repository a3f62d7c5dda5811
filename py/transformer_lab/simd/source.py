"""Runs a user's source so that more of it can be recorded.

NumPy never tells a stand-in about `table[positions]`, `np.asarray(x)` or a sum that starts from `np.zeros`. So these
are routed through functions that do exactly the same for ordinary arrays, and record for stand-ins.
Line numbers stay as they are.
"""

import ast
import sys
from collections.abc import Callable, Iterator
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


def summed_into(zeros: Any) -> Any:
    """A stand-in for it, if the calling function has others."""
    like = next((each for each in sys._getframe(1).f_locals.values() if isinstance(each, Tracer)), None)
    if like is None or type(zeros) is not np.ndarray:
        return zeros
    return np.zeros_like(like, dtype=zeros.dtype, shape=zeros.shape)


def starts_of_sums(function: ast.FunctionDef) -> Iterator[ast.Assign]:
    """Each `y = np.zeros(…)` that goes on with `y += …`."""
    nodes = list(ast.walk(function))
    summed = {ast.unparse(node.target) for node in nodes if isinstance(node, ast.AugAssign)}
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Attribute(ast.Name("np"), "zeros"))) if name in summed:
                yield node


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
        elif isinstance(node, ast.FunctionDef):
            for start in starts_of_sums(node):
                start.value = through("__summed_into__", start.value)
    namespace.update(__indexed__=indexed, __announced__=announced, __summed_into__=summed_into)
    exec(compile(ast.fix_missing_locations(tree), filename, "exec", dont_inherit=True), namespace)
