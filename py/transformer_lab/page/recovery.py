"""Checkpoints, from which a restarted Python carries on. They also move undo and redo entries out of its memory."""

from dataclasses import replace
from typing import NamedTuple

from ..commands import control
from ..experiment.workspace import Entry
from ..lab.lab import Lab
from .pickles import PAGE_STORE, Bytes, Claim


class Checkpoint(NamedTuple):
    root: list[str]  # the key of the whole `Work`, then those of its pieces
    keep: list[str]
    pickles: dict[str, Bytes]


@control
def checkpoint(lab: Lab) -> Checkpoint:
    claims: list[Claim] = []

    def stored(entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
        own = [entry.moment if isinstance(entry.moment, Claim) else PAGE_STORE.put(entry.moment()) for entry in entries]
        claims.extend(own)
        return tuple(Entry(entry.name, claim) for entry, claim in zip(entries, own, strict=True))

    workspaces = {
        name: replace(workspace, past=stored(workspace.past), future=stored(workspace.future))
        for name, workspace in lab.state.work.workspaces.items()
    }
    lab.state.amend_work(workspaces=workspaces)
    root = PAGE_STORE.put(lab.state.work)
    return Checkpoint([root.key, *root.pieces], *PAGE_STORE.hand_over(root, claims))


@control
def restore(lab: Lab, root: list[str]) -> None:
    key, *pieces = root
    lab.state.become(Claim(key, tuple(pieces))())
