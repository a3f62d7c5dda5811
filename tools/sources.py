"""Where the page's sources are, and the digest that ties a built page to them."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "py" / "transformer_lab"
MODELS = PACKAGE / "examples" / "models"  # each goes into a payload of its own


def files_under(folder: Path) -> list[Path]:
    """The files in a folder, in the same order on every system, without caches and hidden files."""
    found = (path for path in folder.rglob("*") if path.is_file())
    kept = (path for path in found if path.parent.name != "__pycache__" and not path.name.startswith("."))
    return sorted(kept, key=Path.as_posix)


def package_files() -> list[Path]:
    """The part of the Python package that runs in the page: all but the command line, notebooks and models."""
    apart = {PACKAGE / "cli", PACKAGE / "notebook", MODELS}
    return [path for path in files_under(PACKAGE) if apart.isdisjoint(path.parents)]


def digest(paths: Iterable[Path]) -> str:
    result = hashlib.sha256()
    for path in paths:
        result.update(path.relative_to(ROOT).as_posix().encode())
        result.update(hashlib.sha256(path.read_bytes()).digest())
    return result.hexdigest()


def source_files() -> list[Path]:
    """Everything that decides the page's bytes."""
    folders = [path for name in ("fonts", "licenses", "tools", "web") for path in files_under(ROOT / name)]
    single = [ROOT / name for name in ("build.py", "package.json", "package-lock.json")]
    return [*single, *package_files(), *files_under(MODELS), *folders]
