"""The Lessons tab: what it shows, and what its buttons do."""

from typing import NamedTuple

from ..commands import change, control, view
from ..experiment.worksheet import NAME, Answer
from ..jobs import Job
from ..lab.classroom import Classroom, checked_lesson
from ..lab.lab import Lab
from ..lab.lesson_progress import CHANGED, LessonProgress, Outcome, is_built_like
from ..lab.state import OWN
from ..lessons.lesson import Option, all_hold, filled
from ..lessons.reading import BUILT_IN
from ..limits import MAX_EXPLANATION
from ..words import Words


class ListedLesson(NamedTuple):
    id: str
    title: Words
    summary: Words
    begun: bool
    number: int | None  # None for a teacher's own lesson


class ReachedStep(NamedTuple):
    title: Words
    text: Words
    figures: tuple[str, ...]
    button: Words
    train_to: int
    result: Words | None
    passed: bool
    departure: Words | None


class OpenLesson(NamedTuple):
    """Only as much of the lesson as the learner has reached."""

    id: str
    title: Words
    intro: Words
    figures: tuple[str, ...]
    question: Words
    choices: tuple[Option, ...]
    prediction: str | None
    steps: list[ReachedStep]
    step_count: int
    partway: bool  # the step's training has begun, and is not finished
    changed: Words | None
    outcome: Outcome | None
    explain: Words


class Course(NamedTuple):
    lessons: list[ListedLesson]
    name: str
    answers: dict[str, Answer]
    longest: dict[str, int]
    open: OpenLesson | None


@view
def course(lab: Lab) -> Course:
    room, worksheet = Classroom(lab.state), lab.state.worksheet
    numbers = {name: number for number, name in enumerate(BUILT_IN, 1)}
    return Course(
        lessons=[
            ListedLesson(name, lesson.title, lesson.summary, bool(room.prediction(lesson)), numbers.get(name))
            for name, lesson in room.lessons.items()
        ],
        name=worksheet.name,
        answers={answer.lesson: answer for answer in worksheet.answers},
        longest={"name": NAME.longest, "explanation": MAX_EXPLANATION},
        open=_open(room, room.progress) if room.progress else None,
    )


def _open(room: Classroom, progress: LessonProgress) -> OpenLesson:
    lesson, experiment, prediction = progress.lesson, room.state.experiment, room.prediction(progress.lesson)
    reached = min(progress.at + 1, len(lesson.steps)) if prediction else 0
    will_rebuild = progress.step is None or progress.step.rebuild is not None
    return OpenLesson(
        **{name: getattr(lesson, name) for name in OpenLesson._fields if name in lesson._fields and name != "steps"},
        prediction=prediction,
        steps=[_reached(progress, index) for index in range(reached)],
        step_count=len(lesson.steps),
        partway=progress.is_partway(experiment),
        changed=None if will_rebuild or is_built_like(experiment, progress.plan) else CHANGED,
        outcome=None if progress.step or not prediction else progress.outcome(),
    )


def _reached(progress: LessonProgress, index: int) -> ReachedStep:
    step, values = progress.lesson.steps[index], progress.values
    result = progress.results[index] if index < len(progress.results) else None
    passed = result is not None and all_hold(step.until, values)
    said = filled(step.retry if step.retry and not passed else step.result, values) if result else None
    text, departure = filled(step.text, values), result.departure if result else None
    return ReachedStep(step.title, text, step.figures, step.button, step.train_to, said, passed, departure)


@change
def add(lab: Lab, data: bytes) -> str:
    Classroom(lab.state).add(file := checked_lesson(data))
    return file.lesson.id


@change
def enter(lab: Lab, lesson: str, language: str) -> None:
    Classroom(lab.state).enter(lesson, language)


@change
def leave(lab: Lab) -> None:
    lab.state.switch(OWN)


@change
def start_again(lab: Lab, language: str) -> None:
    Classroom(lab.state).start_again(language)


@change
def predict(lab: Lab, choice: str, language: str) -> None:
    Classroom(lab.state).predict(choice, language)


@change
def prepare(lab: Lab) -> int:
    return Classroom(lab.state).prepare_step()


@change
def measure(lab: Lab) -> Job[None]:
    progress = Classroom(lab.state).progress
    if progress and progress.step and progress.step.generate is not None:
        lab.scrub(None)
        yield from lab.generate_job(**progress.step.generate)
    yield from Classroom(lab.state).measure_step()


@change
def advance(lab: Lab, language: str) -> None:
    Classroom(lab.state).advance(language)


@control
def write(lab: Lab, lesson: str, text: str) -> None:
    """A lesson's explanation or, with no lesson, the student's name."""
    if lesson:
        Classroom(lab.state).write_explanation(lesson, text)
    else:
        Classroom(lab.state).write_name(text)
