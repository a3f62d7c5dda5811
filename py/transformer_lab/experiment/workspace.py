"""An experiment being worked on: its present state, what can be undone, and its timeline."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..errors import Refusal
from ..limits import UNDO_DEPTH
from .experiment import Experiment
from .timeline import Timeline
from .worksheet import Worksheet


class Change(NamedTuple):
    """One undo entry."""

    name: str
    before: Callable[[], Experiment]  # a function, so that the page can keep the bytes outside Python's memory
    worksheets: tuple[Worksheet, Worksheet] | None = None  # before and after, if opening a file replaced it


@dataclass(frozen=True)
class Held:
    """An earlier experiment that is simply kept in memory."""

    experiment: Experiment

    def __call__(self) -> Experiment:
        return self.experiment


@dataclass
class Workspace:
    experiment: Experiment
    changes: list[Change] = field(default_factory=list)
    timeline: Timeline = field(default_factory=Timeline)
    unsaved: bool = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Workspace, (self.experiment, self.changes, Timeline(), self.unsaved)  # snapshots are not kept

    def commit(self, name: str, experiment: Experiment, worksheets: tuple[Worksheet, Worksheet] | None = None) -> None:
        self.remember(name, worksheets)
        self._move_to(experiment)

    def remember(self, name: str, worksheets: tuple[Worksheet, Worksheet] | None = None) -> None:
        """Make the present experiment the one that Undo returns to."""
        self.changes = [*self.changes, Change(name, Held(self.experiment), worksheets)][-UNDO_DEPTH:]

    def undo(self) -> Change:
        if not self.changes:
            raise Refusal("nothing_to_undo")
        change, present = self.changes[-1], self.experiment
        earlier = change.before()
        if earlier.identity == present.identity:  # the controls stay where the user left them
            earlier = replace(earlier, controls=present.controls, sampling=present.sampling)
            if change.name in ("baseline", "tune"):  # the weights stay, and so does what they have produced since
                earlier = replace(earlier, generated=present.generated, evaluation=present.evaluation)
        self.changes = self.changes[:-1]
        self._move_to(earlier)
        return change

    def _move_to(self, experiment: Experiment) -> None:
        if experiment.identity != self.experiment.identity:
            self.timeline = Timeline()
        self.timeline.forget_from(experiment.history.steps_shared_with(self.experiment.history))
        self.experiment, self.unsaved = experiment, True
