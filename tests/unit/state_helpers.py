"""What the tests of the lab's state look at."""

from tests.unit.support import contents, tiny_lab
from transformer_lab.experiment.worksheet import Answer, Worksheet

SHEET = Worksheet("小明", (Answer("loss", "Loss", "Will it fall?", "yes", "It will", "Because.", "It fell.", True),))


def present(lab):
    lab.state.take_in_edits()
    return contents(lab.state.experiment)


def undoable(lab):
    return [change.name for change in lab.state.workspace.past]


def snapshots(lab):
    return [snapshot.step for snapshot in lab.state.workspace.timeline.snapshots]


def with_worksheet():
    lab = tiny_lab(seed=3)
    lab.state.amend_work(worksheet=SHEET)
    return lab.save()
