"""Runs inside Pyodide at build time: chooses the Python files that the page carries, and compiles them.

Compiling is most of a stock Pyodide's start-up, so whatever the lab imports goes in as bytecode. The rest of the
everyday library is there for the console, as source without comments or docstrings, which is a third of the size.
"""

import ast
import importlib
import importlib.util
import json
import marshal
import re
import sys
import zipfile
from pathlib import Path

from tools.archive import SITE_PACKAGES, STANDARD_LIBRARY, pack
from tools.sources import PACKAGE, ROOT, package_files

# Imported from inside Pyodide, PyScript or NumPy, where no scan of our own source finds them.
INDIRECT_IMPORTS = ["pyodide.ffi", "html", "numpy.random", "numpy.linalg", "encodings.ascii", "encodings.latin_1"]

# Of no use in a page with no network, processes or terminal. Anything here that the lab imports goes in all the same.
LEFT_OUT = re.compile(
    r"""(
      _?(aix|android|apple|ios|osx)_support | _pyrepl | _pydatetime | _pydecimal | _pyio | antigravity | bdb | cProfile
    | compileall | concurrent/(interpreters|futures/(process|interpreter)) | ctypes/macholib | curses | dbm | doctest
    | email | ftplib | http | imaplib | mailbox | modulefinder | multiprocessing | netrc | optparse | pdb | pickletools
    | plistlib | poplib | profile | pstats | pty | pyclbr | pydoc | smtplib | socketserver | tabnanny | trace | unittest
    | urllib/(request|robotparser) | venv | wave | webbrowser | wsgiref | xml | xmlrpc | zipapp | logging/(config|handlers)
    | asyncio/(windows_\w+|proactor_events|tools) | .*/__main__
    | encodings/(?!utf_|gb|big5|cp950|cp1252|cp437|(raw_)?unicode_escape|charmap|idna|punycode)\w+
    | numpy/(_configtool|_pyinstaller|conftest|core|doc|f2py|testing|linalg/lapack_lite|_core/(_simd|\w+_tests))
    | numpy/(.*/)?tests
    )[./]""",
    re.VERBOSE,
)

# These only attach docstrings to NumPy's compiled functions.
EMPTIED = ["numpy/_core/_add_newdocs.py", "numpy/_core/_add_newdocs_scalars.py"]


def bytecode(source: bytes, path: str, optimize: int) -> bytes:
    """A .pyc file that Python loads without looking at its source (PEP 552)."""
    code = compile(source, path, "exec", dont_inherit=True, optimize=optimize)
    unchecked_hash = (1).to_bytes(4, "little") + importlib.util.source_hash(source)
    return importlib.util.MAGIC_NUMBER + unchecked_hash + marshal.dumps(code)


def without_prose(source: bytes) -> bytes:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        documented = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef)
        if documented and ast.get_docstring(node) is not None:
            node.body[0] = ast.Pass()
    return ast.unparse(tree).encode()


def code_in(archive: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist() if name.endswith((".py", ".so"))}


def library(request: str) -> bytes:
    """The archive of the standard library, NumPy and PyScript. `request` names NumPy's wheel and the lab's imports."""
    wheel, imports = json.loads(request)
    with zipfile.ZipFile(ROOT / wheel) as opened:
        opened.extractall(SITE_PACKAGES, [name for name in opened.namelist() if "/tests/" not in name])
    for name in [*INDIRECT_IMPORTS, *imports]:
        importlib.import_module(name)
    imported = {getattr(getattr(module, "__spec__", None), "origin", None) for module in sys.modules.values()}

    standard_zip = "/lib/python314.zip"
    numpy = code_in(ROOT / wheel) | dict.fromkeys(EMPTIED, b"")
    files = {}
    for found_in, folder, code in [
        (standard_zip, STANDARD_LIBRARY, code_in(Path(standard_zip))),
        (SITE_PACKAGES, SITE_PACKAGES, numpy),
    ]:
        for name, content in code.items():
            needed, path = f"{found_in}/{name}" in imported, f"{folder}/{name}"
            if not needed and LEFT_OUT.match(name):
                continue
            if name.endswith(".so"):
                files[path] = content
            elif needed:
                files[f"{path}c"] = bytecode(content, path, optimize=2)
            else:
                files[path] = without_prose(content)

    for file in (ROOT / "node_modules/@pyscript/core/src/stdlib/pyscript").glob("*.py"):
        path = f"{SITE_PACKAGES}/pyscript/{file.name}"
        files[f"{path}c"] = bytecode(file.read_bytes(), path, optimize=2)
    return pack(files)


def package(_: str) -> bytes:
    """The archive of our own package: data, and source beside its bytecode, since the page shows the source."""
    files = {}
    for file in package_files():
        path = f"{SITE_PACKAGES}/{file.relative_to(PACKAGE.parent)}"
        files[path] = file.read_bytes()
        if file.suffix == ".py":
            files[importlib.util.cache_from_source(path)] = bytecode(files[path], path, optimize=0)
    return pack(files)
