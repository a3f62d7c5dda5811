"""One training run, with held-out scoring and snapshots taken along the way."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..analysis.probe import Probe
from ..analysis.scoring import score
from ..errors import Refusal
from ..experiment.workspace import Workspace
from ..jobs import Job, Progress, Stop, within_progress
from ..limits import MAX_TOTAL_STEPS, TUNABLE
from ..training.engine import Engine
from ..training.state import History, Run, Score
from ..training.trainer import Trainer

SCORING_INTERVALS = (25, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 100_000)
STEPS_PER_SCORED_BATCH = 8  # scoring a batch costs a third of a step, so scoring adds about 4%


class TrainResult(NamedTuple):
    step: int
    loss: float | None  # of the last batch
    held_out_loss: float | None
    accuracy: float | None
    remaining: int  # steps not taken, if the run was stopped


class TrainingRun:
    """The trainer's state lives in the engine's buffers. `publish` copies it out, only when someone looks."""

    def __init__(self, workspace: Workspace, engine: Engine, steps: int) -> None:
        experiment = workspace.experiment
        source, recipe, start = experiment.source, experiment.recipe, experiment.state.step
        if start + steps > MAX_TOTAL_STEPS:
            raise Refusal("too_many_steps", limit=MAX_TOTAL_STEPS, left=MAX_TOTAL_STEPS - start)
        settings = {name: getattr(recipe, name) for name in TUNABLE}
        self._runs = experiment.history.with_run(Run(start, steps, engine.name, settings)).runs
        self._workspace, self._engine, self._before = workspace, engine, experiment
        self._trainer = Trainer(source, recipe, experiment.state, experiment.history, engine, steps)
        self._scores, self._best, self._score = list(experiment.history.scores), experiment.best, experiment.score
        self._lowest = min((each.loss for each in self._scores), default=float("inf"))
        self._fixed = source.fixed_windows(recipe.windows)
        # Scores fall on fixed steps, so that the best step does not depend on how runs were cut.
        least = STEPS_PER_SCORED_BATCH * len(self._fixed.inputs) / recipe.batch
        self._interval = next(n for n in SCORING_INTERVALS if n >= least) if source.holds_out else 2 * MAX_TOTAL_STEPS
        self._published: tuple[int, Score | None] = (start, self._score)
        self._changes_before = workspace.changes

    def job(self) -> Job[TrainResult]:
        trainer, timeline = self._trainer, self._workspace.timeline
        start, total = trainer.state.step, trainer.end - trainer.state.step
        try:
            yield 0, total
            yield from self._score_if_due((0, total))
            timeline.record(start, trainer.state.weights)
            for step in trainer.steps():
                if step % timeline.stride == 0:
                    timeline.record(step, trainer.state.weights)
                yield step - start, total
                if step % self._interval == 0:
                    yield from self._score_if_due((step - start, total))
            yield from self._score_present((total, total))
        except Stop:
            pass
        except Refusal:
            timeline.forget_from(trainer.state.step)
            raise
        finally:
            self.publish()
        return self._result()

    def publish(self) -> None:
        trainer, workspace, before = self._trainer, self._workspace, self._before
        step = trainer.state.step
        if self._published == (step, self._score):
            return
        self._published = (step, self._score)
        present = workspace.experiment
        if step == before.state.step:  # stopped or diverged at once: there is nothing to undo
            workspace.experiment = replace(before, view=present.view, sampling=present.sampling)
            workspace.changes = self._changes_before
            return
        if workspace.changes is self._changes_before:
            workspace.commit("train", present)
        history = History(trainer.loss, trainer.gradient_norm, tuple(self._scores), self._runs).until(step)
        best = self._best if self._best and self._best.step <= step else None
        state = best if best and best.step == step else trainer.state.detached()
        latest = self._score if self._score and self._score.step == step else None
        workspace.experiment = replace(present, state=state, history=history, score=latest, best=best)
        workspace.unsaved = True

    def _score_present(self, progress: Progress) -> Iterator[Progress]:
        state = self._trainer.state
        if self._score is None or self._score.step != state.step:
            probe = Probe(self._before, self._engine, state.weights)
            self._score = Score(state.step, *(yield from within_progress(score(probe, self._fixed), progress)))

    def _score_if_due(self, progress: Progress) -> Iterator[Progress]:
        state = self._trainer.state
        if state.step % self._interval or (self._scores and self._scores[-1].step == state.step):
            return
        yield from self._score_present(progress)
        assert self._score is not None
        if self._before.source.holds_out and self._score.loss < self._lowest:
            self._lowest, self._best = self._score.loss, state.detached()
        self._scores.append(self._score)

    def _result(self) -> TrainResult:
        experiment = self._workspace.experiment
        step, losses = experiment.state.step, experiment.history.loss
        held_out = experiment.score if experiment.source.holds_out else None
        loss = float(losses[-1]) if step else None
        return TrainResult(
            step, loss, held_out and held_out.loss, held_out and held_out.accuracy, self._trainer.end - step
        )
