"""A student's work on the lessons. It holds the words they saw, so it reads without the lessons at hand."""

from typing import NamedTuple

from ..limits import MAX_ANSWER_TEXT, MAX_ANSWERS, MAX_EXPLANATION
from ..rules import ListOf, Maybe, Record, Text, flag

NAME = Text(100)


class Answer(NamedTuple):
    lesson: str  # its id
    title: str = ""
    question: str = ""
    choice: str = ""  # the id of the prediction
    prediction: str = ""
    explanation: str = ""
    verdict: str = ""
    confirmed: bool | None = None  # whether the run bore the prediction out


class Worksheet(NamedTuple):
    name: str = ""
    answers: tuple[Answer, ...] = ()

    def answer(self, lesson: str) -> Answer:
        return next((answer for answer in self.answers if answer.lesson == lesson), Answer(lesson))

    def with_answer(self, answer: Answer) -> "Worksheet":
        answers = {old.lesson: old for old in self.answers} | {answer.lesson: ANSWER(answer._asdict(), "worksheet")}
        return self._replace(answers=ANSWERS([each._asdict() for each in answers.values()], "worksheet"))

    def with_changes(self, before: "Worksheet", after: "Worksheet") -> "Worksheet":
        """This worksheet, plus whatever was written between `before` and `after`."""
        written = tuple(answer for answer in after.answers if answer not in before.answers)
        answers = {answer.lesson: answer for answer in self.answers + written}
        return Worksheet(self.name if after.name == before.name else after.name, tuple(answers.values())[:MAX_ANSWERS])


_SHORT, _LONG = Text(100), Text(MAX_ANSWER_TEXT)
ANSWER = Record(
    {"lesson": _SHORT, "title": Text(200), "question": _LONG, "choice": _SHORT, "prediction": _LONG}
    | {"explanation": Text(MAX_EXPLANATION), "verdict": _LONG, "confirmed": Maybe(flag)},
    Answer,
)
ANSWERS = ListOf(ANSWER, MAX_ANSWERS)
WORKSHEET = Record({"name": NAME, "answers": ANSWERS}, Worksheet)
