"""Holds the live experiment, and keeps it whole while runs, edits and lessons come and go."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ..analysis.probe import Probe
from ..errors import Refusal
from ..experiment.experiment import Experiment, Snapshot
from ..experiment.worksheet import Worksheet
from ..experiment.workspace import Workspace
from ..jobs import Job
from ..training.engine import Engine
from .editing import EditableWeights, with_edit_recorded
from .run import TrainingRun, TrainResult


class Bench:
    def __init__(self, experiment: Experiment) -> None:
        self.workspace = Workspace(experiment)
        self.parked: Workspace | None = None  # the user's own, while a lesson has the bench
        self.worksheet = self.saved_worksheet = Worksheet()
        self.scrubbed: int | None = None  # the earlier step that the figures show
        self._engine = Engine()
        self._run: TrainingRun | None = None
        self._editable: EditableWeights | None = None
        self._code: str | None = None  # the console code that is running

    @property
    def experiment(self) -> Experiment:
        """The present state, with any finished steps and edited weights taken in."""
        if self._run:
            self._run.publish()
        elif self._editable and (edited := self._editable.applied_to(self.workspace.experiment)):
            self.workspace.commit("edit", edited if self._code else with_edit_recorded(edited, "lab.weights"))
            self.scrubbed = None
        return self.workspace.experiment

    @property
    def engine(self) -> Engine:
        self._engine.choose(self.workspace.experiment.view.engine)
        return self._engine

    @property
    def weights(self) -> EditableWeights:
        experiment = self.experiment
        self._editable = self._editable or EditableWeights(experiment)
        return self._editable

    @property
    def shown(self) -> Snapshot:
        """The weights that the figures show."""
        experiment = self.experiment
        return experiment.snapshot if self.scrubbed is None else self.workspace.timeline.at(self.scrubbed)

    @property
    def unsaved(self) -> bool:
        own = self.parked or self.workspace  # a lesson's model can be made again; its worksheet cannot
        return own.unsaved or self.worksheet != self.saved_worksheet

    def probe(self) -> Probe:
        return Probe(self.experiment, self.engine, self.shown.weights)

    def commit(self, name: str, experiment: Experiment, worksheet: Worksheet | None = None) -> None:
        """Make a change that Undo takes back."""
        _ = self.experiment  # an edit made just before is a change of its own
        self.workspace.commit(name, experiment, worksheet and (self.worksheet, worksheet))
        self.worksheet = worksheet or self.worksheet
        self._moved()

    def amend(self, **fields: Any) -> None:
        """Move a control or keep a result, with no undo entry."""
        self.workspace.experiment = replace(self.experiment, **fields)

    def undo(self) -> None:
        if self._code:
            raise Refusal("not_in_console")
        _ = self.experiment
        if worksheets := self.workspace.undo().worksheets:
            before, opened = worksheets
            self.worksheet = before.with_changes(opened, self.worksheet)
        self._moved()

    def train(self, steps: int) -> Job[TrainResult]:
        _ = self.experiment
        self._run = TrainingRun(self.workspace, self.engine, steps)
        self.scrubbed = None
        try:
            return (yield from self._run.job())
        finally:
            self._run = None
            self._moved()

    def borrow(self, experiment: Experiment) -> None:
        """Give the bench to a lesson. The user's experiment waits, with its undo entries and timeline."""
        _ = self.experiment
        self.parked, self.workspace = self.parked or self.workspace, Workspace(experiment)
        self._moved()

    def give_back(self) -> None:
        self.parked, self.workspace = None, self.parked or self.workspace
        self._moved()

    @contextmanager
    def one_change(self, code: str) -> Iterator[None]:
        """Whatever the code does becomes one undo entry, or nothing at all if it fails."""
        before, workspace, worksheet = self.experiment, self.workspace, self.worksheet
        changes, timeline, unsaved = workspace.changes, workspace.timeline, workspace.unsaved
        self._code = code
        try:
            yield
            after, changed = self.experiment, workspace.changes is not changes
        except BaseException:
            workspace.experiment, workspace.changes, workspace.unsaved = before, changes, unsaved
            workspace.timeline, self.worksheet, self._editable = timeline, worksheet, None
            timeline.forget_from(before.state.step)
            self._moved()
            raise
        finally:
            self._code = None
        if changed:
            opened, self.worksheet = self.worksheet, worksheet
            timeline, workspace.experiment, workspace.changes = workspace.timeline, before, changes
            self.commit("edit", with_edit_recorded(after, code), None if opened is worksheet else opened)
            workspace.timeline = timeline

    def _moved(self) -> None:
        self.scrubbed = None
        if self._editable and self._editable.config == self.workspace.experiment.config:
            self._editable.follow(self.workspace.experiment)
        else:
            self._editable = None
