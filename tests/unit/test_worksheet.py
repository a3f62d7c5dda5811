"""The worksheet stays with its person, whatever is opened or undone."""

import pytest

from tests.unit.state_helpers import SHEET, with_worksheet
from tests.unit.support import everything, refused, reopened, tiny_lab
from transformer_lab import limits
from transformer_lab.experiment.worksheet import Answer, Worksheet
from transformer_lab.page import files

MINE = Answer("loss", "Loss", "Will it fall?", "yes", "It will", "Rewritten since.")


OTHER = Answer("mask", explanation="mine")


@pytest.mark.parametrize("name", ["小明", " 小 明"])
def test_the_same_persons_answers_merge_and_nothing_rolls_back(name):
    lab = tiny_lab()
    lab.state.amend_work(worksheet=Worksheet(name, (MINE, OTHER)))
    files.load(lab, with_worksheet(), "ask")
    merged = Worksheet(name, (SHEET.answers[0]._replace(explanation=MINE.explanation), OTHER))
    assert lab.state.worksheet == merged
    lab.undo()
    assert lab.state.worksheet == merged


@pytest.mark.parametrize("name", ["Me", ""])
@pytest.mark.parametrize(
    ("choice", "lessons_after"), [("keep", ["mask"]), ("replace", ["loss"]), ("merge", ["mask", "loss"])]
)
def test_what_may_be_another_persons_file_asks_first(name, choice, lessons_after):
    lab = tiny_lab()
    lab.state.amend_work(worksheet=Worksheet(name, (OTHER,)))
    before = everything(lab)
    with refused("other_persons_file"):
        files.load(lab, with_worksheet(), "ask")
    assert everything(lab) == before
    files.load(lab, with_worksheet(), choice)
    assert [answer.lesson for answer in lab.state.worksheet.answers] == lessons_after


def test_worksheets_too_long_to_merge_are_refused_whole():
    lab = tiny_lab()
    lab.state.amend_work(worksheet=Worksheet(SHEET.name, tuple(Answer(str(at)) for at in range(limits.MAX_ANSWERS))))
    before = everything(lab)
    with refused("too_many_answers"):
        lab.load(with_worksheet())
    assert everything(lab) == before


def test_the_worksheet_survives_rebuild_undo_and_open():
    lab = tiny_lab()
    lab.state.amend_work(worksheet=SHEET)
    for change in (lab.rebuild, lab.undo, lab.undo, lambda: lab.open("english"), lambda: lab.load(tiny_lab().save())):
        change()
        assert lab.state.worksheet == SHEET
    assert reopened(lab).state.worksheet == SHEET


def test_undoing_an_open_restores_the_worksheet_with_what_was_written_since():
    lab, own, later = tiny_lab(), Answer("mask", explanation="mine"), Answer("heads", explanation="later")
    lab.state.amend_work(worksheet=Worksheet("Me", (own,)))
    lab.load(with_worksheet())
    assert lab.state.worksheet == SHEET
    lab.state.amend_work(worksheet=SHEET.with_answer(later))
    lab.undo()
    assert lab.state.worksheet == Worksheet("Me", (own, later))
