"""A student's work on the lessons. It holds the words they saw, so it reads without the lessons at hand."""

import unicodedata
from typing import NamedTuple

from ..errors import Refusal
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

    def merged(self, other: "Answer") -> "Answer":
        """A verdict goes only with the prediction that it judged."""
        further_on = not self.choice or (self.choice == other.choice and not self.verdict)
        return (other if further_on else self)._replace(explanation=self.explanation or other.explanation)


class Worksheet(NamedTuple):
    name: str = ""
    answers: tuple[Answer, ...] = ()

    def answer(self, lesson: str) -> Answer:
        return next((answer for answer in self.answers if answer.lesson == lesson), Answer(lesson))

    def with_answer(self, answer: Answer) -> "Worksheet":
        answers = {old.lesson: old for old in self.answers} | {answer.lesson: ANSWER(answer._asdict(), "worksheet")}
        return self._replace(answers=ANSWERS([each._asdict() for each in answers.values()], "worksheet"))

    def merged(self, other: "Worksheet") -> "Worksheet":
        """What is written here stands, and the other worksheet fills its gaps."""
        answers = {answer.lesson: answer.merged(other.answer(answer.lesson)) for answer in self.answers}
        answers |= {answer.lesson: answer for answer in other.answers if answer.lesson not in answers}
        if len(answers) > MAX_ANSWERS:
            raise Refusal("too_many_answers", limit=MAX_ANSWERS)
        return Worksheet(self.name if self.name.strip() else other.name, tuple(answers.values()))

    def reverted(self, before: "Worksheet", after: "Worksheet") -> "Worksheet":
        """Go back to `before`, taking along what has been written since `after`."""
        written = [answer for answer in self.answers if answer not in after.answers]
        return before.merged(Worksheet(answers=tuple(written[: MAX_ANSWERS - len(before.answers)])))

    def same_person(self, other: "Worksheet") -> bool | None:
        """None if only one of the two is signed, and the other has answers that it lacks."""
        mine, theirs = ("".join(unicodedata.normalize("NFKC", each.name).casefold().split()) for each in (self, other))
        if bool(mine) == bool(theirs):
            return mine == theirs
        signed, unsigned = (self, other) if mine else (other, self)
        return all(answer in signed.answers for answer in unsigned.answers) or None


_SHORT, _LONG = Text(100), Text(MAX_ANSWER_TEXT)
ANSWER = Record(
    {"lesson": _SHORT, "title": Text(200), "question": _LONG, "choice": _SHORT, "prediction": _LONG}
    | {"explanation": Text(MAX_EXPLANATION), "verdict": _LONG, "confirmed": Maybe(flag)},
    Answer,
)
ANSWERS = ListOf(ANSWER, MAX_ANSWERS)
WORKSHEET = Record({"name": NAME, "answers": ANSWERS}, Worksheet)
