"""Checkpoints, from which a restarted Python carries on. They also move undo entries out of Python's memory."""

from typing import Any

from .shelf import SHELF, Shelved
from .state import Page

KEPT = ("workspace", "parked", "worksheet", "saved_worksheet", "added", "sittings")


def checkpoint(page: Page) -> dict[str, Any]:
    bench = page.lab.bench
    bench.catch_up()
    tickets = []
    for workspace in page.classroom.workspaces:
        for index, change in enumerate(workspace.changes):
            ticket = change.before if isinstance(change.before, Shelved) else SHELF.put(change.before())
            workspace.changes[index] = change._replace(before=ticket)
            tickets.append(ticket)
    root = SHELF.put({name: getattr(bench, name) for name in KEPT})
    keep = {key for ticket in (root, *tickets) for key in (ticket.key, *ticket.parts)}
    return {"root": (root.key, root.parts), "keep": list(keep), "parcels": SHELF.hand_over(keep)}


def restore(page: Page, root: tuple[str, list[str]]) -> None:
    key, parts = root
    for name, value in Shelved(key, tuple(parts))().items():
        setattr(page.lab.bench, name, value)
