"""Checkpoints, from which a restarted Python carries on. They also move undo and redo entries out of its memory."""

from dataclasses import replace
from typing import NamedTuple

from ..commands import COMMANDS, control
from ..experiment.workspace import Entry
from ..lab.lab import Lab
from ..own_parts.part import PAUSED
from .bridge import command_named
from .pickles import PAGE_STORE, Bytes, Claim


class HeldMoment(NamedTuple):
    """An undo or redo entry. The page sees when one is let go, and can stash it."""

    workspace: str
    claim: list[str]


class Checkpoint(NamedTuple):
    root: list[str]  # the key of the whole `Work`, then those of its pieces
    moments: list[HeldMoment]
    keep: list[str]
    pickles: dict[str, Bytes]


def _put_away(entry: Entry) -> Claim:
    moment = entry.moment()
    PAGE_STORE.at_hand = moment.experiment.source
    return PAGE_STORE.put(moment)


@control
def checkpoint(lab: Lab) -> Checkpoint:
    claims: list[tuple[str, Claim]] = []

    def stored(name: str, entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
        own = [entry.moment if isinstance(entry.moment, Claim) else _put_away(entry) for entry in entries]
        claims.extend((name, claim) for claim in own)
        return tuple(Entry(entry.name, claim) for entry, claim in zip(entries, own, strict=True))

    workspaces = {
        name: replace(workspace, past=stored(name, workspace.past), future=stored(name, workspace.future))
        for name, workspace in lab.state.work.workspaces.items()
    }
    lab.state.amend_work(workspaces=workspaces)
    root = PAGE_STORE.put(lab.state.work)
    moments = [HeldMoment(name, claim.keys) for name, claim in claims]
    return Checkpoint(root.keys, moments, *PAGE_STORE.hand_over(root, [claim for _, claim in claims]))


@control
def restore(lab: Lab, root: list[str], cut_short: str | None = None) -> None:
    """The page asks for its figures again unbidden. If one was `cut_short`, a user's part must not hang it again."""
    lab.state.become(Claim.of(root)())
    if cut_short:
        command_named(cut_short)  # which loads its module
        if COMMANDS[cut_short].kind != "change":
            PAUSED.update(lab.state.experiment.recipe.own_parts)
