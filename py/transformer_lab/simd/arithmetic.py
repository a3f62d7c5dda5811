"""NumPy's elementwise operations on vectors, from instructions that give the same bits everywhere.

Each takes the function being written and its operands' variables, and returns code for its value.
"""

import math
import struct
from collections.abc import Callable, Sequence

from .wasm import Function, integer, put, shuffle, simd

ABS, NEGATE, SQRT, ADD, SUBTRACT, MULTIPLY, DIVIDE = map(simd, (0xE0, 0xE1, 0xE3, 0xE4, 0xE5, 0xE6, 0xE7))
SMALLER, LARGER = simd(0xEA), simd(0xEB)  # both give their first operand if either is NaN
EQUAL, UNEQUAL, LESS = simd(0x41), simd(0x42), simd(0x43)  # all 32 bits set where true
AND, OR, SELECT, TO_FLOAT = simd(0x4E), simd(0x50), simd(0x52), simd(0xFA)
SHIFT_LEFT, SHIFT_RIGHT, INT_ADD, INT_SUBTRACT, INT_MULTIPLY = map(simd, (0xAB, 0xAC, 0xAE, 0xB1, 0xB5))
XOR, FLOOR, INT_NEGATE, TO_INT, FIRST_LANE = simd(0x51), simd(0x68), simd(0xA1), simd(0xF8), simd(0x1B) + b"\0"
# Two lanes of float64, for the few places where float32 would lose the answer.
WIDEN, NARROW, INT_WIDEN, INT_NARROW = map(simd, (0x5F, 0x5E, 0xFE, 0xFC))
WIDE_ADD, WIDE_SUBTRACT, WIDE_MULTIPLY, WIDE_DIVIDE = map(simd, (0xF0, 0xF1, 0xF2, 0xF3))
WIDE_SMALLER, WIDE_LARGER, WIDE_FLOOR, WIDE_ROUND = map(simd, (0xF6, 0xF7, 0x75, 0x94))

Operation = Callable[..., bytes]
MANTISSA_BITS = integer(23)
LN2_COARSE = 355 / 512  # so few bits that multiplying it by an exponent is exact


def polynomial(f: Function, x: bytes, coefficients: Sequence[float]) -> bytes:
    code = f.constant(coefficients[-1])
    for coefficient in coefficients[-2::-1]:
        code += x + MULTIPLY + f.constant(coefficient) + ADD
    return code


def exp(f: Function, x: bytes) -> bytes:
    """e^x = 2^(n−1) · 2e^r, where r = x − n ln 2 is small. Below e^−87 it is 0, never a slow subnormal."""
    r, rounded, n = f.local(), f.local(), f.local()
    # Adding this rounds to a whole number, and leaves the exponent field of 2^(n−1) in the lowest bits.
    rounder = f.constant(1.5 * 2**23 + 126)
    return (
        put(r, x + f.constant(-87.3) + LARGER + f.constant(89.4) + SMALLER)  # the ends give 0 and ∞
        + put(rounded, r + f.constant(1 / math.log(2)) + MULTIPLY + rounder + ADD)
        + put(n, rounded + rounder + SUBTRACT)
        + put(r, r + n + f.constant(LN2_COARSE) + MULTIPLY + SUBTRACT)
        + put(r, r + n + f.constant(math.log(2) - LN2_COARSE) + MULTIPLY + SUBTRACT)
        + polynomial(f, r, [2 / math.factorial(power) for power in range(7)])
        + (rounded + MANTISSA_BITS + SHIFT_LEFT + MULTIPLY)
    )


def log(f: Function, x: bytes) -> bytes:
    """ln x = n ln 2 + 2 artanh s, where x = 2^n · m with m near 1, and s = (m − 1) / (m + 1)."""
    tiny, m, n, s, square = (f.local() for _ in range(5))
    zero, one, infinity = f.constant(0.0), f.constant(1.0), f.constant(math.inf)
    ordinary = (
        put(tiny, x + f.constant(2.0**-126) + LESS)  # a subnormal is first scaled up
        + put(m, x + f.constant(2.0**24) + MULTIPLY + x + tiny + SELECT)
        + put(n, m + f.constant(math.sqrt(0.5)) + INT_SUBTRACT + MANTISSA_BITS + SHIFT_RIGHT)
        + put(m, m + n + MANTISSA_BITS + SHIFT_LEFT + INT_SUBTRACT)
        + put(s, m + one + SUBTRACT + m + one + ADD + DIVIDE)
        + put(square, s + s + MULTIPLY)
        + (polynomial(f, square, [2 / odd for odd in (1, 3, 5, 7, 9)]) + s + MULTIPLY)
        + (n + tiny + f.constant(24) + AND + INT_SUBTRACT + TO_FLOAT + f.constant(math.log(2)) + MULTIPLY + ADD)
    )
    # At ∞, NaN and below zero, the square root has the right answer.
    special = f.constant(-math.inf) + x + SQRT + (x + zero + EQUAL) + SELECT
    return ordinary + special + (zero + x + LESS) + (x + infinity + LESS) + AND + SELECT


def by_halves(half: Callable[..., bytes], *operands: bytes) -> bytes:
    """Run `half`, which works on the first two lanes, on all four."""
    upper = [shuffle(x, x, (2, 3, 2, 3)) for x in operands]
    return shuffle(half(*operands), half(*upper), (0, 1, 4, 5))


def wave(phase: float) -> Operation:
    """sin(x + 2π · phase). The angle is measured in turns, and folded to within a quarter turn of 0."""

    def operation(f: Function, x: bytes) -> bytes:
        turns, square = f.local(), f.local()
        per_radian, start, half, minus_half = (
            f.constant(struct.pack("<d", value)) for value in (1 / math.tau, phase, 0.5, -0.5)
        )

        def folded(angle: bytes) -> bytes:
            return (
                put(turns, angle + WIDEN + per_radian + WIDE_MULTIPLY + start + WIDE_ADD)
                + put(turns, turns + turns + WIDE_ROUND + WIDE_SUBTRACT)
                + put(turns, turns + half + turns + WIDE_SUBTRACT + WIDE_SMALLER)
                + (turns + minus_half + turns + WIDE_SUBTRACT + WIDE_LARGER + NARROW)
            )

        series = [(-1) ** (n // 2) * math.tau**n / math.factorial(n) for n in range(1, 15, 2)]
        sine = put(turns, by_halves(folded, x)) + put(square, turns + turns + MULTIPLY)
        sine += polynomial(f, square, series) + turns + MULTIPLY
        return sine + f.constant(1.0) + SMALLER + f.constant(-1.0) + LARGER

    return operation


def floor_divide(f: Function, a: bytes, b: bytes) -> bytes:
    """float64 divides any two int32 exactly enough. Dividing by 0 gives 0, as in NumPy."""
    quotient = by_halves(lambda a, b: a + INT_WIDEN + b + INT_WIDEN + WIDE_DIVIDE + WIDE_FLOOR + INT_NARROW, a, b)
    return quotient + b + f.constant(0) + simd(COMPARISONS["not_equal"][1]) + AND


def shift(instruction: bytes) -> Operation:
    """Every lane moves by the same count."""
    return lambda _, a, count: a + count + FIRST_LANE + instruction


def plain(instruction: bytes) -> Operation:
    return lambda _, *operands: b"".join(operands) + instruction


def extreme(instruction: bytes) -> Operation:
    """Keeps a NaN on either side, in fewer steps than WebAssembly's own min and max take on x86."""
    return lambda _, a, b: a + b + instruction + (b + b + UNEQUAL) + OR


def comparison(opcode: int) -> Operation:
    return lambda f, a, b: a + b + simd(opcode) + f.constant(1) + AND


COMPARISONS = {  # the opcodes for float32 and for int32
    "equal": (0x41, 0x37),
    "not_equal": (0x42, 0x38),
    "less": (0x43, 0x39),
    "greater": (0x44, 0x3B),
    "less_equal": (0x45, 0x3D),
    "greater_equal": (0x46, 0x3F),
}
OPERATIONS: dict[str, Operation] = {
    "copy": plain(b""),
    "assign": plain(b""),
    "to_float": plain(TO_FLOAT),
    "to_int": plain(TO_INT),
    "where": lambda _, condition, a, b: a + b + condition + INT_NEGATE + SELECT,  # −1 has all its bits set
    "add.float32": plain(ADD),
    "subtract.float32": plain(SUBTRACT),
    "multiply.float32": plain(MULTIPLY),
    "divide.float32": plain(DIVIDE),
    "negative.float32": plain(NEGATE),
    "absolute.float32": plain(ABS),
    "sqrt.float32": plain(SQRT),
    "maximum.float32": extreme(LARGER),
    "minimum.float32": extreme(SMALLER),
    "exp.float32": exp,
    "log.float32": log,
    "sin.float32": wave(0),
    "cos.float32": wave(0.25),
    "floor.float32": plain(FLOOR),
    "ceil.float32": plain(simd(0x67)),
    "trunc.float32": plain(simd(0x69)),
    "rint.float32": plain(simd(0x6A)),
    "negative.int32": plain(INT_NEGATE),
    "absolute.int32": plain(simd(0xA0)),
    "minimum.int32": plain(simd(0xB6)),
    "maximum.int32": plain(simd(0xB8)),
    "floor_divide.int32": floor_divide,
    "left_shift.int32": shift(SHIFT_LEFT),
    "right_shift.int32": shift(SHIFT_RIGHT),
    "invert.int32": plain(simd(0x4D)),
    "invert.bool": lambda f, a: a + f.constant(1) + XOR,
    **dict.fromkeys(["bitwise_and.int32", "bitwise_and.bool", "multiply.bool", "minimum.bool"], plain(AND)),
    **dict.fromkeys(["bitwise_or.int32", "bitwise_or.bool", "add.bool", "maximum.bool"], plain(OR)),
    **dict.fromkeys(["bitwise_xor.int32", "bitwise_xor.bool"], plain(XOR)),
    "add.int32": plain(INT_ADD),
    "subtract.int32": plain(INT_SUBTRACT),
    "multiply.int32": plain(INT_MULTIPLY),
    **{f"{name}.float32": comparison(opcodes[0]) for name, opcodes in COMPARISONS.items()},
    **{f"{name}.{kind}": comparison(codes[1]) for name, codes in COMPARISONS.items() for kind in ("int32", "bool")},
}
