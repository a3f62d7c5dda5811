"""The class table, from a folder that is dropped on the page. It reads files, and touches no one's state."""

from typing import NamedTuple

from ..commands import view
from ..errors import Refusal
from ..experiment.reading import checked_file
from ..exports.class_table import Row, class_cells, class_csv, problem_row, summary, work_row
from ..lab.lab import Lab
from ..limits import MAX_EXPERIMENT_BYTES, MIB
from ..words import Words


class ClassTable(NamedTuple):
    summary: Words
    columns: list[str]
    rows: list[list[str]]
    csv: bytes


@view
def ordered(_lab: Lab, paths: list[str]) -> list[str]:
    """The files that `collect` takes from such a folder, in its order."""
    shown = [path for path in paths if not any(name.startswith(".") for name in path.split("/")[1:])]
    if not shown:
        raise Refusal("nothing_to_collect")
    return sorted(shown, key=lambda path: path.split("/"))


@view
def row(_lab: Lab, path: str, size: int, language: str, data: bytes | None = None) -> Row:
    """The page sends no data for a file that is too large, or that it could not read."""
    try:
        if size > MAX_EXPERIMENT_BYTES:
            raise Refusal("file_too_large", limit=MAX_EXPERIMENT_BYTES // MIB)
        if data is None:
            raise Refusal("unreadable_file")
        return work_row(path, checked_file(data))
    except Refusal as refusal:
        return problem_row(path, refusal.message(language))


@view
def table(_lab: Lab, rows: list[Row]) -> ClassTable:
    return ClassTable(summary(rows), *class_cells(rows), class_csv(rows))
