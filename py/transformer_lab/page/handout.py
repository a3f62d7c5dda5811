"""What "Save as page" embeds: a line of JSON, then an experiment file, compressed under zlib's checksum."""

import json
import zlib
from dataclasses import replace
from typing import Any

from ..errors import Refusal
from ..experiment import strict_json
from ..experiment.reading import read_experiment
from ..experiment.worksheet import Worksheet
from ..experiment.workspace import Workspace
from ..experiment.writing import write_experiment
from ..lab.classroom import checked_lesson
from ..lessons.reading import BUILT_IN
from ..limits import MAX_EXPERIMENT_BYTES, MAX_LESSON_BYTES
from ..rules import Choice, Maybe, Record, Text
from ..words import Words
from .state import Page

TITLE, INSTRUCTIONS = Text(200), Text(4000)
HEADER = Record(
    {
        "title": TITLE,
        "instructions": INSTRUCTIONS,
        "lesson": Maybe(Choice(BUILT_IN)),
        "lesson_file": Maybe(Text(MAX_LESSON_BYTES)),
    }
)
MAX_HEADER_BYTES = 3 * MAX_LESSON_BYTES  # quoting the lesson's file at most doubles it


def write(page: Page, title: str, instructions: str, lesson: str | None) -> bytes:
    """The teacher's worksheet, generated texts, test text and console code stay behind."""
    room = page.classroom
    Maybe(Choice(tuple(room.lessons)))(lesson, "lesson")
    header = {
        "title": TITLE(title, Words("The title", "标题")).strip(),
        "instructions": INSTRUCTIONS(instructions, Words("The instructions", "说明")).strip(),
        "lesson": lesson if lesson in BUILT_IN else None,
        "lesson_file": room.added[lesson][1].decode() if lesson in room.added else None,
    }
    edits = tuple(edit._replace(code="") for edit in room.experiment.edits)  # that weights were edited is still said
    experiment = replace(room.experiment, generated=(), evaluation=None, edits=edits)
    document = json.dumps(header, ensure_ascii=False) + "\n" + write_experiment(experiment, Worksheet())
    return zlib.compress(document.encode(), 1)


def start(page: Page, data: bytes, language: str) -> dict[str, Any]:
    """Begin on the handout, with nothing to undo and nothing unsaved. A damaged one changes nothing."""
    try:
        line, _, document = _inflated(data).partition(b"\n")
        header = HEADER(strict_json.parse(line, MAX_HEADER_BYTES), "")
        experiment, _ = read_experiment(document)
        file = header["lesson_file"] and header["lesson_file"].encode()
        own = checked_lesson(file) if file else None
    except (Refusal, zlib.error):
        raise Refusal("damaged_handout") from None
    room = page.classroom
    room.workspace = Workspace(experiment)
    if own:
        room.add(own, file)
    if lesson := own.id if own else header["lesson"]:
        room.enter(lesson, language)
    return {"title": header["title"], "instructions": header["instructions"], "lesson": lesson}


def _inflated(data: bytes) -> bytes:
    stream = zlib.decompressobj()
    whole = stream.decompress(data, MAX_HEADER_BYTES + MAX_EXPERIMENT_BYTES)
    if not stream.eof:
        raise zlib.error
    return whole
