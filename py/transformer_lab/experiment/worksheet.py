"""A student's work on the lessons and exercises. It holds the words they saw, so it reads without them at hand."""

import unicodedata
from typing import NamedTuple, TypeVar

from ..errors import Refusal
from ..limits import MAX_ANSWER_TEXT, MAX_ANSWERS, MAX_EXERCISE_CODE, MAX_EXPLANATION
from ..rules import Field, ListOf, Maybe, Record, Text, flag, whole

NAME, CODE = Text(100), Text(MAX_EXERCISE_CODE)


class Answer(NamedTuple):
    lesson: str  # its id
    title: str = ""
    question: str = ""
    choice: str = ""  # the id of the prediction
    prediction: str = ""
    explanation: str = ""
    verdict: str = ""
    confirmed: bool | None = None  # whether the run bore the prediction out
    explain: str = ""  # the question that the explanation answers

    def merged(self, other: "Answer") -> "Answer":
        """A verdict goes only with the prediction that it judged."""
        further_on = not self.choice or (self.choice == other.choice and not self.verdict)
        return (other if further_on else self)._replace(explanation=self.explanation or other.explanation)


class Attempt(NamedTuple):
    """Its code is only ever text, until the learner has it in the editor and presses Check."""

    exercise: str  # its id
    title: str = ""
    code: str | None = None  # None until something is typed
    hints: int = 0
    checked: str | None = None  # the code that the next two are about
    was_right: bool = False
    result: str = ""

    @property
    def passed(self) -> bool | None:
        """None if the code has not been checked as it stands."""
        return self.was_right if self.code is not None and self.code == self.checked else None

    @property
    def present_result(self) -> str:
        return "" if self.passed is None else self.result

    def merged(self, other: "Attempt") -> "Attempt":
        further_on = self.code is None or (self.code == other.code and self.passed is None)
        return (other if further_on and other.code is not None else self)._replace(hints=max(self.hints, other.hints))


Entry = TypeVar("Entry", Answer, Attempt)  # each begins with its id


def _with(entries: tuple[Entry, ...], *new: Entry) -> tuple[Entry, ...]:
    by_id = {entry[0]: entry for entry in entries + new}
    if len(by_id) > MAX_ANSWERS:
        raise Refusal("too_many_answers", limit=MAX_ANSWERS)
    return tuple(by_id.values())


def _merged(mine: tuple[Entry, ...], theirs: tuple[Entry, ...]) -> tuple[Entry, ...]:
    by_id = {entry[0]: entry for entry in mine}
    return _with(mine, *(by_id[entry[0]].merged(entry) if entry[0] in by_id else entry for entry in theirs))


def _reverted(now: tuple[Entry, ...], before: tuple[Entry, ...], after: tuple[Entry, ...]) -> tuple[Entry, ...]:
    written = tuple(entry for entry in now if entry not in after)
    return _merged(before, written[: MAX_ANSWERS - len(before)])


class Worksheet(NamedTuple):
    name: str = ""
    answers: tuple[Answer, ...] = ()
    attempts: tuple[Attempt, ...] = ()

    def answer(self, lesson: str) -> Answer:
        return next((answer for answer in self.answers if answer.lesson == lesson), Answer(lesson))

    def attempt(self, exercise: str) -> Attempt:
        return next((attempt for attempt in self.attempts if attempt.exercise == exercise), Attempt(exercise))

    def with_answer(self, answer: Answer) -> "Worksheet":
        return self._replace(answers=_with(self.answers, ANSWER(answer._asdict(), "worksheet")))

    def with_attempt(self, attempt: Attempt) -> "Worksheet":
        return self._replace(attempts=_with(self.attempts, ATTEMPT(attempt._asdict(), "worksheet")))

    def merged(self, other: "Worksheet") -> "Worksheet":
        """What is written here stands, and the other worksheet fills its gaps."""
        name = self.name if self.name.strip() else other.name
        return Worksheet(name, _merged(self.answers, other.answers), _merged(self.attempts, other.attempts))

    def reverted(self, before: "Worksheet", after: "Worksheet") -> "Worksheet":
        """Go back to `before`, taking along what has been written since `after`."""
        return before._replace(
            answers=_reverted(self.answers, before.answers, after.answers),
            attempts=_reverted(self.attempts, before.attempts, after.attempts),
        )

    def same_person(self, other: "Worksheet") -> bool | None:
        """None if only one of the two is signed, and the other has answers that it lacks."""
        mine, theirs = ("".join(unicodedata.normalize("NFKC", each.name).casefold().split()) for each in (self, other))
        if bool(mine) == bool(theirs):
            return mine == theirs
        signed, unsigned = (self, other) if mine else (other, self)
        return {*unsigned.answers, *unsigned.attempts} <= {*signed.answers, *signed.attempts} or None


_SHORT, _TITLE, _LONG = Text(100), Text(200), Text(MAX_ANSWER_TEXT)
ANSWER = Record(
    {
        "lesson": _SHORT,
        "title": _TITLE,
        "question": _LONG,
        "choice": _SHORT,
        "prediction": _LONG,
        "explanation": Text(MAX_EXPLANATION),
        "verdict": _LONG,
        "confirmed": Maybe(flag),
        "explain": Field(_LONG, lacking=""),
    },
    Answer,
)
ATTEMPT = Record(
    {
        "exercise": _SHORT,
        "title": _TITLE,
        "code": Maybe(CODE),
        "hints": whole(0, 100),
        "checked": Maybe(CODE),
        "was_right": flag,
        "result": _LONG,
    },
    Attempt,
)
WORKSHEET = Record(
    {"name": NAME, "answers": ListOf(ANSWER, MAX_ANSWERS), "attempts": Field(ListOf(ATTEMPT, MAX_ANSWERS), lacking=[])},
    Worksheet,
)
