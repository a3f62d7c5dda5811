"""Users' text stays text in a spreadsheet, whichever character it splits at."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from transformer_lab.exports.spreadsheet import as_text, write_csv

FORMULAS = ["=SUM(A1)", " =1", "\t1", "\r1", "＠a", "-2"]
CONVERTED = ["007", "00", "202400001234", "1e5", "3-4", "1/2", "12:30", "1.50", "50%", "(1)", "TRUE", "May 5", "3月4日"]


@pytest.mark.parametrize("cell", [*FORMULAS, *CONVERTED, "７"])
def test_what_a_spreadsheet_would_change_gets_an_apostrophe(cell):
    assert as_text(cell) == "'" + cell


@pytest.mark.parametrize("cell", ["", "7", "0", "20240001", "e", ".", "May", "a=1", "a; b", "1.json", "It fell to 1.2"])
def test_other_text_is_left_alone(cell):
    assert as_text(cell) == cell


def test_a_formula_after_a_semicolon_or_a_line_end_is_guarded_there():
    assert as_text("a;=1+1\n-2") == "a;'=1+1\n'-2"


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.text('a;,\t\r\n" =+@', max_size=6), min_size=1, max_size=3), st.sampled_from(",;\t"))
def test_no_cell_is_a_formula_however_the_file_is_split(cells, separator):
    written = write_csv(["header"], [[as_text(cell) for cell in cells]]).decode("utf-8-sig")
    read = [cell for row in csv.reader(io.StringIO(written, newline=""), delimiter=separator) for cell in row]
    assert [cell for cell in read if cell.lstrip().startswith(tuple("=+@"))] == []
