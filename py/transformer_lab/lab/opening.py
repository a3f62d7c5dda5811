"""Opening a file: the experiment is replaced, and the worksheet stays with its person."""

from typing import Any

from ..errors import Refusal
from ..experiment.kept import merged as merged_runs
from ..experiment.saved import Saved
from ..experiment.worksheet import Worksheet
from ..rules import Choice, quoted
from ..words import Words
from .adding_parts import with_my_parts
from .state import LabState

# What to do when the file may be another person's: refuse, so that the page can ask; or what the user then chose.
WORKSHEET_CHOICES = Choice(("ask", "merge", "keep", "replace"))
UNSIGNED = Words("someone who gave no name", "一位未署名者")


def open_file(
    state: LabState, opened: Saved, choice: str | None = None, *, on_file: bool = True, **fields: Any
) -> None:
    """With no choice, as from a script, another person's worksheet replaces the present one until Undo.

    What comes from a file or an example is safe there, so only earlier work can be unsaved.
    """
    work, theirs = state.work, opened.worksheet
    choice = _decided(work.worksheet, theirs, choice)
    merged = work.worksheet.merged(theirs) if choice == "merge" else work.worksheet
    unsaved = not on_file or (work.unsaved if choice == "replace" else work.own.unsaved)
    mine = with_my_parts(state, opened)
    fields |= {"parts": mine.parts, "runs": merged_runs(work.runs, opened.runs)}
    state.begin("open", mine, own=True, worksheet=theirs if choice == "replace" else None, unsaved=unsaved, **fields)
    if choice != "replace" and merged != work.worksheet:
        state.amend_work(worksheet=merged)
    if on_file and state.worksheet == theirs:
        state.amend_work(worksheet_on_file=theirs)


def _decided(mine: Worksheet, theirs: Worksheet, choice: str | None) -> str:
    same_person = mine.same_person(theirs)
    if same_person:
        return "merge"
    if choice is None:
        return "merge" if same_person is None else "replace"
    if WORKSHEET_CHOICES(choice, "worksheet") == "ask":
        names = [quoted(each.name) if each.name.strip() else UNSIGNED for each in (mine, theirs)]
        raise Refusal("other_persons_file", mine=names[0], theirs=names[1])
    return choice
