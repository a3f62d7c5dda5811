"""Set up whatever the tests need and run them: `python check.py [pytest's options]`. Needs only Python 3.11+."""

import os
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def system_chromium() -> str | None:
    """The Chromium or Chrome on PATH. Without one, the tests use Playwright's own."""
    names = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
    return next(filter(None, map(shutil.which, names)), None)


def python(*arguments: str) -> None:
    if status := subprocess.run([PYTHON, *arguments], cwd=ROOT, check=False).returncode:
        sys.exit(status)


def main() -> None:
    os.environ["OMP_NUM_THREADS"] = "1"  # the tests run side by side, and their matrices are small
    if not PYTHON.exists():
        venv.create(ROOT / ".venv", with_pip=True, symlinks=os.name != "nt")
    print("Installing what the tests need...", flush=True)
    test_tools = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["dependency-groups"]["test"]
    python("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", ".", *test_tools)
    python("-c", "import tools.node; tools.node.install_packages()")
    if not system_chromium():
        python("-m", "playwright", "install", "--with-deps", "--only-shell", "chromium")
    python("-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", *sys.argv[1:])


if __name__ == "__main__":
    main()
