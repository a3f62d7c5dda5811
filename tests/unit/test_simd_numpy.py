"""The NumPy that people write, against NumPy itself."""

import math

import numpy as np
import pytest

from tests.unit.wasm_host import jit

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

RANDOM = np.random.default_rng(0)
ARRAYS = {
    "x": RANDOM.normal(0, 2, (2, 5, 6)).astype(np.float32),
    "w": RANDOM.normal(0, 1, (6, 6)).astype(np.float32),
    "i": RANDOM.integers(-5, 5, (2, 5)).astype(np.int32),
}
MASK = np.tri(5, 6, dtype=bool)
EXPRESSIONS = """
x**2, x**3, x**-2, x**0, x**1, x**7.0, abs(x)**0.5, abs(x)**-0.5, abs(x)**1.7, 2**x, x**i[..., None], i**2, i**0.5
np.square(x), np.reciprocal(x), np.sign(x), np.sign(i), np.floor(x), np.ceil(x), np.round(x), np.trunc(x), +x
np.exp2(x), np.log2(x), np.log10(x), np.tan(x / 5), np.sinh(x), np.cosh(x), np.logaddexp(0, x), np.heaviside(x, 0.5)
np.where(x > 0, x, 0.1 * x), np.where(MASK, x, -np.inf), np.where(x > 0, 1.0, 0), np.where(i, 1, i), np.where(x, 1, 2)
np.clip(x, -1, 1), x.clip(0), x.clip(max=1), np.clip(x, None, w[0]), np.clip(i, 0, 2)
(x > 0) & (x < 1) | ~(x < -1) ^ MASK, np.logical_and(x, i[..., None]), np.logical_not(i), (x > 0) * (x < 1)
np.isnan(np.log(x)), np.isfinite(1 / i), np.isinf(1 / i), (x > 0) == MASK, (i > 0) + (i < -2)
-i, abs(i), i // 2, i % 3, 7 // i, 7 % i, i / 2, i >> 1, i << 3, i ^ 5, ~i, i & 6, np.maximum(i, 0), i * 0.5
x.astype(int), (x > 0).astype(float), x.astype(np.float64), x.astype(bool), (x > 0).astype(x.dtype)
x / np.sqrt(6), x * np.float64(2), x + np.arange(6), x * np.linspace(0, 1, 6), x * np.pi, x + [1, 2, 3, 4, 5, 6]
np.sum(x), np.sum(x, 1), np.mean(x, axis=(0, 1), keepdims=True), np.max(x, -1), np.min(x, axis=0), x.min()
x.var(), np.var(x, -1, keepdims=True), x.std(axis=1, ddof=1), np.std(x, 0), x.sum(dtype=np.float64)
(x > 0).sum(-1), (x > 0).mean(), i.sum(0), i.max(), i.min(1), (x > 3).any(-1), np.all(x > -3, axis=1)
x.argmax(), np.argmax(x, -1), np.round(x).argmax(axis=1, keepdims=True), np.cumsum(x, 1), (x > 0).cumsum()
np.linalg.norm(w), np.linalg.norm(w, "fro"), np.linalg.norm(x, axis=-1, keepdims=True), np.linalg.norm(x, 1, 0)
*np.split(x, 2, axis=-1), *np.split(x, [1, 3], 1), *np.split(x, 1), *x
np.transpose(x), np.transpose(x, (1, 0, 2)), np.swapaxes(x, 0, 1), np.moveaxis(x, 0, -1), x.mT, np.flip(x, 1)
np.expand_dims(x, -1), np.expand_dims(x, (0, 2)), np.squeeze(x[:1]), np.reshape(x, (5, -1)), x.T.ravel(), x.flatten()
np.repeat(x, 2, axis=-1), x.repeat(3, 0), np.repeat(i, 2), np.repeat(x, [1, 2], 0), np.tile(x, 2), np.tile(i, (2, 1, 3))
np.broadcast_to(w[0], (3, 6)), np.roll(x, 2, axis=1), np.roll(x, -6, -1), np.pad(x, ((0, 0), (2, 0), (1, 3)))
np.hstack([w, w]), np.vstack([w, w[0]]), np.concatenate([x, i[..., None]], -1), np.concatenate([x, w], None)
np.tril(x), np.triu(x, 1), np.tril(x > 0, -2), np.triu(np.ones_like(w), k=1)
np.ones_like(x), np.zeros_like(x, dtype=bool), np.full_like(x, -np.inf), np.full_like(i, 2.7), np.copy(x)
np.matmul(x, w), np.dot(x, w), x.dot(w[0]), w[0] @ w, w[0] @ w[1], np.outer(w[0], i), x @ np.eye(6), (x > 0) @ w
np.tensordot(x, x, axes=([0, 1], [0, 1])), np.tensordot(x, w, 1), np.dot(w, x.mT)
np.einsum("btc,bsc->bts", x, x), np.einsum("btc,btd->dc", x, x), np.einsum("...c,cd->...d", x, w)
np.einsum("btc,btc->bt", x, x), np.einsum("bt,c->cbt", i * 1.0, w[0]), np.einsum("ij,jk", w, w), np.einsum("btc->cb", x)
np.einsum("btc,cd,bsd->ts", x, w, x), np.einsum("btc,bsc->bs", x[:1], x), np.einsum("ij,ij", w, w)
np.take_along_axis(x, i[..., None], axis=-1), np.take_along_axis(x, i[..., None], 1), np.take(x, i, axis=2)
np.take_along_axis(np.arange(12.0).reshape(2, 6), i, 1), w[np.arange(5), i[0]], w[i, i], w[:, i], x[..., [1, 0]]
x[0, :, i[0]], x[:, 1, i], x[:, MASK], x[np.int64(1), None, ::2], w[i[0, 0]], x[[1, 0], ..., None, [2, 3]]
"""
STATEMENTS = """
y = x * 1; z = y; y += 1; y *= y; y /= 2; y **= 2; out = z
y = np.exp(x); z = np.exp(x); y += 1; z[0] = 0; out = y, z, np.concatenate([np.exp(x), np.exp(x)])
y = x * 1; before = y + 0; row = y[0]; y -= w[0]; out = before, row, y
y = x * 1; y[..., ::2] += y[..., 1::2]; y.T[0] = 7; out = y
y = x * 1; y[:, 1:] = y[:, :-1]; y += y[::-1]; out = y
y = x.copy(); first = y[0, 0, 0]; total = kept = y.sum(); total += 1; y[0, 0, 0] += 5; out = first, kept, total, y
y = np.zeros_like(x); y[..., :3] = -x[..., 3:]; z = y.copy(); y[..., 3:] = x[..., :3]; out = y, z
y = np.empty_like(w); y.fill(2); z = y.astype(np.float32); y[1] = i[0, 0]; out = y, z
y = x * 1; y[x < 0] = 0; y[:, MASK] = -np.inf; y[0, i[0] > 0, 1:] = 9; out = y
y = w * 1; y[np.arange(5), i[0]] -= 1; y[i[1]] = x[0]; y[:, [0, 0]] = w[:, :2]; out = y
y = x.copy(); y.reshape(10, 6)[np.arange(10), i.ravel()] -= 1; out = y
y = np.zeros_like(x); np.put_along_axis(y, i[..., None], 1, -1); out = y
y = np.zeros_like(w); z = y + w; np.add.at(y, i, x); np.add.at(y, (i[0], i[1]), 1); np.add.at(y.T, i, x); out = y, z
y = x @ w; np.maximum(y, 0, out=y); z = np.concatenate([y, y]); y += 1; z[0] = 0; out = y, z
y = (x.reshape(-1, 6) @ w).reshape(2, 5, 6); y += w[0]; out = y
"""


def assert_agrees(code):
    def function(arrays):
        scope = {"np": np, "MASK": MASK, **arrays}
        exec(code, scope)
        return scope["out"] if isinstance(scope["out"], tuple) else (scope["out"],)

    for at, (got, expected) in enumerate(zip(jit(function)(ARRAYS), function(ARRAYS), strict=True)):
        assert (got.shape, got.dtype.kind) == (expected.shape, expected.dtype.kind), at
        np.testing.assert_allclose(got, expected, rtol=1e-5, atol=1e-5, err_msg=f"result {at}")


@pytest.mark.parametrize("expressions", EXPRESSIONS.strip().splitlines())
def test_expressions(expressions):
    assert_agrees(f"out = {expressions}")


@pytest.mark.parametrize("statements", STATEMENTS.strip().splitlines())
def test_writing_in_place(statements):
    assert_agrees(statements)


# Each keeps a square's shape, and is exact.
MOVES = [
    "{new} = {a} - {b}",
    "{new} = {a}.T",
    "{new} = {a}[::-1]",
    "{new} = {a}.copy()",
    "{new} = np.zeros_like({a})",
    "{new} = np.concatenate([{a}, {b}])[1:7]",
    "{new} = {a} - {b}.max(axis=0)",
    "{new} = np.sign({a}) @ np.sign({b})",
    "{a} += {b}",
    "{a}[...] = {b}",
    "{a}[1:] = {b}[:-1]",
    "{a}[:, ::2] -= {b}[0, :3]",
    "{a}[2, 3] = {b}[1, 1]",
    "{a}[{b} > 1] = 1",
    "{a}[i[0]] = {b}[1:].copy()",
    "np.add.at({a}, i[1], {b}[1:].copy())",
]


@pytest.mark.parametrize("seed", range(3))
def test_any_order_of_views_and_writes_acts_as_in_numpy(seed):
    random = np.random.default_rng(seed)
    for _ in range(40):
        names, lines = ["p", "q"], ["p, q = np.round(w * 3), np.round(w.T)"]
        for number, move in enumerate(random.choice(MOVES, random.integers(1, 20))):
            a, b = (names[-back % len(names)] for back in random.geometric(0.4, 2))
            lines.append(move.format(new=f"v{number}", a=a, b=b))
            names += [f"v{number}"] * ("{new}" in move)
        assert_agrees("\n".join([*lines, f"out = {', '.join(random.choice(names, 3))}"]))


@pytest.mark.parametrize(
    ("ufunc", "largest", "atol"),
    [(np.tanh, np.inf, 0), (np.log1p, np.inf, 0), (np.expm1, np.inf, 0), (np.sin, 1e8, 1e-7), (np.cos, 1e8, 1e-7)],
)
def test_functions_are_accurate_over_their_whole_range(ufunc, largest, atol):
    every_exponent = np.arange(0, 2**32, 16411, np.uint32).view(np.float32)
    x = np.concatenate([every_exponent, np.linspace(-20, 20, 100_001), [np.inf, -np.inf, -1]], dtype=np.float32)
    x = x[~(np.isfinite(x) & (abs(x) > largest))]
    expected = ufunc(x.astype(np.float64)).astype(np.float32)
    np.testing.assert_allclose(jit(ufunc)(x), expected, rtol=1e-6, atol=atol + 1e-37)


@pytest.mark.parametrize("ufunc", [np.power, np.logaddexp])
def test_special_values_of_two_arguments(ufunc):
    values = np.array([0, 1, -1, 2, -2, 3, 0.5, -0.5, 20, np.inf, -np.inf, np.nan], np.float32)
    got, expected = jit(ufunc)(values[:, None], values), ufunc(values[:, None], values)
    np.testing.assert_allclose(got, expected, rtol=1e-5)


def test_an_index_out_of_range_on_any_axis_is_an_error():
    with pytest.raises(IndexError):
        jit(lambda w, i: np.take_along_axis(w, i, 1))(ARRAYS["w"], np.array([[6], *[[0]] * 5], np.int32))


def gelu(x, w, positions):
    t = np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3))
    return 0.5 * x * (1 + t), 0.5 * (1 + t) + 0.5 * x * (1 - t**2) * np.sqrt(2 / np.pi) * (1 + 0.134145 * x**2)


def mish(x, w, positions):
    t = np.tanh(np.log1p(np.exp(x)))
    return x * t, t + x * (1 - np.square(t)) / (1 + np.exp(-x))


def sliding_window_with_alibi(x, w, positions):
    distance = positions[:, :, None] - positions[:, None, :]
    scores = np.einsum("btd,bsd->bts", x, x) / np.sqrt(x.shape[-1])
    scores -= (2.0 ** -np.arange(1, 3))[:, None, None] * np.abs(distance)
    scores = np.where((distance >= 0) & (distance < 3), scores, -np.inf)
    weights = np.exp(scores - np.max(scores, axis=-1, keepdims=True))
    weights /= np.sum(weights, axis=-1, keepdims=True)
    return weights, weights @ x


def rotary_with_qk_norm(x, w, positions):
    q = x / (np.linalg.norm(x, axis=-1, keepdims=True) + 1e-6)
    angles = np.tile(positions[..., None] * 10000 ** (-np.arange(0, 6, 2) / 6), 2)
    first, second = np.split(q, 2, axis=-1)
    return q, q * np.cos(angles) + np.concatenate([-second, first], axis=-1) * np.sin(angles)


def newton_schulz(x, w, positions):
    m = w.copy()
    m /= np.linalg.norm(m) + 1e-7
    for _ in range(3):
        gram = m @ m.T
        m = 3.4445 * m + (-4.775 * gram + 2.0315 * gram @ gram) @ m
    return m, m * max(1, math.sqrt(m.shape[0] / m.shape[1]))


@pytest.mark.parametrize("part", [gelu, mish, sliding_window_with_alibi, rotary_with_qk_norm, newton_schulz])
def test_parts_as_a_student_writes_them(part):
    arguments = ARRAYS["x"], ARRAYS["w"], np.arange(10, dtype=np.int32).reshape(2, 5) + 500
    for got, expected in zip(jit(part)(*arguments), part(*arguments), strict=True):
        np.testing.assert_allclose(got, expected, atol=2e-5)
