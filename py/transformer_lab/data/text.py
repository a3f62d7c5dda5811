"""Text is cleaned one way, wherever it comes from."""

import re
import unicodedata

from ..errors import Refusal
from ..limits import MAX_TEXT_BYTES, MIB
from ..rules import Text, shown
from ..words import Words

REPLACEMENTS = (
    ("\ufeff", ""),  # byte-order mark
    ("\r\n", "\n"),
    *((line_end, "\n") for line_end in "\r\x85\u2028\u2029"),
    *((no_break_space, " ") for no_break_space in "\xa0\u2007\u202f"),
)
_DOCUMENTS = (b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")
_LABELS = {" ": "␣", "\n": "⏎", "\t": "⇨"}
_MOST_SHRINKAGE = 4  # cleaning may join this many code points into one
_LONG_RUN_OF_MARKS = 32


def clean(text: str, longest: int, name: Words, trim: bool = False) -> str:
    """No BOM, one kind of line end, plain spaces, NFC. `trim` drops trailing blanks and blank lines."""
    if isinstance(text, str) and len(text) > longest * _MOST_SHRINKAGE:
        raise Refusal("too_long", field=name, limit=longest)
    Text(longest * _MOST_SHRINKAGE)(text, name)
    for old, new in REPLACEMENTS:
        text = text.replace(old, new)
    text = _composed(text)
    if trim:
        text = "\n".join([line.rstrip(" \t\u3000") for line in text.split("\n")]).rstrip("\n")
    if len(text) > longest:
        raise Refusal("too_long", field=name, limit=longest)
    return text


def _composed(text: str) -> str:
    """NFC. Python orders a run of combining marks in quadratic time, so long runs are sorted beforehand."""
    if unicodedata.is_normalized("NFC", text):
        return text
    decomposed = {character: unicodedata.normalize("NFD", character) for character in set(text)}
    marks = {ord(character): parts for character, parts in decomposed.items() if unicodedata.combining(parts[0])}
    if marks:
        long_run = f"[{''.join(map(chr, marks))}]{{{_LONG_RUN_OF_MARKS},}}"
        text = re.sub(long_run, lambda run: "".join(sorted(run[0].translate(marks), key=unicodedata.combining)), text)
    return unicodedata.normalize("NFC", text)


def decode(data: bytes, encoding: str = "utf-8") -> str:
    """A text file's characters, in the encoding that the user named. Nothing is guessed."""
    if len(data) > MAX_TEXT_BYTES:
        raise Refusal("file_too_large", limit=MAX_TEXT_BYTES // MIB)
    if data.startswith(_DOCUMENTS):
        raise Refusal("not_plain_text")
    try:
        text = data.decode(encoding)
    except UnicodeError:
        raise Refusal("wrong_encoding", encoding=encoding.upper()) from None
    except (LookupError, TypeError, ValueError):
        raise Refusal("unknown_encoding", encoding=shown(encoding)) from None
    if "\0" in text:  # English in UTF-16 is also valid UTF-8, with a NUL after every letter
        raise Refusal("nul_in_text", encoding=encoding.upper())
    return text


def label(character: str) -> str:
    """A form of the character that can be seen on its own."""
    if len(character) > 1 or character in _LABELS:
        return _LABELS.get(character, character)
    category = unicodedata.category(character)
    if category in ("Cc", "Cf", "Co", "Zs", "Zl", "Zp") or "\ufe00" <= character <= "\ufe0f":
        return code_point(character)
    return "◌" + character if category.startswith("M") else character


def code_point(character: str) -> str:
    return f"U+{ord(character):04X}" if len(character) == 1 else ""
