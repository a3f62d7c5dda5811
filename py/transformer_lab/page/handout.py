"""What "Save as page" embeds: a line of JSON, then an experiment file, compressed under zlib's checksum."""

import json
import zlib
from dataclasses import replace
from typing import NamedTuple

from ..commands import change, view
from ..errors import Refusal
from ..experiment import strict_json
from ..experiment.reading import read_experiment
from ..experiment.worksheet import Worksheet
from ..experiment.workspace import Workspace
from ..experiment.writing import write_experiment
from ..lab.classroom import Classroom, checked_lesson
from ..lab.lab import Lab
from ..lab.state import OWN
from ..lessons.reading import BUILT_IN
from ..limits import MAX_EXPERIMENT_BYTES, MAX_LESSON_BYTES
from ..rules import Choice, Maybe, Record, Text
from ..words import Words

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


class Handout(NamedTuple):
    title: str
    instructions: str
    lesson: str | None


@view
def write(lab: Lab, title: str, instructions: str, lesson: str | None) -> bytes:
    """The teacher's worksheet, generated texts, test text and console code stay behind."""
    room, saved, files = Classroom(lab.state), lab.state.saved, lab.state.work.lesson_files
    Maybe(Choice(tuple(room.lessons)))(lesson, "lesson")
    header = {
        "title": TITLE(title, Words("The title", "标题")).strip(),
        "instructions": INSTRUCTIONS(instructions, Words("The instructions", "说明")).strip(),
        "lesson": lesson if lesson in BUILT_IN else None,
        "lesson_file": files[lesson].document.decode() if lesson and lesson in files else None,
    }
    edits = tuple(edit._replace(code="") for edit in saved.experiment.edits)  # that weights were edited is still said
    experiment = replace(saved.experiment, generated=(), evaluation=None, edits=edits)
    document = (
        json.dumps(header, ensure_ascii=False)
        + "\n"
        + write_experiment(saved._replace(experiment=experiment, worksheet=Worksheet()))
    )
    return zlib.compress(document.encode(), 1)


@change
def start(lab: Lab, data: bytes, language: str) -> Handout:
    """Begin on the handout, with nothing to undo and nothing unsaved. A damaged one changes nothing."""
    try:
        line, _, document = _inflated(data).partition(b"\n")
        header = HEADER(strict_json.parse(line, MAX_HEADER_BYTES), "")
        saved = read_experiment(document)
        file = header["lesson_file"] and header["lesson_file"].encode()
        own = checked_lesson(file) if file else None
    except (Refusal, zlib.error):
        raise Refusal("damaged_handout") from None
    room = Classroom(lab.state)
    lab.state.switch(OWN, Workspace.of(saved))
    if own:
        room.add(own)
    if lesson := own.lesson.id if own else header["lesson"]:
        room.enter(lesson, language)
    return Handout(header["title"], header["instructions"], lesson)


def _inflated(data: bytes) -> bytes:
    stream = zlib.decompressobj()
    whole = stream.decompress(data, MAX_HEADER_BYTES + MAX_EXPERIMENT_BYTES)
    if not stream.eof:
        raise zlib.error
    return whole
