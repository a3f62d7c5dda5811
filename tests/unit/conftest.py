"""The fixture that runs the command line."""

from pathlib import Path
from typing import NamedTuple

import pytest

from tests.unit.cli_helpers import CORPUS
from transformer_lab import Lab
from transformer_lab.cli.app import run


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    def refused(self, words, status=1):
        """Nothing on standard output, and one line on standard error that holds these words."""
        return (self.status, self.out, self.err.count("\n")) == (status, "", 1) and words in self.err


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """Runs a command line in this process, in a folder that holds corpus.txt and run.json."""
    monkeypatch.chdir(tmp_path)
    lab = Lab()
    lab.rebuild(CORPUS)
    lab.train(5)
    Path("corpus.txt").write_bytes(CORPUS.encode())
    Path("run.json").write_bytes(lab.save().encode())
    return lambda line, *more: Outcome(run([*line.split(), *more]), *capfd.readouterr())
