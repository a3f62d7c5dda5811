"""Opening a file: the experiment is replaced, and the worksheet stays with its person."""

from typing import Any

from ..errors import Refusal
from ..experiment.kept import merged as merged_runs
from ..experiment.saved import Saved
from ..experiment.worksheet import Typed, Worksheet
from ..rules import Choice, quoted
from ..words import Words
from .adding_parts import with_my_parts
from .state import LabState

# What to do when the two worksheets are at odds: refuse, so that the page can ask; or what the user then chose.
# "mine" says that both are one person's, and may lead to the next question.
# Where both have an entry, "merge" lets the present one stand, and "prefer" the file's.
WORKSHEET_CHOICES = Choice(("ask", "mine", "merge", "prefer", "keep", "replace"))
UNSIGNED = Words("someone who gave no name", "一位未署名者")


def open_file(
    state: LabState, opened: Saved, choice: str | None = None, *, on_file: bool = True, **fields: Any
) -> None:
    """With no choice, as from a script, another person's worksheet replaces the present one until Undo.

    What comes from a file or an example is safe there, so only earlier work can be unsaved.
    """
    work, theirs = state.work, opened.worksheet
    mine, same_person = work.worksheet, work.worksheet.same_person(theirs, work.answers_in_files)
    if choice is None:
        choice = "replace" if same_person is False else "merge"
    elif WORKSHEET_CHOICES(choice, "worksheet") in ("ask", "mine"):
        _ask_if_in_doubt(mine, theirs, same_person or choice == "mine", work.answers_in_files)
        choice = "merge"
    worksheet = _joined(mine, theirs, choice)
    # Undo takes back all but the plain merging of one person's answers.
    undoable = worksheet != mine and not (same_person and choice == "merge")
    unsaved = not on_file or (work.unsaved if choice in ("replace", "prefer") else work.own.unsaved)
    saved = with_my_parts(state, opened)
    fields |= {"parts": saved.parts, "runs": merged_runs(work.runs, opened.runs)}
    state.begin("open", saved, own=True, worksheet=worksheet if undoable else None, unsaved=unsaved, **fields)
    state.amend_work(worksheet=worksheet, answers_in_files=work.answers_in_files | theirs.written)
    if on_file and worksheet == theirs:
        state.amend_work(worksheet_on_file=theirs)


def _joined(mine: Worksheet, theirs: Worksheet, choice: str) -> Worksheet:
    if choice in ("keep", "replace"):
        return mine if choice == "keep" else theirs
    return mine.merged(theirs) if choice == "merge" else theirs.merged(mine)


def _ask_if_in_doubt(mine: Worksheet, theirs: Worksheet, same_person: bool | None, filed: frozenset[Typed]) -> None:
    if not same_person:
        names = [quoted(each.name) if each.name.strip() else UNSIGNED for each in (mine, theirs)]
        raise Refusal("other_persons_file", mine=names[0], theirs=names[1])
    if titles := mine.disputed(theirs, filed):
        raise Refusal("answers_differ", titles=" · ".join(titles))
