"""New arrays made of pieces or repeats of others."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ..dtypes import narrowed
from ..tracer import FUNCTIONS, Tracer, lift, records, tape_of
from ..views import View, fresh
from .elementwise import cast, duplicate
from .shapes import along, as_tuple, broadcast_to, expand_dims, reshape


def lifted(arrays: Sequence[Any]) -> list[Tracer]:
    tape = tape_of(*arrays)
    return [lift(tape, array) for array in arrays]


@records("concatenate")
def concatenate(arrays: Sequence[Any], axis: int | None = 0) -> Tracer:
    pieces = [reshape(piece, -1) if axis is None else piece for piece in lifted(arrays)]
    tape, dtype = pieces[0].tape, narrowed(np.result_type(*{piece.dtype for piece in pieces}))
    axis = normalize_axis_index(axis or 0, pieces[0].ndim)
    before, after = pieces[0].shape[:axis], pieces[0].shape[axis + 1 :]
    if any(piece.shape != (*before, piece.shape[axis], *after) for piece in pieces):
        raise ValueError("the arrays to join differ in shape")
    whole, start = fresh((*before, sum(piece.shape[axis] for piece in pieces), *after)), 0
    for piece in pieces:
        view = cast(piece, dtype).view
        place = View(whole.buffer, start * whole.strides[axis], piece.shape, whole.strides)
        start += piece.shape[axis]
        if view.whole and place.contiguous and not view.buffer.given and not view.buffer.home:
            view.buffer.home, view.buffer.blank = (whole.buffer, place.offset), False  # it is computed right there
        else:
            tape.loop("copy", piece.shape, place, view)
    return Tracer(tape, whole, dtype)


@records("stack")
def stack(arrays: Sequence[Any], axis: int = 0) -> Tracer:
    return concatenate([expand_dims(piece, axis) for piece in lifted(arrays)], axis)


FUNCTIONS.update(
    hstack=lambda arrays: concatenate(arrays, 1 if np.ndim(arrays[0]) > 1 else 0),
    vstack=lambda arrays: concatenate([piece if piece.ndim > 1 else piece.reshape(1, -1) for piece in lifted(arrays)]),
)


@records("repeat", ".repeat")
def repeat(x: Tracer, repeats: Any, axis: int | None = None) -> Tracer:
    x = reshape(x, -1) if axis is None else x
    axis = normalize_axis_index(axis or 0, x.ndim)
    if np.ndim(repeats):
        return along(x, axis, np.repeat(np.arange(x.shape[axis]), repeats))
    before, length, after = x.shape[:axis], x.shape[axis], x.shape[axis + 1 :]
    copies = duplicate(broadcast_to(expand_dims(x, axis + 1), (*before, length, repeats, *after)))
    return reshape(copies, (*before, -1, *after))


@records("tile")
def tile(x: Tracer, reps: Any) -> Tracer:
    counts = as_tuple(reps)
    counts, shape = (1,) * (x.ndim - len(counts)) + counts, (1,) * (len(counts) - x.ndim) + x.shape
    pairs = list(zip(counts, shape, strict=True))
    spaced = reshape(x, [n for length in shape for n in (1, length)])
    copies = duplicate(broadcast_to(spaced, [n for pair in pairs for n in pair]))
    return reshape(copies, [count * length for count, length in pairs])


@records("roll")
def roll(x: Tracer, shift: int, axis: int) -> Tracer:
    cut = -shift % x.shape[axis]
    return concatenate([along(x, axis, slice(cut, None)), along(x, axis, slice(cut))], axis) if cut else duplicate(x)
