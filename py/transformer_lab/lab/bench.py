"""Holds the live experiment, and keeps it whole while runs, edits and lessons come and go."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from typing import Any

from ..analysis.predictor import Predictor
from ..errors import Refusal
from ..experiment.experiment import Experiment, Snapshot
from ..experiment.worksheet import Worksheet
from ..experiment.workspace import Workspace
from ..jobs import Job, Stop
from ..training.engine import Engine
from .editing import EditableWeights, with_edit_recorded
from .run import TrainingRun, TrainResult


class Bench:
    """Questions may be asked between the slices of a run. A change ends the run first, as Stop would."""

    def __init__(self, experiment: Experiment) -> None:
        self.workspace = Workspace(experiment)
        self.parked: Workspace | None = None  # the user's own, while a lesson has the bench
        self.worksheet = self.saved_worksheet = Worksheet()
        self._scrubbed: Snapshot | None = None  # held here, because a run may thin it out of the timeline
        self._engine = Engine()
        self._run: TrainingRun | None = None
        self._editable: EditableWeights | None = None
        self._code: str | None = None  # the console code that is running

    @property
    def experiment(self) -> Experiment:
        """The present state, with any finished steps and edited weights taken in."""
        self.catch_up()
        return self.workspace.experiment

    @property
    def engine(self) -> Engine:
        self._engine.choose(self.workspace.experiment.controls.engine)
        return self._engine

    @property
    def weights(self) -> EditableWeights:
        """Read-only during a run, which would overwrite an edit."""
        experiment = self.experiment
        if self._run:
            return EditableWeights(experiment, writable=False)
        self._editable = self._editable or EditableWeights(experiment)
        return self._editable

    @property
    def scrubbed(self) -> int | None:
        """The earlier step that the figures show."""
        return self._scrubbed.step if self._scrubbed else None

    @scrubbed.setter
    def scrubbed(self, step: int | None) -> None:
        self._scrubbed = None if step is None else self.workspace.timeline.at(step)

    @property
    def shown(self) -> Snapshot:
        """The weights that the figures show."""
        experiment = self.experiment
        return self._scrubbed or experiment.snapshot

    @property
    def unsaved(self) -> bool:
        self.catch_up()
        own = self.parked or self.workspace  # a lesson's model can be made again; its worksheet cannot
        return own.unsaved or self.worksheet != self.saved_worksheet

    def predictor(self) -> Predictor:
        return Predictor(self.experiment, self.engine, self.shown.weights)

    def commit(self, name: str, experiment: Experiment, worksheet: Worksheet | None = None) -> None:
        """Make a change that Undo takes back."""
        self._settle()
        self.workspace.commit(name, experiment, (self.worksheet, worksheet) if worksheet else None)
        self.worksheet = worksheet or self.worksheet
        self._moved()

    def open(self, experiment: Experiment, worksheet: Worksheet | None = None) -> None:
        """What has just been opened is safe in its file, so only earlier work can be unsaved."""
        self._settle()
        unsaved = self.workspace.unsaved or (worksheet is not None and self.unsaved)
        self.commit("open", experiment, worksheet)
        self.workspace.unsaved, self.saved_worksheet = unsaved, worksheet or self.saved_worksheet

    def mark_saved(self) -> None:
        if self._code is None:  # in the console, `lab.save()` only makes a string
            self.workspace.unsaved, self.saved_worksheet = False, self.worksheet

    def amend(self, **fields: Any) -> None:
        """Move a control or keep a result, with no undo entry."""
        self.workspace.experiment = replace(self.experiment, **fields)

    def undo(self) -> None:
        if self._code is not None:
            raise Refusal("not_in_console")
        self._settle()
        if worksheets := self.workspace.undo().worksheets:
            before, opened = worksheets
            self.worksheet = before.with_changes(opened, self.worksheet)
        self._moved()

    def train(self, steps: int) -> Job[TrainResult]:
        self._settle()
        run = self._run = TrainingRun(self.workspace, self.engine, steps)
        self._scrubbed = None
        try:
            with suppress(Stop):
                for progress in run.work():
                    yield progress
                    if self._run is not run:
                        break
        finally:
            if self._run is run:
                self._settle()
        return run.result()

    def borrow(self, experiment: Experiment) -> None:
        """Give the bench to a lesson. The user's experiment waits, with its undo entries and timeline."""
        self._settle()
        self.parked, self.workspace = self.parked or self.workspace, Workspace(experiment)
        self._moved()

    def give_back(self) -> None:
        self._settle()
        self.parked, self.workspace = None, self.parked or self.workspace
        self._moved()

    @contextmanager
    def one_change(self, code: str) -> Iterator[None]:
        """Whatever the code does becomes one undo entry, or nothing at all if it fails."""
        self._settle()
        workspace, worksheet, saved_worksheet = self.workspace, self.worksheet, self.saved_worksheet
        before = replace(workspace, timeline=copy(workspace.timeline))
        self._code = code
        try:
            yield
            self._settle()
        except BaseException:
            self._run, self.worksheet, self.saved_worksheet = None, worksheet, saved_worksheet
            vars(workspace).update(vars(before))
            self._moved()
            raise
        finally:
            self._code = None
        if workspace.changes is not before.changes:
            after, workspace.experiment, workspace.changes = workspace.experiment, before.experiment, before.changes
            workspace.remember("edit", None if self.worksheet is worksheet else (worksheet, self.worksheet))
            workspace.experiment, workspace.unsaved = with_edit_recorded(after, code), True

    def catch_up(self) -> None:
        """Take in a run's finished steps, or else edited weights, which are a change of their own."""
        if self._run:
            self._run.publish()
        elif self._editable and (edited := self._editable.applied_to(self.workspace.experiment)):
            self.workspace.commit("edit", with_edit_recorded(edited, "lab.weights") if self._code is None else edited)
            self._scrubbed = None

    def _settle(self) -> None:
        """Before a change: catch up, and end any run."""
        self.catch_up()
        if self._run:
            self._run = None
            self._moved()

    def _moved(self) -> None:
        self._scrubbed = None
        if self._editable and self._editable.config == self.workspace.experiment.config:
            self._editable.follow(self.workspace.experiment)
        else:
            self._editable = None
