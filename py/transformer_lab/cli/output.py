"""Writing a file all at once, and never over work that the user did not offer up."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from ..errors import Refusal
from . import terminal
from .files import about


class OutputFile:
    """Made before the work begins, so that a path that cannot be written costs nothing.

    `force` allows replacing any file. `resumed` allows replacing that one, as long as nobody else changes it.
    """

    def __init__(self, path: str | Path, force: bool = False, resumed: str | None = None) -> None:
        self._name, self._force = path, force
        self._resumed_version: tuple[int, int, int] | None = None
        self._path = Path(os.path.realpath(path))  # a symbolic link stays, and the file that it names is replaced
        with about(path):
            if os.path.lexists(path):
                self._check_replaceable(Path(path), resumed)
            elif str(path).endswith(("/", os.sep)) or self._path.is_dir():
                raise Refusal("not_a_file")
            with suppress(FileNotFoundError):
                self._path.stat()  # fails if the name is too long, or the links go round in a circle
            tempfile.TemporaryFile(dir=self._path.parent).close()

    def write(self, data: bytes) -> None:
        draft = self._path.with_name(f"transformer-lab-{os.urandom(4).hex()}{self._path.suffix[:8]}")
        with about(self._name):
            try:
                with draft.open("xb") as file:
                    if self._path.is_file():
                        shutil.copymode(self._path, draft)
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
            except BaseException:
                draft.unlink(missing_ok=True)
                raise
            try:
                self._put_in_place(draft)
            except OSError:
                raise Refusal("kept_elsewhere", file=terminal.readable(draft)) from None

    def _check_replaceable(self, path: Path, resumed: str | None) -> None:
        if path.exists() and not path.is_file():  # a folder or a device
            raise Refusal("not_a_file")
        if resumed and path.exists() and Path(resumed).exists() and path.samefile(resumed):
            self._resumed_version = self._version()
        elif not self._force:
            raise Refusal("file_exists")
        if path.exists() and not os.access(path, os.W_OK):
            raise Refusal("no_permission")

    def _version(self) -> tuple[int, int, int] | None:
        with suppress(FileNotFoundError):
            status = self._path.stat()
            return status.st_ino, status.st_size, status.st_mtime_ns
        return None

    def _put_in_place(self, draft: Path) -> None:
        if self._force or (self._resumed_version and self._resumed_version == self._version()):
            draft.replace(self._path)
            return
        try:
            self._path.hardlink_to(draft)  # unlike a rename, this fails if the name has been taken meanwhile
        except OSError:
            self._path.touch(exist_ok=False)  # so does this, on a memory stick that has no links
            draft.replace(self._path)
        else:
            draft.unlink()


class StandardOutput:
    def write(self, data: bytes) -> None:
        terminal.result(data)


def file_or_standard_output(path: str | Path | None, force: bool) -> OutputFile | StandardOutput:
    return StandardOutput() if path is None else OutputFile(path, force)


def write_folder(folder: str | Path, files: dict[str, bytes], force: bool) -> None:
    """Nothing is written unless every name may be."""
    with about(folder):
        if Path(folder).is_file():
            raise Refusal("not_a_folder")
        Path(folder).mkdir(parents=True, exist_ok=True)
    outputs = [OutputFile(Path(folder, name), force) for name in files]
    for output, data in zip(outputs, files.values(), strict=True):
        output.write(data)
