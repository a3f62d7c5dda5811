"""A stand-in for an array. NumPy hands it every operation, and it writes that on a tape."""

import math
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any, NoReturn

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.lib.mixins import NDArrayOperatorsMixin

from .arithmetic import OPERATIONS
from .tape import Access, Buffer, NotRecordableError, Shape, Statement, View, Walk, fresh, rows_and_columns

DType = np.dtype[Any]
FLOAT, INT, BOOL = np.dtype(np.float32), np.dtype(np.int32), np.dtype(np.bool_)  # a bool is stored as an int

broadcast_shapes = lru_cache(256)(np.broadcast_shapes)


@cache
def signature(ufunc: np.ufunc, kinds: tuple[Any, ...]) -> tuple[str, DType, DType]:
    """Our name for an operation, the type that NumPy would work in, and the type of its result."""
    working, *_, result = ufunc.resolve_dtypes((*kinds, *[None] * ufunc.nout))
    name = f"{ufunc.__name__}.{working.name}"
    if name not in OPERATIONS and name != "matmul.float32":
        raise NotRecordableError(f"{ufunc.__name__} in {working.name}")
    return name, working, result


class Tape:
    def __init__(self) -> None:
        self.statements: list[Statement] = []
        self.constants: dict[bytes, Buffer] = {}

    def lift(self, value: Any) -> "Tracer":
        """A real array met on the way is a constant."""
        if isinstance(value, Tracer):
            if value.tape is not self:
                raise NotRecordableError("a value left over from another recording")
            return value
        array = np.asarray(value)
        if array.dtype not in (FLOAT, INT, BOOL):
            raise NotRecordableError(f"an array of {array.dtype}")
        view = fresh(array.shape, given=True)
        buffer = self.constants.setdefault(array.astype(FLOAT if array.dtype == FLOAT else INT).tobytes(), view.buffer)
        return Tracer(self, view._replace(buffer=buffer), array.dtype)

    def write(self, operation: str, extent: Shape, target: Access, *operands: Access | bytes) -> None:
        for operand in operands:
            if isinstance(operand, Access):
                operand.buffer.blank = False
        self.statements.append(Statement(operation, extent, target, operands))

    def loop(self, operation: str, shape: Shape, target: View, *operands: View | bytes) -> None:
        accesses = [operand.access(shape) if isinstance(operand, View) else operand for operand in operands]
        self.write(operation, rows_and_columns(shape), target.access(shape), *accesses)

    def elementwise(self, operation: str, dtype: DType, *operands: View | bytes) -> "Tracer":
        target = fresh(broadcast_shapes(*[operand.shape for operand in operands if isinstance(operand, View)]))
        self.loop(operation, target.shape, target, *operands)
        return Tracer(self, target, dtype)

    def matmul(self, a: View, b: View) -> "Tracer":
        if min(len(a.shape), len(b.shape)) < 2:
            raise NotRecordableError("matmul with a vector")
        (m, k), (depth, n) = a.shape[-2:], b.shape[-2:]
        if k != depth:
            raise ValueError(f"matmul cannot multiply {a.shape} by {b.shape}")
        batch = broadcast_shapes(a.shape[:-2], b.shape[:-2])
        target = fresh((*batch, m, n))
        if batch and batch == b.shape[:-2] and b.strides[-1] == 1:
            # Interleave the results as b's matrices are, so that undoing b's transpose needs no copy.
            order = [*sorted(range(len(batch) + 1), key=lambda axis: -b.strides[axis]), len(batch) + 1]
            target = fresh(target.transposed(order).shape).transposed([order.index(i) for i in range(len(order))])
        accesses = [view.access(batch + view.shape[-2:], 2) for view in (target, a, b)]
        self.write("matmul", (math.prod(batch), m, n, k), *accesses)
        return Tracer(self, target, FLOAT)

    def pick_rows(self, table: View, index: Any) -> tuple[Shape, Access]:
        """The shape of `table[index]`, and the way to its rows. The table is contiguous."""
        if isinstance(index, np.ndarray) and index.dtype.kind == "i":
            index = np.arange(table.shape[0], dtype=INT)[index]
        index = self.lift(index)
        if index.dtype != INT:
            raise NotRecordableError(f"an index of {index.dtype}")
        picks = index.contiguous().access(index.shape)
        return index.shape + table.shape[1:], Access(table.buffer, table.offset, Walk((), (1,), table.shape[0]), picks)

    def add_at(self, table: Any, index: Any, values: Any) -> None:
        table, values = self.lift(table), self.lift(values)
        if not (table.view.buffer.blank and table.view.contiguous and table.dtype == values.dtype == FLOAT):
            raise NotRecordableError("add.at, except of float32 into an unread result of zeros_like")
        shape, rows = self.pick_rows(table.view, index)
        if values.shape != shape:
            raise NotRecordableError("add.at with values that need broadcasting")
        source = values.reshape(-1, math.prod(table.shape[1:]))
        self.write("add_at", source.shape, rows, source.view.access(source.shape, 1))

    def zeros_like(self, like: "Tracer") -> "Tracer":
        target = fresh(like.shape)
        self.loop("copy", (like.size,), View(target.buffer, 0, (like.size,), (1,)), bytes(4))
        target.buffer.blank = True
        return Tracer(self, target, like.dtype)

    def concatenate(self, arrays: Sequence[Any], axis: int = 0) -> "Tracer":
        pieces = [self.lift(array) for array in arrays]
        axis = normalize_axis_index(axis, pieces[0].ndim)
        before, after = pieces[0].shape[:axis], pieces[0].shape[axis + 1 :]
        if any(piece.dtype != pieces[0].dtype for piece in pieces):
            raise NotRecordableError("joining arrays of different types")
        if any(piece.shape != (*before, piece.shape[axis], *after) for piece in pieces):
            raise ValueError("the arrays to join differ in shape")
        whole, start = fresh((*before, sum(piece.shape[axis] for piece in pieces), *after)), 0
        for piece in pieces:
            place = View(whole.buffer, start * whole.strides[axis], piece.shape, whole.strides)
            start += piece.shape[axis]
            buffer = piece.view.buffer
            movable = not buffer.given and not buffer.home and buffer.size == piece.size
            if movable and piece.view.contiguous and place.contiguous:
                buffer.home, buffer.blank = (whole.buffer, place.offset), False  # it is computed right there
            else:
                self.loop("copy", piece.shape, place, piece.view)
        return Tracer(self, whole, pieces[0].dtype)

    def stack(self, arrays: Sequence[Any], axis: int = 0) -> "Tracer":
        pieces = [self.lift(array) for array in arrays]
        axis = normalize_axis_index(axis, pieces[0].ndim + 1)
        return self.concatenate([piece[(slice(None),) * axis + (None,)] for piece in pieces], axis)


class Tracer(NDArrayOperatorsMixin):
    def __init__(self, tape: Tape, view: View, dtype: DType) -> None:
        self.tape, self.view, self.dtype = tape, view, dtype
        self.shape, self.ndim, self.size = view.shape, len(view.shape), math.prod(view.shape)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if ufunc is np.add and method == "at":
            return self.tape.add_at(*inputs)
        if method != "__call__" or options:
            raise NotRecordableError(f"{ufunc.__name__}.{method}({', '.join(options)})")
        values = [x if type(x) in (int, float) else self.tape.lift(x) for x in inputs]
        kinds: list[Any] = [x.dtype if isinstance(x, Tracer) else type(x) for x in values]
        name, working, result = signature(ufunc, tuple(kinds))
        operands: list[Any] = [
            x.astype(working).view if isinstance(x, Tracer) else working.type(x).tobytes() for x in values
        ]
        return self.tape.matmul(*operands) if ufunc is np.matmul else self.tape.elementwise(name, result, *operands)

    def __array_function__(self, function: Callable[..., Any], types: Any, args: Any, options: Any) -> Any:
        if function in (np.concatenate, np.stack, np.zeros_like):
            return getattr(self.tape, function.__name__)(*args, **options)
        raise NotRecordableError(f"np.{function.__name__}")

    def __array__(self, *_args: Any, **_options: Any) -> NoReturn:
        raise NotRecordableError("a look at an array's values, which are not known yet")

    __bool__ = __float__ = __index__ = __array__

    def __getattr__(self, name: str) -> NoReturn:
        raise (AttributeError if name.startswith("_") else NotRecordableError)(f"the array attribute {name}")

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, key: Any) -> "Tracer":
        if not isinstance(key, Tracer | np.ndarray):
            return self.seen_as(self.view.indexed(key if isinstance(key, tuple) else (key,)))
        shape, rows = self.tape.pick_rows(self.contiguous(), key)
        columns = math.prod(self.shape[1:])
        target = fresh((math.prod(shape) // columns, columns))
        self.tape.write("copy", target.shape, target.access(target.shape, 1), rows)
        return self.seen_as(target).reshape(shape)

    def seen_as(self, view: View) -> "Tracer":
        return Tracer(self.tape, view, self.dtype)

    def contiguous(self) -> View:
        return self.view if self.view.contiguous else self.copy().view

    def copy(self) -> "Tracer":
        return self.tape.elementwise("copy", self.dtype, self.view)

    def astype(self, dtype: Any) -> "Tracer":
        if dtype == self.dtype:
            return self.copy() if self.view.buffer.blank else self
        if dtype != FLOAT and (self.dtype, dtype) != (BOOL, INT):
            raise NotRecordableError(f"turning {self.dtype} into {np.dtype(dtype)}")
        return self.tape.elementwise("to_float" if dtype == FLOAT else "copy", np.dtype(dtype), self.view)

    def reshape(self, *lengths: Any) -> "Tracer":
        shape = lengths[0] if lengths and isinstance(lengths[0], tuple | list) else lengths
        shape = tuple([self.size // -math.prod(shape) if length == -1 else int(length) for length in shape])
        if math.prod(shape) != self.size or min(shape, default=1) < 1:
            raise ValueError(f"cannot reshape {self.shape} into {lengths}")
        view = self.view.reshaped(shape)
        return self.seen_as(view) if view else self.copy().reshape(shape)

    def transpose(self, *axes: Any) -> "Tracer":
        order = axes[0] if axes and isinstance(axes[0], tuple | list) else axes or range(self.ndim)[::-1]
        if len(order) != self.ndim:
            raise ValueError(f"axes {axes} do not match shape {self.shape}")
        return self.seen_as(self.view.transposed(normalize_axis_tuple(order, self.ndim)))

    T = property(transpose)

    def swapaxes(self, first: int, second: int) -> "Tracer":
        order = list(range(self.ndim))
        order[first], order[second] = order[second], order[first]
        return self.seen_as(self.view.transposed(order))

    def reduce(self, operation: str, axis: int | Shape | None, *, keepdims: bool) -> "Tracer":
        if self.dtype != FLOAT:
            raise NotRecordableError(f"{operation} of {self.dtype}")
        axes = range(self.ndim) if axis is None else normalize_axis_tuple(axis, self.ndim)
        result = self.seen_as(fresh(tuple([1 if i in axes else length for i, length in enumerate(self.shape)])))
        self.tape.loop(operation, self.shape, result.view, self.view)
        return result if keepdims else result.reshape([n for i, n in enumerate(self.shape) if i not in axes])

    def sum(self, axis: int | Shape | None = None, *, keepdims: bool = False) -> "Tracer":
        return self.reduce("sum", axis, keepdims=keepdims)

    def max(self, axis: int | Shape | None = None, *, keepdims: bool = False) -> "Tracer":
        return self.reduce("max", axis, keepdims=keepdims)

    def mean(self, axis: int | Shape | None = None, *, keepdims: bool = False) -> Any:
        total = self.sum(axis, keepdims=keepdims)
        return total / (self.size // total.size)
