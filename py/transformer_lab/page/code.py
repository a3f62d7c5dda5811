"""The Code tab: our source as it runs, and a console on the live experiment."""

import ast
import io
import linecache
import traceback
from contextlib import redirect_stderr, redirect_stdout
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from ..commands import change, view
from ..errors import Refusal
from ..experiment.experiment import Edit
from ..lab.lab import Lab
from ..rules import Text
from ..words import Words
from .chapters import chapters

MAX_CODE, MAX_OUTPUT = 100_000, 20_000
FILENAME = "<console>"
_variables: dict[str, Any] = {"__name__": "__console__"}
PATCHES_UNDONE = Words(
    "[The lab's own code was replaced for this run only, and is now back as it was.]\n",
    "[对实验室自身代码的替换只在本次运行中有效，现已还原。]\n",
)


class Ran(NamedTuple):
    output: str
    error: str


class _Output(io.StringIO):
    """Stops growing, so that an endless `print` loop does not use up the memory."""

    def write(self, text: str) -> int:
        room = MAX_OUTPUT - self.tell()
        if room > 0:
            super().write(text if len(text) < room else text[:room] + "…")
        return len(text)


@view
def sources(lab: Lab) -> dict[str, str]:
    return {path: files("transformer_lab").joinpath(path).read_text(encoding="utf-8") for path in chapters(lab.config)}


@view
def edits(lab: Lab) -> tuple[Edit, ...]:
    return lab.state.experiment.edits


@change
def run(lab: Lab, code: str, language: str) -> Ran:
    Text(MAX_CODE)(code, Words("The code", "代码"))
    _variables.update(lab=lab, np=np)
    lab.language = language
    lab.scrub(None)  # `lab.weights` are the present ones, so the answers must be too
    output, error = _Output(), ""
    try:
        with redirect_stdout(output), redirect_stderr(output), lab.state.console_run(code) as patches:
            _execute(code)
        if patches.undone:
            output.write(PATCHES_UNDONE.say(language))
    except Refusal as refusal:
        error = refusal.message(language)
    except BaseException as crash:
        frames = crash.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != FILENAME:
            frames = frames.tb_next
        error = "".join(traceback.format_exception(type(crash), crash, frames))[-MAX_OUTPUT:]
    return Ran(_printable(output.getvalue()), _printable(error))


def _execute(code: str) -> None:
    """As in a notebook, the value of a final expression is shown."""
    linecache.cache[FILENAME] = (len(code), None, code.splitlines(keepends=True), FILENAME)
    *statements, last = ast.parse(code, FILENAME).body or [ast.Pass(lineno=1, col_offset=0)]
    if not isinstance(last, ast.Expr):
        statements.append(last)
    exec(compile(ast.Module(statements, []), FILENAME, "exec"), _variables)
    if isinstance(last, ast.Expr):
        value = eval(compile(ast.Expression(last.value), FILENAME, "eval"), _variables)
        if value is not None:
            print(repr(value))


def _printable(text: str) -> str:
    return text.encode(errors="replace").decode()
