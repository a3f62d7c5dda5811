"""Set up whatever the tests need and run them: `python check.py [pytest's options]`.

Needs only Python 3.11 or later, and never asks for sudo. Node.js 20 or later and Chromium are fetched if missing.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
START_CHROMIUM = "from playwright.sync_api import sync_playwright as p; p().start().chromium.launch().close()"


def system_chromium() -> "str | None":  # quoted, so that an old Python gets as far as being told so
    """The Chromium or Chrome on PATH. Without one, the tests use Playwright's own."""
    names = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
    return next(filter(None, map(shutil.which, names)), None)


def python(*arguments: str) -> None:
    if status := subprocess.run([PYTHON, *arguments], cwd=ROOT, check=False).returncode:
        sys.exit(status)


def runs(code: str) -> bool:
    try:
        return subprocess.run([PYTHON, "-c", code], capture_output=True, check=False).returncode == 0
    except OSError:
        return False


def make_venv() -> None:
    """One that was interrupted, or whose Python has gone, is made again."""
    if runs(f"import sys, pip._internal.cli.main; sys.exit(sys.version_info < {OLDEST_PYTHON})"):
        return
    print(f"Making {VENV}{' again, since it does not work' if VENV.exists() else ''}...", flush=True)
    try:
        venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
    except subprocess.CalledProcessError:
        sys.exit("pip could not be put into .venv. On Debian and Ubuntu, install python3-venv and run this again.")


def fetch_chromium() -> None:
    python("-m", "playwright", "install", "--only-shell", "chromium")
    if not runs(START_CHROMIUM):
        sys.exit(
            "Playwright's Chromium does not start, most likely for want of system libraries. Install Chromium or "
            f"Chrome, or run this, which uses sudo:\n  {PYTHON} -m playwright install-deps chromium"
        )


def main() -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"This is Python {sys.version.split()[0]}, and the lab needs 3.11 or later.")
    import tomllib

    os.environ["OMP_NUM_THREADS"] = "1"  # the tests run side by side, and their matrices are small
    make_venv()
    print("Installing what the tests need...", flush=True)
    test_tools = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["dependency-groups"]["test"]
    python("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", ".", *test_tools)
    python("-c", "import tools.node; tools.node.install_packages()")
    if not system_chromium():
        fetch_chromium()
    python("-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", *sys.argv[1:])


if __name__ == "__main__":
    main()
