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

# Imported from inside the libraries, where no scan of our own source finds them.
INDIRECT_IMPORTS = [
    "encodings.utf_32_le",
    "html",  # PyScript
    "importlib.readers",  # importlib.resources.files
    "importlib.resources._adapters",
    "numpy.linalg._complete",
    "numpy.ma",  # np.unique and np.median
    "numpy.random",
]

# Of no use in a page with no network, processes or terminal. Anything here that the lab imports goes in all the same.
LEFT_OUT = re.compile(
    r"""(
      _?(aix|android|apple|ios|osx)_support | _pyrepl | _pydatetime | _pydecimal | _pyio | antigravity | bdb | cProfile
    | compileall | concurrent/(interpreters|futures/(process|interpreter)) | ctypes/macholib | curses | dbm | doctest
    | email | ftplib | http | imaplib | mailbox | modulefinder | multiprocessing | netrc | optparse | pdb | pickletools
    | plistlib | poplib | profile | pstats | pty | pyclbr | pydoc | smtplib | socketserver | tabnanny | trace | unittest
    | urllib/(request|robotparser) | venv | wave | webbrowser | wsgiref | xml | xmlrpc | zipapp
    | logging/(config|handlers) | asyncio/(windows_\w+|proactor_events|tools) | importlib/metadata | .*/__main__
    | encodings/(?!utf_|ascii|latin_1|gb|big5|cp950|cp1252|cp437|(raw_)?unicode_escape|charmap|idna|punycode)\w+
    | numpy/(_configtool|_pyinstaller|conftest|doc|linalg/lapack_lite|_core/(_simd|cversions|\w+_tests))
    | numpy/(f2py|testing)/(?!__init__)\w+ | numpy/(.*/)?(tests|testutils|_examples)
    )[./]""",
    re.VERBOSE,
)

EMPTIED = [
    "numpy/_core/_add_newdocs.py",  # these two only attach docstrings
    "numpy/_core/_add_newdocs_scalars.py",
    "numpy/f2py/__init__.py",  # these two are left out, but `from numpy import *` must find them
    "numpy/testing/__init__.py",
]


def bytecode(source: bytes, path: str, optimize: int) -> bytes:
    """A .pyc file that Python loads without looking at its source (PEP 552)."""
    code = compile(source, path, "exec", dont_inherit=True, optimize=optimize)
    unchecked_hash = (1).to_bytes(4, "little") + importlib.util.source_hash(source)
    return importlib.util.MAGIC_NUMBER + unchecked_hash + marshal.dumps(code)


class Strip(ast.NodeTransformer):
    """Removes what `python -OO` does: docstrings, and asserts, some of which check the docstrings."""

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        return ast.Pass() if isinstance(node.value, ast.Constant) else node

    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        return ast.Pass()


def stripped(source: bytes) -> bytes:
    # Nothing may stand before a `from __future__` import, not even the `pass` left by the module's docstring.
    return ast.unparse(Strip().visit(ast.parse(source))).removeprefix("pass\n").encode()


def code_in(archive: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist() if name.endswith((".py", ".so"))}


def library(request: str) -> bytes:
    """The archive of the standard library, NumPy and PyScript. `request` names NumPy's wheel and the lab's imports."""
    wheel, imports = json.loads(request)
    numpy = code_in(ROOT / wheel) | dict.fromkeys(EMPTIED, b"")
    for lazy in ("linalg", "random"):
        numpy[f"numpy/{lazy}/_complete.py"] = numpy[f"numpy/{lazy}/__init__.py"]
        numpy[f"numpy/{lazy}/__init__.py"] = (ROOT / f"tools/numpy_{lazy}.py").read_bytes()
    for name, content in numpy.items():
        Path(SITE_PACKAGES, name).parent.mkdir(parents=True, exist_ok=True)
        Path(SITE_PACKAGES, name).write_bytes(content)
    for name in [*INDIRECT_IMPORTS, *imports]:
        importlib.import_module(name)
    imported = {getattr(getattr(module, "__spec__", None), "origin", None) for module in sys.modules.values()}

    standard_zip = "/lib/python314.zip"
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
                files[path] = stripped(content)

    pyscript = (ROOT / "node_modules/@pyscript/core/src/stdlib/pyscript").glob("*.py")
    added = {f"{SITE_PACKAGES}/pyscript/{file.name}": file for file in pyscript}
    for path, file in (added | {f"{STANDARD_LIBRARY}/sitecustomize.py": ROOT / "tools/sitecustomize.py"}).items():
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
