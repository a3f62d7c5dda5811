"""Writes the kernels for C = A @ B, where almost all the time goes.

A small tile of C stays in registers while a few rows of A meet a narrow panel of B. B is first
copied panel by panel, so that the innermost loop reads memory in order whatever B's strides are.
"""

from collections.abc import Iterator
from functools import lru_cache

from .arithmetic import ADD, MULTIPLY
from .tape import Access, Buffer, Statement, Walk
from .wasm import I32, LANES, Function, advance, load, locate, put, store

TILE_ROWS, TILE_COLUMNS = 4, 8  # a larger tile would not fit in x86's sixteen vector registers
BLOCK = 65536  # elements of B to copy at a time: they should stay in the second-level cache
MIN_DEPTH, MAX_DEPTH = 64, 256
UNROLL = 4


def block_depth(n: int, k: int) -> int:
    blocks = -(-k // min(max(BLOCK // n, MIN_DEPTH), MAX_DEPTH))
    return -(-k // blocks)


def panel_size(depth: int) -> int:
    return depth * TILE_COLUMNS + 16  # the spare cache line keeps panels out of each other's cache sets


def scratch_size(product: Statement) -> int:
    _, _, n, k = product.extent
    depth = block_depth(n, k)
    return -(-n // TILE_COLUMNS) * panel_size(depth) + depth * LANES


def matmul_calls(product: Statement, scratch: Buffer) -> Iterator[tuple[bytes, list[Access]]]:
    """A deep product is a sum of shallow ones: a few columns of A times as many rows of B."""
    (count, m, n, k), c = product.extent, product.target
    a, b = (operand for operand in product.operands if isinstance(operand, Access))
    depth = block_depth(n, k)
    for start in range(0, k, depth):
        code = matmul_code((count, m, n, min(depth, k - start)), (c.walk, a.walk, b.walk), adding=start > 0)
        a_block = Access(a.buffer, a.offset + start * a.walk.inner[1], a.walk)
        b_block = Access(b.buffer, b.offset + start * b.walk.inner[0], b.walk)
        yield code, [c, a_block, b_block, Access(scratch, 0, b.walk)]


@lru_cache(64)
def matmul_code(extent: tuple[int, ...], walks: tuple[Walk, ...], *, adding: bool) -> bytes:
    return MatmulWriter(extent, walks, adding=adding).code()


def vectors(columns: int) -> list[tuple[int, int]]:
    """The first column and the number of lanes of each vector across a panel."""
    return [(start, min(LANES, columns - start)) for start in range(0, columns, LANES)]


class MatmulWriter:
    def __init__(self, extent: tuple[int, ...], walks: tuple[Walk, ...], *, adding: bool) -> None:
        self.count, self.m, self.n, self.k = extent
        self.walks, self.adding = walks, adding
        (self.c_row, _), (self.a_row, self.a_column), (self.b_row, self.b_column) = (walk.inner for walk in walks)
        self.f = f = Function(4)
        self.scratch = f.parameters[3]
        self.c, self.a, self.b, self.panel, self.source, self.copy, self.out = (f.local(I32) for _ in range(7))
        self.panels, self.last_columns = divmod(self.n, TILE_COLUMNS)
        self.panel_size = panel_size(self.k)
        self.pack_a = self.a_row == 1 and self.a_column * self.k > 4096
        self.b_start = self.k * LANES

    def code(self) -> bytes:
        f, matrix = self.f, self.f.local(I32)
        starts = zip((self.c, self.a, self.b), f.parameters, self.walks, strict=False)
        code = b"".join(put(pointer, locate(start, walk.outer, matrix)) for pointer, start, walk in starts)
        strips, last_rows = divmod(self.m, TILE_ROWS)
        moves = (self.a, TILE_ROWS * self.a_row), (self.c, TILE_ROWS * self.c_row)
        code += self.pack_b() + (f.repeat(strips, self.strip(TILE_ROWS), *moves) if strips else b"")
        code += self.strip(last_rows) if last_rows else b""
        return f.finish(f.repeat(self.count, code, counter=matrix))

    def pack_b(self) -> bytes:
        f, source, copy = self.f, self.source, self.copy

        def row(columns: int) -> bytes:
            return b"".join(
                store(load(source, start * self.b_column, self.b_column, lanes), copy, start)
                for start, lanes in vectors(columns)
            )

        aim = put(source, self.b) + put(copy, self.panel)
        down = (self.b_row, TILE_COLUMNS)
        across = (TILE_COLUMNS * self.b_column, self.panel_size)
        code = put(self.panel, self.scratch) + advance(self.panel, self.b_start)
        if self.b_column == 1 and ROWWISE:
            line = aim + f.repeat(self.panels, row(TILE_COLUMNS), (source, across[0]), (copy, across[1]))
            return code + f.repeat(self.k, line + row(self.last_columns), (self.b, down[0]), (self.panel, down[1]))

        def panel(columns: int) -> bytes:
            return aim + f.repeat(self.k, row(columns), (source, down[0]), (copy, down[1])) if columns else b""

        code += f.repeat(self.panels, panel(TILE_COLUMNS), (self.b, across[0]), (self.panel, across[1]))
        return code + panel(self.last_columns)

    def strip(self, rows: int) -> bytes:
        """A few whole rows of C."""
        f, code = self.f, b""
        if self.pack_a:
            code = put(self.source, self.a) + put(self.copy, self.scratch)
            code += f.repeat(self.k, store(load(self.source), self.copy), (self.source, self.a_column), (self.copy, LANES))
        code += put(self.panel, self.scratch) + advance(self.panel, self.b_start) + put(self.out, self.c)
        code += f.repeat(self.panels, self.tile(rows, TILE_COLUMNS), (self.panel, self.panel_size), (self.out, TILE_COLUMNS))
        return code + (self.tile(rows, self.last_columns) if self.last_columns else b"")

    def tile(self, rows: int, columns: int) -> bytes:
        f, a, b = self.f, self.source, self.copy
        a_start, a_row, a_column = (self.scratch, 1, LANES) if self.pack_a else (self.a, self.a_row, self.a_column)
        across = vectors(columns)
        totals = [[f.local() for _ in across] for _ in range(rows)]
        a_value, b_values = f.local(), [f.local() for _ in across]
        products = [b"".join(put(t, t + a_value + v + MULTIPLY + ADD) for t, v in zip(row, b_values, strict=True)) for row in totals]

        def step(k: int) -> bytes:
            code = [put(value, load(b, k * TILE_COLUMNS + LANES * j)) for j, value in enumerate(b_values)]
            code += [put(a_value, load(a, i * a_row + k * a_column, 0)) + products[i] for i in range(rows)]
            return b"".join(code)

        steps = [step(k) for k in range(UNROLL)]
        code = put(a, a_start) + put(b, self.panel) + b"".join(put(t, f.constant(0.0)) for row in totals for t in row)
        code += f.repeat(self.k // UNROLL, b"".join(steps), (a, UNROLL * a_column), (b, UNROLL * TILE_COLUMNS))
        code += b"".join(steps[: self.k % UNROLL])
        for i, row in enumerate(totals):
            for total, (start, lanes) in zip(row, across, strict=True):
                if self.adding:
                    code += put(total, total + load(self.out, i * self.c_row + start) + ADD)
                code += store(total, self.out, i * self.c_row + start, 1, lanes)
        return code


ROWWISE = True
