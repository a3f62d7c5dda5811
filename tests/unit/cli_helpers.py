"""The installed command, a corpus for it, and a way to open what it wrote."""

import os
import subprocess
import sysconfig
from pathlib import Path

from transformer_lab import Lab

SCRIPTS = sysconfig.get_path("scripts")
COMMAND = str(Path(SCRIPTS, "transformer-lab"))
CORPUS = "ROMEO: the sea is bright.\nJULIET: 海面有光 🌊 [bold]so[/bold] it is.\n" * 4


def opened(path):
    lab = Lab()
    lab.load(Path(path).read_bytes())
    return lab


def run_in_shell(script, folder, **variables):
    environment = os.environ | {"PATH": SCRIPTS + os.pathsep + os.environ["PATH"]} | variables
    subprocess.run(["bash", "-euo", "pipefail", "-c", script], cwd=folder, env=environment, check=True)
