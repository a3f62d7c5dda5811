"""Ways to run the command line, and the examples in the docs."""

import os
import re
import subprocess
import sysconfig
from pathlib import Path
from typing import NamedTuple

import pytest

from transformer_lab import Lab
from transformer_lab.cli.app import run

ROOT = Path(__file__).resolve().parents[2]
SCRIPTS = sysconfig.get_path("scripts")
COMMAND = str(Path(SCRIPTS, "transformer-lab"))
CORPUS = "ROMEO: the sea is bright.\nJULIET: 海面有光 🌊 [bold]so[/bold] it is.\n" * 4


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    def refused(self, words, status=1):
        """Nothing on standard output, and one line on standard error that holds these words."""
        return (self.status, self.out, self.err.count("\n")) == (status, "", 1) and words in self.err


@pytest.fixture(name="cli")
def cli_fixture(tmp_path, monkeypatch, capfd):
    """Runs a command line in this process, in a folder that holds corpus.txt and run.json."""
    monkeypatch.chdir(tmp_path)
    lab = Lab()
    lab.rebuild(CORPUS)
    lab.train(5)
    Path("corpus.txt").write_bytes(CORPUS.encode())
    Path("run.json").write_bytes(lab.save().encode())
    return lambda line, *more: Outcome(run([*line.split(), *more]), *capfd.readouterr())


def opened(path):
    lab = Lab()
    lab.load(Path(path).read_bytes())
    return lab


def examples_in(page, language):
    """The page's code blocks in one language, joined into one program."""
    blocks = re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.MULTILINE | re.DOTALL
    )
    assert blocks
    return "\n".join(blocks)


def run_in_shell(script, folder, **variables):
    environment = os.environ | {"PATH": SCRIPTS + os.pathsep + os.environ["PATH"]} | variables
    subprocess.run(["bash", "-euo", "pipefail", "-c", script], cwd=folder, env=environment, check=True)
