"""One learner's way through one lesson: its experiment, what each step measured, and the verdict."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..data.corpus import clean_corpus
from ..data.kinds import resettled, text_source
from ..data.text import clean_prompt
from ..errors import Refusal
from ..experiment.experiment import DEFAULT_CONTROLS, Controls, Experiment
from ..experiment.saved import Saved
from ..experiment.worksheet import Answer
from ..lessons.lesson import Lesson, Setup, Step, Value, all_hold, filled
from ..limits import DATA, RECIPE, among
from ..model.part import Part
from ..words import Words
from . import building

CHANGED = Words(
    "The model was rebuilt, retuned or edited, so it is not the one that the lesson describes.",
    "模型被重建、改过设置或编辑过，已经不是课程描述的那个模型。",
)
OFF_PLAN = Words(
    "The model was measured at training step {step}, where the lesson expects step {planned}.",
    "测量时模型训练到第 {step} 步，而课程预定的是第 {planned} 步。",
)


class Result(NamedTuple):
    values: dict[str, Value]
    departure: Words | None  # how the run differed from the lesson's plan
    experiment: Experiment
    controls: Controls
    model: Words | None  # the lesson's name for that experiment


class Outcome(NamedTuple):
    text: Words
    supports: str | None  # None: this run decides nothing


@dataclass(frozen=True)
class LessonProgress:
    lesson: Lesson
    language: str  # chose the example, and stays when the page's language changes
    plan: Experiment  # what the lesson last built, before any training of the learner's
    parts: tuple[Part, ...] = ()  # made of the learner's code
    at: int = 0  # the present step; past the last comes the verdict
    begun: int | None = None  # the last step whose button was pressed
    results: tuple[Result, ...] = ()
    recorded: Answer | None = None  # what this way through it last wrote on the worksheet

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.at] if self.at < len(self.lesson.steps) else None

    @property
    def values(self) -> dict[str, Value]:
        return {name: value for result in self.results for name, value in result.values.items()}

    @property
    def model(self) -> Words | None:
        """The lesson's name for the present model."""
        return self.lesson.setup_after(self.at + (self.begun == self.at)).name

    def is_partway(self, experiment: Experiment) -> bool:
        """Whether the present step's training was begun and then stopped."""
        return self.begun == self.at and self.step is not None and experiment.state.step < self.step.train_to

    def departure(self, experiment: Experiment) -> Words | None:
        """Training on past the plan is allowed, except for a model that is meant to be untrained."""
        if not is_built_like(experiment, self.plan):
            return CHANGED
        planned, step = self.plan.state.step, experiment.state.step
        for each in self.lesson.steps[: self.at + 1]:
            planned = max(0 if each.rebuild else planned, each.train_to)
        if step < planned or (step and not planned):
            return OFF_PLAN.filled(step=step, planned=planned)
        return None

    def outcome(self) -> Outcome:
        """A verdict's words assume the lesson's plan, so a run that left it gets the plain numbers."""
        lesson, values = self.lesson, self.values
        plain = filled(lesson.otherwise, values)
        if departure := next((result.departure for result in self.results if result.departure), None):
            return Outcome(Words.joined([departure, plain]), None)
        verdict = next((verdict for verdict in lesson.verdicts if all_hold(verdict.when, values)), None)
        return Outcome(filled(verdict.text, values), verdict.supports) if verdict else Outcome(plain, None)


def is_built_like(experiment: Experiment, plan: Experiment) -> bool:
    data, planned = ((each.content, each.settings) for each in (experiment.source, plan.source))
    return data == planned and experiment.recipe == plan.recipe and not experiment.edits


def set_up(setup: Setup, language: str, engine: str, parts: tuple[Part, ...] = ()) -> Saved:
    name = setup.example.in_language(language)
    if setup.trained:
        start = building.example(name, engine)
    else:
        base = building.example(name, engine, {})
        source = (
            text_source(clean_corpus(setup.corpus.in_language(language))) if setup.corpus else base.experiment.source
        )
        if setup.characters:
            if source.corpus is None:
                raise Refusal("inconsistent", field="characters", other="experiment.example")
            source = source.shortened(setup.characters)
        source = resettled(source, among(DATA, setup.settings))
        settings: dict[str, Any] = {part.slot: part.name for part in parts} | among(RECIPE, setup.settings)
        start = building.rebuilt(base, source, replace(base.experiment.recipe, **settings).with_parts(parts))
    if setup.prompt is None:
        return start
    prompt = clean_prompt(setup.prompt.in_language(language))
    return start._replace(controls=start.controls._replace(prompt=prompt))


def rehearse(lesson: Lesson) -> None:
    """Refuse a lesson now, and not in class, if one of its models cannot be built or lacks a head that it shows."""
    try:
        for language in Words._fields:
            start = set_up(lesson.experiment, language, DEFAULT_CONTROLS.engine)
            for index, step in enumerate(lesson.steps):
                start.controls._replace(**step.show).check(start.experiment.config, f"steps[{index}].show.")
                if step.rebuild:
                    start = set_up(lesson.setup_after(index + 1), language, DEFAULT_CONTROLS.engine)
    except Refusal as refusal:
        raise Refusal("damaged_lesson", reason=refusal.words) from None
