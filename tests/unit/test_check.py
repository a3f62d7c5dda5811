"""check.py sets a machine up without surprises, and the notices cover what Pyodide carries inside it."""

import json
import os
import re
import subprocess
import sys

import pytest

import check
from tools import node
from tools.licences import licence_text
from tools.sources import ROOT

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and shell scripts")


@posix_only
@pytest.mark.parametrize("fault", ["no pip", "no Python"])
def test_a_half_made_venv_is_made_again(tmp_path, monkeypatch, capsys, fault):
    monkeypatch.setattr(check, "VENV", tmp_path / ".venv")
    monkeypatch.setattr(check, "PYTHON", tmp_path / ".venv/bin/python")
    check.venv.create(check.VENV, symlinks=True)
    if fault == "no Python":
        check.PYTHON.unlink()
        check.PYTHON.symlink_to(tmp_path / "removed")
    pip_goes_into = []  # really putting it there takes seconds
    monkeypatch.setattr(check.venv.EnvBuilder, "_setup_pip", lambda _, context: pip_goes_into.append(context.env_dir))
    check.make_venv()
    assert "again" in capsys.readouterr().out
    assert pip_goes_into == [str(check.VENV)]
    assert check.runs("pass")


def test_a_working_venv_is_left_alone(monkeypatch):
    monkeypatch.setattr(check, "PYTHON", sys.executable)
    monkeypatch.setattr(check.venv, "create", lambda *_, **__: pytest.fail("it was made again"))
    check.make_venv()


def test_sudo_is_named_and_left_to_the_user(monkeypatch):
    ran = []
    monkeypatch.setattr(check, "python", lambda *arguments: ran.extend(arguments))
    monkeypatch.setattr(check, "runs", lambda _: False)
    with pytest.raises(SystemExit, match=r"uses sudo:\n.*install-deps chromium"):
        check.fetch_chromium()
    assert "install" in ran
    assert not any("deps" in argument for argument in ran)


@posix_only
@pytest.mark.parametrize(("version", "is_used"), [("v18.19.0", False), ("broken", False), ("v20.0.0", True)])
def test_a_node_that_is_too_old_is_named_and_passed_over(tmp_path, monkeypatch, capsys, version, is_used):
    for name in ("node", "npm"):
        (tmp_path / name).write_text(f"#!/bin/sh\necho {version}")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(node, "CACHE", tmp_path / "cache")
    monkeypatch.setattr(node, "pip", lambda *_: None)
    assert (node.node_and_npm.__wrapped__()[0] == tmp_path / "node") == is_used
    assert ("Node.js 20 or later" in capsys.readouterr().out) != is_used


def test_the_node_that_is_asked_for_suits_every_package():
    packages = json.loads((ROOT / "package-lock.json").read_bytes())["packages"].values()
    needs = [int(re.search(r"\d+", each["engines"]["node"])[0]) for each in packages if "engines" in each]
    assert max(needs) == node.OLDEST_NODE
    assert f"Node.js {node.OLDEST_NODE} " in check.__doc__


def test_an_old_python_is_told_what_is_needed():
    code = "import sys, check; sys.version_info = (3, 9); check.main()"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.stderr.endswith("needs 3.11 or later.\n")


@pytest.mark.parametrize(
    ("part", "holder"),
    [("MiniLZ4", "2012 Pierre Curto"), ("StackFrame", "2017 Eric Wendelin"), ("ErrorStackParser", "2017 Eric")],
)
def test_the_parts_inside_pyodide_have_their_notices(part, holder):
    assert part in (node.MODULES / "pyodide/pyodide.asm.mjs").read_text("utf-8")
    assert re.search(rf"{part}[^:]{{0,30}}:\s+Copyright \(c\) {holder}", licence_text([]))
