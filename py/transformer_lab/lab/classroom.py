"""A bench that lessons can borrow. Each lesson keeps its own workspace, so leaving one loses nothing."""

from contextlib import suppress
from typing import Any

from ..errors import Refusal
from ..experiment.experiment import Experiment
from ..experiment.worksheet import NAME, Answer, Worksheet
from ..experiment.workspace import Workspace
from ..jobs import Job
from ..lessons.lesson import Lesson, Step
from ..lessons.measures import Subject, measure
from ..lessons.reading import BUILT_IN, SWITCHES, built_in, read_lesson
from ..limits import CONTROLS, MAX_ANSWER_TEXT, MAX_EXPLANATION
from ..rules import Choice, Text
from ..words import Words
from .bench import Bench
from .lesson_progress import LessonProgress, Result, is_built_like, rehearse, set_up


def checked_lesson(document: bytes) -> Lesson:
    """A teacher's lesson, sound enough to teach."""
    lesson = read_lesson(document)
    if lesson.id in BUILT_IN:
        raise Refusal("lesson_id_taken", id=lesson.id)
    rehearse(lesson)
    return lesson


class Classroom(Bench):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.added: dict[str, tuple[Lesson, bytes]] = {}  # teachers' lessons, each with its file
        self.sittings: dict[str, LessonProgress] = {}

    @property
    def lessons(self) -> dict[str, Lesson]:
        return {name: lesson for name, (lesson, _) in self.added.items()} | {name: built_in(name) for name in BUILT_IN}

    @property
    def sitting(self) -> LessonProgress | None:
        """Of the lesson that has the bench."""
        return next((each for each in self.sittings.values() if each.workspace is self.workspace), None)

    @property
    def workspaces(self) -> list[Workspace]:
        return [self.parked or self.workspace, *(sitting.workspace for sitting in self.sittings.values())]

    # An opened experiment, or one built on new data, is the user's own work: it belongs on their own bench.

    def open(self, experiment: Experiment, worksheet: Worksheet | None = None) -> None:
        self._leave_for_own_work()
        super().open(experiment, worksheet)

    def commit(self, name: str, experiment: Experiment, worksheet: Worksheet | None = None) -> None:
        if experiment.source is not self.workspace.experiment.source:
            self._leave_for_own_work()
        super().commit(name, experiment, worksheet)

    def _leave_for_own_work(self) -> None:
        if self._code is None:  # console code is one change of one workspace
            self.give_back()

    # Choosing a lesson

    def add(self, lesson: Lesson, document: bytes) -> None:
        """A changed file replaces the lesson that has its id."""
        self.added[lesson.id] = lesson, document

    def enter(self, name: str, language: str) -> None:
        lessons = self.lessons
        lesson, sitting = lessons[Choice(tuple(lessons))(name, "lesson")], self.sittings.get(name)
        if sitting is None:
            plan = set_up(lesson.experiment, language, self.experiment.controls.engine)
            self.borrow(plan)
            self.sittings[name] = LessonProgress(lesson, language, self.workspace, plan, recorded=self._recorded(name))
            return
        self.borrow(sitting.workspace.experiment)
        self.workspace = sitting.workspace
        if sitting.lesson != lesson or sitting.recorded != self._recorded(name):  # another file was opened since
            self.start_again(language)

    def start_again(self, language: str) -> None:
        """The prediction stands, and so does an earlier verdict until there is a new one."""
        name = self._present().lesson.id
        lesson = self.lessons[name]
        plan = set_up(lesson.experiment, language, self.experiment.controls.engine)
        super().commit("rebuild", plan)
        self.sittings[name] = LessonProgress(lesson, language, self.workspace, plan, recorded=self._recorded(name))
        if self.prediction(lesson):
            self._arrive()

    # Going through it

    def prediction(self, lesson: Lesson) -> str | None:
        choice = self.worksheet.answer(lesson.id).choice
        return choice if any(choice == option.id for option in lesson.choices) else None

    def predict(self, choice: str, language: str) -> None:
        lesson = self._present().lesson
        if self.prediction(lesson):
            raise Refusal("prediction_locked")
        texts = dict(lesson.choices)
        said = {"title": lesson.title, "question": lesson.question}
        said["prediction"] = texts[Choice(tuple(texts))(choice, "choice")]
        words = {field: both.in_language(language) for field, both in said.items()}
        self._record(choice=choice, verdict="", confirmed=None, **words)
        self._arrive()

    def prepare_step(self) -> int:
        """Make the step's rebuild, unless it has been made. Gives the training steps that are still to take."""
        sitting, step = self._present_step()
        switched = [name for name in SWITCHES if getattr(self.experiment.controls, name) is not CONTROLS[name].default]
        if step.needs and switched != [step.needs]:  # with two at once, neither could be blamed
            raise Refusal("lesson_needs", switch=CONTROLS[step.needs].label)
        if step.rebuild:
            plan = set_up(sitting.lesson.setup_after(sitting.at + 1), sitting.language, self.experiment.controls.engine)
            if not is_built_like(self.experiment, plan):
                super().commit("rebuild", plan)
            sitting.plan = plan
        sitting.begun = sitting.at
        return max(0, step.train_to - self.experiment.state.step)

    def measure_step(self) -> Job[None]:
        sitting, step = self._present_step()
        self.scrubbed = None
        subject, values = Subject(self.experiment, self.predictor()), {}
        for name, kind in step.measure.items():
            values[name] = yield from measure(subject, kind)
        sitting.results[sitting.at :] = [Result(values, sitting.departure(subject.experiment))]

    def advance(self, language: str) -> None:
        sitting, _ = self._present_step()
        if len(sitting.results) <= sitting.at:
            raise Refusal("lesson_moved_on")
        sitting.at += 1
        self._arrive()
        if sitting.step is None:
            text, supports = sitting.outcome()
            confirmed = None if supports is None else supports == self.prediction(sitting.lesson)
            self._record(verdict=text.in_language(language)[:MAX_ANSWER_TEXT], confirmed=confirmed)

    # The worksheet

    def write_name(self, name: str) -> None:
        self.worksheet = self.worksheet._replace(name=NAME(name, Words("The name", "姓名")))

    def write_explanation(self, lesson: str, text: str) -> None:
        text = Text(MAX_EXPLANATION)(text, Words("The explanation", "解释"))
        self.worksheet = self.worksheet.with_answer(self.worksheet.answer(lesson)._replace(explanation=text))

    def _recorded(self, name: str) -> Answer:
        return self.worksheet.answer(name)._replace(explanation="")

    def _record(self, **fields: Any) -> None:
        sitting = self._present()
        self.worksheet = self.worksheet.with_answer(self.worksheet.answer(sitting.lesson.id)._replace(**fields))
        sitting.recorded = self._recorded(sitting.lesson.id)

    def _arrive(self) -> None:
        """Move the controls to where the step wants them, if the model still has such a layer and head."""
        if step := self._present().step:
            controls = self.experiment.controls
            controls = (controls._replace(query=None) if "prompt" in step.show else controls)._replace(**step.show)
            with suppress(Refusal):
                controls.check(self.experiment.config)
                self.amend(controls=controls)

    def _present(self) -> LessonProgress:
        if (sitting := self.sitting) is None:
            raise Refusal("lesson_moved_on")
        return sitting

    def _present_step(self) -> tuple[LessonProgress, Step]:
        sitting = self._present()
        if sitting.step is None or not self.prediction(sitting.lesson):
            raise Refusal("lesson_moved_on")
        return sitting, sitting.step
