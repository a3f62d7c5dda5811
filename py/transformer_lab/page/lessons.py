"""The Lessons tab: what it shows, and what its buttons do."""

from typing import Any

from ..experiment.worksheet import NAME
from ..jobs import Job
from ..lab.classroom import checked_lesson
from ..lab.lesson_progress import CHANGED, LessonProgress, is_built_like
from ..lessons.lesson import all_hold, filled
from ..lessons.reading import BUILT_IN
from ..limits import MAX_EXPLANATION
from ..words import Words
from .state import Page


def state(page: Page) -> dict[str, Any]:
    room = page.classroom
    listed = [
        {"id": name, "title": lesson.title, "summary": lesson.summary, "begun": bool(room.prediction(lesson))}
        | {"number": BUILT_IN.index(name) + 1 if name in BUILT_IN else None}
        for name, lesson in room.lessons.items()
    ]
    return {
        "lessons": listed,
        "name": room.worksheet.name,
        "answers": {answer.lesson: answer._asdict() for answer in room.worksheet.answers},
        "longest": {"name": NAME.longest, "explanation": MAX_EXPLANATION},
        "open": room.sitting and _open(page, room.sitting),
    }


def _open(page: Page, sitting: LessonProgress) -> dict[str, Any]:
    """Only as much of the lesson as the learner has reached."""
    lesson, values, experiment = sitting.lesson, sitting.values, page.classroom.experiment
    prediction, steps = page.classroom.prediction(lesson), []
    for index, step in enumerate(lesson.steps[: sitting.at + 1] if prediction else ()):
        result = sitting.results[index] if index < len(sitting.results) else None
        passed = result is not None and all_hold(step.until, values)
        said: Words | None = result and filled(step.retry if step.retry and not passed else step.result, values)
        steps.append(
            {name: getattr(step, name) for name in ("title", "figures", "button", "train_to")}
            | {"text": filled(step.text, values), "result": said, "passed": passed}
            | {"departure": result and result.departure}
        )
    as_planned = is_built_like(experiment, sitting.plan)
    will_rebuild = sitting.step is None or sitting.step.rebuild is not None
    return {name: getattr(lesson, name) for name in ("id", "title", "intro", "figures", "question", "explain")} | {
        "choices": [choice._asdict() for choice in lesson.choices],
        "prediction": prediction,
        "steps": steps,
        "step_count": len(lesson.steps),
        "partway": sitting.is_partway(experiment),
        "changed": None if will_rebuild or as_planned else CHANGED,
        "outcome": None if sitting.step or not prediction else sitting.outcome()._asdict(),
    }


def add(page: Page, data: bytes) -> str:
    lesson = checked_lesson(data)
    page.classroom.add(lesson, data)
    return lesson.id


def enter(page: Page, lesson: str, language: str) -> None:
    page.classroom.enter(lesson, language)


def leave(page: Page) -> None:
    page.classroom.give_back()


def start_again(page: Page, language: str) -> None:
    page.classroom.start_again(language)


def predict(page: Page, choice: str, language: str) -> None:
    page.classroom.predict(choice, language)


def prepare(page: Page) -> int:
    return page.classroom.prepare_step()


def measure(page: Page) -> Job[None]:
    sitting = page.classroom.sitting
    if sitting and sitting.step and sitting.step.generate is not None:
        page.lab.scrub(None)
        yield from page.lab.generate_job(**sitting.step.generate)
    yield from page.classroom.measure_step()


def advance(page: Page, language: str) -> None:
    page.classroom.advance(language)


def write(page: Page, lesson: str, text: str) -> None:
    """A lesson's explanation or, with no lesson, the student's name."""
    if lesson:
        page.classroom.write_explanation(lesson, text)
    else:
        page.classroom.write_name(text)
