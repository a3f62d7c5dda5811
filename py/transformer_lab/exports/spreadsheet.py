"""CSV that Excel opens correctly, with users' text kept as text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_SIGNS = "=+\\-@＝＋－＠"
_FORMULA = re.compile(rf"[\t\r]|\s*[{_SIGNS}]")
# Where the comma is the decimal mark, Excel splits at semicolons. It then ignores our quotes, so that a cell
# can begin after any semicolon, tab or line end of a user's text.
_FORMULA_WITHIN = re.compile(rf'(?<=[;\t\r\n])(?=(?:"|[^\S\t\r\n])*[{_SIGNS}])')
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_NUMBER_OR_DATE = re.compile(rf"(?=.*\d)(?:[\d\s.,:/()%$€£¥年月日e+-]|[ap]m|{_MONTH})+|true|false", re.IGNORECASE)
_SHOWN_AS_TYPED = re.compile(r"0|[1-9][0-9]{0,10}")  # a longer number turns into 1.2E+11
_LONGEST_NUMBER = 64


def as_text(cell: str) -> str:
    """An apostrophe stops a spreadsheet from running a formula, or from making 7 of 007 and a date of 3-4."""
    converted = len(cell) <= _LONGEST_NUMBER and _NUMBER_OR_DATE.fullmatch(cell) and not _SHOWN_AS_TYPED.fullmatch(cell)
    return ("'" if converted or _FORMULA.match(cell) else "") + _FORMULA_WITHIN.sub("'", cell)


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Cells of users' text must have passed through `as_text`."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(header)
    writer.writerows(rows)
    return buffer.getvalue().encode("utf-8-sig")  # without the BOM, Excel garbles Chinese
