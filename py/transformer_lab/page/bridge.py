"""The one door between the page and Python: a JSON request in, JSON and raw buffers out."""

import importlib
import json
import time
from collections.abc import Callable, Generator
from functools import cache, partial
from typing import Any

import numpy as np

from ..errors import Refusal
from ..jobs import Job, Stop
from .shelf import SHELF, NotSuppliedError, Parcel
from .state import Page

SLICE_SECONDS = 0.012  # short enough that a keystroke is answered within a frame
# A large model's slice would be a single step. It gets a few, so that the pauses between slices cost little.
FEWEST_PIECES, LONG_SLICE_SECONDS = 4, 0.04
_jobs: dict[int, Job[Any]] = {}


@cache
def _page() -> Page:
    return Page()


def handle(request: str, payload: bytes | None) -> list[str | Parcel]:
    start = time.perf_counter()
    try:
        reply = _answer(json.loads(request), payload)
    except Refusal as refusal:  # an exception would lose its attributes on the way out
        reply = {"refusal": {"code": refusal.code, "words": refusal.words}}
    except NotSuppliedError as missing:
        reply = {"missing": missing.keys}
    buffers: list[Parcel] = []
    reply["spent"] = (time.perf_counter() - start) * 1000
    return [json.dumps(reply, ensure_ascii=False, allow_nan=False, default=partial(_attach, buffers)), *buffers]


def _answer(request: dict[str, Any], payload: bytes | None) -> dict[str, Any]:
    ticket, name = request["ticket"], request["name"]
    if name in ("continue", "stop"):
        return _advance(ticket, _jobs.pop(ticket), stop=name == "stop")
    module, function = name.split(".")
    command: Callable[..., Any] = getattr(importlib.import_module(f".{module}", __package__), function)
    if "supplied" in request:
        with SHELF.supplied(request["supplied"], payload or b""):
            return {"result": command(_page(), **request["args"])}
    result = command(_page(), **request["args"], **({} if payload is None else {"data": payload}))
    return _advance(ticket, result, stop=False) if isinstance(result, Generator) else {"result": result}


def _advance(ticket: int, job: Job[Any], stop: bool) -> dict[str, Any]:
    """Run one slice of a job."""
    start, pieces = time.perf_counter(), 1
    try:
        progress = job.throw(Stop()) if stop else next(job)
        while time.perf_counter() - start < (SLICE_SECONDS if pieces >= FEWEST_PIECES else LONG_SLICE_SECONDS):
            progress, pieces = next(job), pieces + 1
    except StopIteration as end:
        return {"result": end.value}
    except Stop:
        raise Refusal("abandoned") from None
    _jobs[ticket] = job
    return {"progress": progress}


def _attach(buffers: list[Parcel], value: object) -> object:
    """Bytes and arrays travel beside the JSON. An array arrives flat, as a Float32Array."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        buffers.append(value.astype("<f4").tobytes())
        return {"$floats": len(buffers)}
    if isinstance(value, Parcel):
        buffers.append(value)
        return {"$bytes": len(buffers)}
    raise TypeError(f"the page cannot be sent a {type(value).__name__}")
