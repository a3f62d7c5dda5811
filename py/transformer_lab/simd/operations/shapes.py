"""The same elements in another shape. Most of these are views, and cost nothing."""

import math
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from ..tape import broadcast_shapes
from ..tracer import FUNCTIONS, Storage, Tracer, records
from ..views import View, row_major

FUNCTIONS.update(shape=lambda x: x.shape, ndim=lambda x: x.ndim, size=lambda x: x.size)


def as_tuple(numbers: Any) -> tuple[int, ...]:
    return tuple([int(number) for number in numbers]) if hasattr(numbers, "__iter__") else (int(numbers),)


def contiguous(x: Tracer) -> View:
    return x.view if x.view.contiguous else x.tape.elementwise("copy", x.view)


@records("reshape")
def reshape(x: Tracer, shape: Any) -> Tracer:
    """Splitting axes always gives a view. Merging them gives a view or a copy, by how NumPy laid the array out.

    Where that is not known, the result is a *relative* of `x`: after a write to one, the other may not be read.
    """
    wanted = as_tuple(shape)
    shape = tuple([x.size // -math.prod(wanted) if length == -1 else length for length in wanted])
    if math.prod(shape) != x.size or min(shape, default=1) < 1:
        raise ValueError(f"cannot reshape {x.shape} into {wanted}")
    view, storage = x.view.reshaped(shape), x.storage
    if view and (storage.row_major or {*row_major(x.shape)} <= {x.size, 1, *row_major(shape)}):
        return x.seen_as(view)
    view = view or View(contiguous(x).buffer, 0, shape, row_major(shape))
    relative = Storage(view.buffer, writable=storage.writable)
    if storage.writable and not storage.row_major:
        relative.relatives = storage.relatives = storage.relatives or [storage]
        storage.relatives.append(relative)
    return Tracer(x.tape, view, x.dtype, relative)


@records(".reshape")
def reshape_method(x: Tracer, *lengths: Any) -> Tracer:
    return reshape(x, lengths[0] if len(lengths) == 1 else lengths)


@records("ravel", ".ravel")
def ravel(x: Tracer) -> Tracer:
    return reshape(x if x.view.contiguous or not x.storage.row_major else x.copy(), -1)


@records(".flatten")
def flatten(x: Tracer) -> Tracer:
    return reshape(x.copy(), -1)


@records("transpose", ".T")
def transpose(x: Tracer, axes: Any = None) -> Tracer:
    order = range(x.ndim)[::-1] if axes is None else as_tuple(axes)
    if len(order) != x.ndim:
        raise ValueError(f"axes {axes} do not match shape {x.shape}")
    return x.seen_as(x.view.transposed(normalize_axis_tuple(order, x.ndim)))


@records(".transpose")
def transpose_method(x: Tracer, *axes: Any) -> Tracer:
    return transpose(x, axes[0] if len(axes) == 1 else axes or None)


@records("swapaxes", ".swapaxes", "matrix_transpose", ".mT")
def swapaxes(x: Tracer, axis1: int = -1, axis2: int = -2) -> Tracer:
    order = list(range(x.ndim))
    order[axis1], order[axis2] = order[axis2], order[axis1]
    return x.seen_as(x.view.transposed(order))


@records("moveaxis")
def moveaxis(x: Tracer, source: Any, destination: Any) -> Tracer:
    moved = dict(zip(normalize_axis_tuple(destination, x.ndim), normalize_axis_tuple(source, x.ndim), strict=True))
    others = (axis for axis in range(x.ndim) if axis not in moved.values())
    return transpose(x, [moved[place] if place in moved else next(others) for place in range(x.ndim)])


@records("expand_dims")
def expand_dims(x: Tracer, axis: Any) -> Tracer:
    ndim = x.ndim + len(as_tuple(axis))
    new = normalize_axis_tuple(axis, ndim)
    return x[tuple([None if place in new else slice(None) for place in range(ndim)])]


@records("squeeze", ".squeeze")
def squeeze(x: Tracer, axis: Any = None) -> Tracer:
    gone = [i for i, n in enumerate(x.shape) if n == 1] if axis is None else normalize_axis_tuple(axis, x.ndim)
    return reshape(x, [length for i, length in enumerate(x.shape) if i not in gone])


@records("broadcast_to")
def broadcast_to(x: Tracer, shape: Any) -> Tracer:
    shape = as_tuple(shape)
    if broadcast_shapes(x.shape, shape) != shape:
        raise ValueError(f"cannot broadcast {x.shape} to {shape}")
    return x.seen_as(x.view.broadcast(shape))


@records("flip")
def flip(x: Tracer, axis: Any = None) -> Tracer:
    axes = range(x.ndim) if axis is None else normalize_axis_tuple(axis, x.ndim)
    return x[tuple([slice(None, None, -1 if i in axes else 1) for i in range(x.ndim)])]


def along(x: Tracer, axis: int, key: Any) -> Tracer:
    return x[(slice(None),) * normalize_axis_index(axis, x.ndim) + (key,)]


@records("split")
def split(x: Tracer, indices_or_sections: Any, axis: int = 0) -> list[Tracer]:
    lengths = [len(piece) for piece in np.split(np.empty((x.shape[axis], 0)), indices_or_sections)]
    even = np.ndim(indices_or_sections) == 0
    cuts = np.cumsum(lengths[:-1], dtype=int) if even else indices_or_sections
    return [along(x, axis, slice(start, end)) for start, end in pairwise([0, *cuts, None])]
