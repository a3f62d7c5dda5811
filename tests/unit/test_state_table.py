"""The table in docs/architecture.md says truly what becomes of each piece of the state."""

import re
from dataclasses import fields

from tests.unit.manual import manual_page
from transformer_lab.experiment.saved import Saved
from transformer_lab.experiment.workspace import Moment, Workspace
from transformer_lab.lab.state import Work

MANUAL = manual_page("architecture.md")
ROWS = re.findall(r"^\| `(\w+)` \| (work|workspace) \| (yes|no) \| (yes|no) \| (yes|no) \|", MANUAL, re.MULTILINE)


def names(record):
    return {field.name for field in fields(record)}


def marked(column):
    return {row[0] for row in ROWS if row[column] == "yes"}


def test_every_piece_has_a_row():
    assert {name for name, owner, *_ in ROWS if owner == "workspace"} == names(Workspace)
    assert {name for name, owner, *_ in ROWS if owner == "work"} == names(Work) - {"workspaces", "current"}


def test_the_columns_are_what_a_file_the_stash_and_an_undo_entry_hold():
    assert marked(2) == set(Saved._fields)
    assert marked(3) == {*Saved._fields, "drafts"}
    assert marked(4) == {name.replace("worksheets", "worksheet") for name in names(Moment)}
