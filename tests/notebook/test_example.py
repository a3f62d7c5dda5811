"""The example notebook runs in a real kernel."""

import os

import nbformat
from nbclient import NotebookClient

from tools.sources import ROOT


def test_the_example_draws_its_figures_and_shows_training():
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", as_version=4)
    if page := os.environ.get("LAB_PAGE"):
        use_it = f"import pathlib, transformer_lab.built_page as b; b.PAGES = [pathlib.Path({page!r})]"
        notebook.cells.insert(0, nbformat.v4.new_code_cell(use_it))
    NotebookClient(notebook, timeout=120).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output.get("data", {}).get("text/html", "") for output in outputs]

    assert sum(each.startswith("<iframe") for each in shown) == 5
    (bar,) = (each for each in shown if each.startswith("<progress"))  # drawn again in place, not added to
    assert "400 / 400 · step 400, batch loss 0." in bar
    assert [(each.name, each.text) for each in outputs if each.output_type == "stream"] == [
        ("stdout", " dug in the fog.\n")
    ]
