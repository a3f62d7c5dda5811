"""Reads a lesson file, as strictly as an experiment. Nothing in it is ever run."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

from .. import limits
from ..errors import Refusal
from ..examples.catalogue import EXAMPLES
from ..experiment import strict_json
from ..rules import Choice, ListOf, Maybe, Name, Number, Record, Rule, Text, anything, flag, quoted, whole
from ..words import Words
from .lesson import COMPARISONS, PLACEHOLDER, Condition, Lesson, Option, Rebuild, Setup, Step, Verdict
from .measures import MEASURES

FORMAT, VERSION = "micro-transformer-lab-lesson", 2
BUILT_IN = ("next-character", "attention", "positions", "sampling", "memorising", "induction")
FIGURES = ("prompt", "switches", "attention", "next", "training", "heads", "importance", "sampling", "generate")
SWITCHES = ("look_ahead", "no_positions", "zeroed_head")
MOST_VALUES = 12


def _name(value: Any, name: Name) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", value):
        raise Refusal("lesson_name", field=name, value=quoted(value))
    return value


def _both(rule: Rule) -> Rule:
    """One value for both languages, or {"en": …, "zh": …}."""

    def check(value: Any, name: Name) -> Any:
        if isinstance(value, dict):
            return Record({"en": rule, "zh": rule}, Words)(value, name)
        return Words(rule(value, name), value)

    return check


def _words(longest: int) -> Rule:
    def check(value: Any, name: Name) -> Any:
        if not Text(longest)(value, name).strip():
            raise Refusal("missing_field", field=name)
        return value

    return _both(check)


def _some_of(table: limits.Table, names: Iterable[str]) -> Rule:
    def given(**values: Any) -> dict[str, Any]:
        return {name: value for name, value in values.items() if value is not ...}

    fields = {name: table[name].rule for name in names}
    return Record(fields, given, dict.fromkeys(fields, ...))


def _measures(value: Any, name: Name) -> dict[str, str]:
    if not isinstance(value, dict) or len(value) > MOST_VALUES:
        raise Refusal("lesson_measures", field=name, limit=MOST_VALUES)
    return {_name(key, name): Choice(tuple(MEASURES))(kind, f"{name}.{key}") for key, kind in value.items()}


def _condition(value: Any, name: Name) -> Condition:
    left, comparison, bound = ListOf(anything, 3, 3)(value, name)
    bound = (_name if isinstance(bound, str) else Number(-1e9, 1e9))(bound, f"{name}[2]")
    return Condition(_name(left, f"{name}[0]"), Choice(tuple(COMPARISONS))(comparison, f"{name}[1]"), bound)


LINE, PASSAGE = _words(200), _words(1000)
FIGURE_LIST, CONDITIONS = ListOf(Choice(FIGURES), 5), ListOf(_condition, 12, 1)
SETTINGS = _some_of(limits.RECIPE | limits.DATA, limits.RECIPE | limits.DATA)
CHARACTERS = Maybe(whole(limits.MIN_CORPUS, limits.MAX_CORPUS))
SETUP = Record(
    {
        "example": _both(Choice(tuple(EXAMPLES))),
        "corpus": _words(limits.MAX_CORPUS),
        "characters": CHARACTERS,
        "trained": flag,
        "settings": SETTINGS,
        "prompt": _words(limits.MAX_PROMPT),
    },
    Setup,
    dict.fromkeys(("corpus", "characters", "prompt"))
    | {"example": Words("english", "default"), "trained": False, "settings": {}},
)
STEP = Record(
    {
        "title": LINE,
        "text": PASSAGE,
        "figures": FIGURE_LIST,
        "show": _some_of(limits.CONTROLS, ("prompt", "query", "layer", "head", *SWITCHES)),
        "button": _words(60),
        "needs": Choice(SWITCHES),
        "rebuild": Record({"characters": CHARACTERS, "settings": SETTINGS}, Rebuild, Rebuild(None, {})._asdict()),
        "train_to": limits.CONTROLS["steps"].rule,
        "generate": _some_of(limits.SAMPLING, limits.SAMPLING),
        "measure": _measures,
        "until": CONDITIONS,
        "retry": PASSAGE,
        "result": PASSAGE,
    },
    Step,
    dict.fromkeys(("needs", "rebuild", "generate", "retry")) | {"show": {}, "train_to": 0, "measure": {}, "until": ()},
)
LESSON = Record(
    {
        "format": anything,
        "version": whole(VERSION, VERSION),
        "id": _name,
        "title": LINE,
        "summary": LINE,
        "experiment": SETUP,
        "intro": PASSAGE,
        "figures": FIGURE_LIST,
        "question": PASSAGE,
        "choices": ListOf(Record({"id": _name, "text": LINE}, Option), 6, 2),
        "steps": ListOf(STEP, 10, 1),
        "verdicts": ListOf(Record({"when": CONDITIONS, "supports": _name, "text": PASSAGE}, Verdict), 10, 1),
        "otherwise": PASSAGE,
        "explain": PASSAGE,
    },
    lambda **fields: Lesson(*(fields[name] for name in Lesson._fields)),
)


def read_lesson(document: str | bytes) -> Lesson:
    fields = strict_json.parse(document, limits.MAX_LESSON_BYTES)
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise Refusal("not_a_lesson", format=FORMAT)
    try:
        lesson: Lesson = LESSON(_upgraded(fields), "")
        _check_agreement(lesson)
    except Refusal as refusal:
        raise Refusal("damaged_lesson", reason=refusal.words) from None
    return lesson


def _upgraded(fields: dict[str, Any]) -> dict[str, Any]:
    """In version 1 the held-out text was always the end of the corpus. Nothing else has changed its meaning."""
    version, setup = fields.get("version"), fields.get("experiment")
    if type(version) is not int or version != 1:
        return fields
    if isinstance(setup, dict) and not setup.get("trained") and isinstance(setup.get("settings", {}), dict):
        fields = fields | {"experiment": setup | {"settings": {"held_out": "end"} | setup.get("settings", {})}}
    return fields | {"version": 2}


@cache
def built_in(name: str) -> Lesson:
    return read_lesson(files(__package__).joinpath(f"{name}.json").read_bytes())


def _check_agreement(lesson: Lesson) -> None:
    """Every value is measured once, before it is used, and every verdict supports a real choice."""
    setup, choices = lesson.experiment, tuple(choice.id for choice in lesson.choices)
    if len(set(choices)) < len(choices):
        raise Refusal("repeated_field", field="choices.id")
    if setup.trained and (setup.corpus or setup.characters or setup.settings):
        raise Refusal("inconsistent", field="experiment.trained", other="corpus, characters, settings")
    if setup.trained and not all(EXAMPLES[example].trained for example in setup.example):
        raise Refusal("inconsistent", field="experiment.trained", other="experiment.example")
    known: set[str] = set()

    def check_names(field: str, conditions: tuple[Condition, ...], *texts: Words | None) -> None:
        used = [name for words in filter(None, texts) for name in PLACEHOLDER.findall("\n".join(words))]
        used += [name for each in conditions for name in (each.name, each.bound) if isinstance(name, str)]
        if unknown := [name for name in used if name not in known]:
            raise Refusal("lesson_value", field=field, name=quoted(unknown[0]))

    for index, step in enumerate(lesson.steps):
        field = f"steps[{index}]"
        if repeated := known & step.measure.keys():
            raise Refusal("repeated_field", field=f"{field}.measure.{min(repeated)}")
        if bool(step.until) != bool(step.retry):
            raise Refusal("missing_field", field=f"{field}.{'retry' if step.until else 'until'}")
        if step.needs and step.rebuild:  # a rebuild puts the switches back
            raise Refusal("inconsistent", field=f"{field}.needs", other=f"{field}.rebuild")
        check_names(f"{field}.text", (), step.text)
        known |= step.measure.keys()
        check_names(field, step.until, step.result, step.retry)
    for index, verdict in enumerate(lesson.verdicts):
        Choice(choices)(verdict.supports, f"verdicts[{index}].supports")
        check_names(f"verdicts[{index}]", verdict.when, verdict.text)
    check_names("otherwise", (), lesson.otherwise)
