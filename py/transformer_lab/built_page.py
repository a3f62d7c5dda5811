"""Where index.html is, for the command that opens it and the notebooks that borrow its figures."""

from pathlib import Path

from .errors import Refusal

PACKAGE = Path(__file__).resolve().parent
PAGES = (PACKAGE / "index.html", PACKAGE.parent.parent / "index.html")  # in an installed wheel; in a checkout


def built_page() -> Path:
    page = next(filter(Path.is_file, PAGES), None)
    if page is None:
        raise Refusal("no_page")
    return page
