"""A wheel built here gives a working command, away from the checkout and with no Node."""

import os
import subprocess
import sys
from pathlib import Path

from tools.sources import ROOT


def test_the_wheel_gives_a_working_command(tmp_path):
    site = tmp_path / "site"
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--quiet", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", "wheel", *offline, "--wheel-dir", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*-py3-none-any.whl")
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", site, wheel], check=True)
    browser = f"'{Path(sys.executable).as_posix()}' -c pass %s"
    environment = os.environ | {"PYTHONPATH": str(site), "PATH": "", "BROWSER": browser}

    def command(line):
        arguments = [site / "bin" / "transformer-lab", *line.split()]
        return subprocess.check_output(arguments, cwd=tmp_path, env=environment, encoding="utf-8")

    page = Path(command("open").strip())
    assert page.is_relative_to(site)
    assert page.read_bytes() == (ROOT / "index.html").read_bytes()
    assert '"step": 2' in command("train --example english --steps 2 --out run.json")
    assert len(command("generate run.json --length 30")) == 30
    assert (site / "transformer_lab" / "py.typed").exists()
