"""The archive of files that the worker writes into Python's file system before Python starts.

One line of JSON, {path: size}, then the contents end to end. web/runtime/archive.js reads it.
"""

import io
import json
import re
from collections.abc import Mapping

STANDARD_LIBRARY = "/lib/python3.14"
SITE_PACKAGES = f"{STANDARD_LIBRARY}/site-packages"
# The part of the library that Python starts without: what was not worth compiling, NumPy's large side packages, and
# what asyncio and shutil import only if it is there.
EXTRAS = re.compile(r"\.py$|/numpy/(fft|linalg|ma|random)/(?!__init__)|/python3\.14/(ssl|bz2|lzma|compression/zstd)\b")


def module_name(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def pack(files: Mapping[str, bytes]) -> bytes:
    # Files of one kind sit together, where they compress best.
    paths = sorted(files, key=lambda path: (path.rpartition(".")[2], path))
    index = json.dumps({path: len(files[path]) for path in paths}, separators=(",", ":"))
    return b"".join([index.encode(), b"\n", *(files[path] for path in paths)])


def unpack(archive: bytes) -> dict[str, bytes]:
    stream = io.BytesIO(archive)
    return {path: stream.read(size) for path, size in json.loads(stream.readline()).items()}
