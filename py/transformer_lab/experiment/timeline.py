"""Weights kept along the way, to scrub back to. They are never saved."""

from ..errors import Refusal
from ..limits import MAX_SNAPSHOT_BYTES
from ..model.config import Array
from ..training.state import frozen
from .experiment import Snapshot

MOST_SNAPSHOTS, FIRST_STRIDE = 48, 10


class Timeline:
    """Evenly spaced snapshots. When they fill their memory, every other one goes and the spacing doubles."""

    def __init__(self) -> None:
        self.snapshots: list[Snapshot] = []
        self.stride = FIRST_STRIDE

    def record(self, step: int, weights: Array) -> None:
        self.forget_from(step)
        room = min(MOST_SNAPSHOTS, MAX_SNAPSHOT_BYTES // weights.nbytes)
        while len(self.snapshots) >= room:
            first, *rest = self.snapshots
            on_stride = [snapshot for snapshot in rest if snapshot.step % self.stride == 0]
            if len(on_stride) == len(rest):  # only then is there nothing else to give up
                self.stride *= 2
            self.snapshots = [first, *on_stride]
        self.snapshots.append(Snapshot(step, frozen(weights)))

    def forget_from(self, step: int) -> None:
        if self.snapshots and self.snapshots[-1].step > step:
            self.stride = FIRST_STRIDE  # going back makes room again
        self.snapshots = [snapshot for snapshot in self.snapshots if snapshot.step < step]

    def at(self, step: int) -> Snapshot:
        for snapshot in self.snapshots:
            if snapshot.step == step:
                return snapshot
        raise Refusal("no_snapshot", step=step)
