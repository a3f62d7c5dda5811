"""--part and --trust-code."""

import json
import subprocess

import pytest

from tests.student_parts import GELU
from tests.unit.cli_helpers import COMMAND


@pytest.fixture
def command(tmp_path):
    return lambda line: subprocess.run(
        [COMMAND, *line.split()], cwd=tmp_path, capture_output=True, text=True, check=False
    )


def test_a_part_is_trained_and_its_file_opens_only_with_trust(command, tmp_path):
    (tmp_path / "gelu.py").write_text(f"open('ran', 'w').close()\n{GELU}", "utf-8-sig", newline="\r\n")
    assert command("train --example default --steps 2 --part activation=gelu.py --out a.json").returncode == 0
    assert json.loads((tmp_path / "a.json").read_bytes())["recipe"]["activation"] == "my_gelu"
    (tmp_path / "ran").unlink()
    for line in ("generate a.json", "train --resume a.json"):
        assert "--trust-code" in command(line).stderr
    assert command("collect a.json").returncode == 0
    assert not (tmp_path / "ran").exists()
    assert json.loads(command("train --resume a.json --steps 1 --trust-code").stdout)["step"] == 3


def test_a_wrong_part_is_refused_with_its_file_and_line(command, tmp_path):
    (tmp_path / "mine.py").write_text(GELU.replace("1 - t**2", "1 - t"))
    refused = command("train --example default --part activation=mine.py --out a.json")
    assert "mine.py" in refused.stderr
    assert "Line 10" in refused.stderr
    assert "SLOT=FILE" in command("train --example default --part mine.py --out a.json").stderr
    assert not (tmp_path / "a.json").exists()
