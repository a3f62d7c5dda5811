"""Each recorded operation against NumPy, over shapes, strides, broadcasts, tails, infinities and NaN."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from tests.unit.wasm_host import jit

quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)
thorough = settings(quick, max_examples=200)
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

SPECIALS = np.array([0, -0.0, np.inf, -np.inf, np.nan, 1, -1, 3e38, 1e-42], np.float32)
COMPARISONS = [np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal]
shapes = hnp.array_shapes(min_dims=0, max_dims=4, max_side=9)
randoms = st.integers(0, 2**32).map(np.random.default_rng)


def sprinkle(random, values, specials):
    chosen = random.random(values.shape) < random.choice([0, 0.01, 0.3])
    return np.where(chosen, random.choice(specials, values.shape), values).astype(np.float32)


def floats(random, shape):
    return sprinkle(random, np.asarray(random.normal(0, 3, shape)), SPECIALS)


def whole_floats(random, shape):
    """Small whole numbers add up exactly in any order, so sums can be compared for equality."""
    return sprinkle(random, np.asarray(random.integers(-9, 10, shape)), SPECIALS[:5])


def ints(random, shape):
    return np.asarray(random.integers(-3, 4, shape), np.int32)


def disguise(random, shape, make):
    """An array, and a function that takes a strided and transposed view of it with the given shape."""
    order = random.permutation(len(shape)).tolist() if random.random() < 0.6 else list(range(len(shape)))
    steps = random.choice([1, 1, 1, 1, 2, -1], len(shape)).tolist()
    margins = random.choice([0, 0, 1], len(shape)).tolist()
    stored = [shape[axis] * abs(step) + margin for axis, step, margin in zip(order, steps, margins, strict=True)]
    trim, thin = tuple(slice(margin, None) for margin in margins), tuple(slice(None, None, step) for step in steps)
    return make(random, stored), lambda x: x[trim][thin].transpose(np.argsort(order).tolist())


def assert_same(function, *arrays):
    got, expected = jit(function)(*arrays), function(*arrays)
    pairs = zip(got, expected, strict=True) if isinstance(expected, tuple) else [(got, expected)]
    for ours, theirs in pairs:
        np.testing.assert_array_equal(ours, theirs, strict=True)


def assert_same_on_views(function, random, make, *view_shapes):
    arrays, views = zip(*(disguise(random, shape, make) for shape in view_shapes), strict=True)
    assert_same(lambda *xs: function(*(view(x) for view, x in zip(views, xs, strict=True))), *arrays)


@pytest.mark.parametrize(
    ("ufunc", "make"),
    [(u, floats) for u in [np.add, np.subtract, np.multiply, np.divide, np.maximum, np.minimum, *COMPARISONS]]
    + [(u, ints) for u in [np.add, np.subtract, np.multiply, *COMPARISONS]],
)
@quick
@given(random=randoms, pair=hnp.mutually_broadcastable_shapes(num_shapes=2, max_dims=4, max_side=9))
def test_binary_operations_are_exact(ufunc, make, random, pair):
    assert_same_on_views(lambda a, b: (ufunc(a, b), ufunc(a, 2), ufunc(-1, b)), random, make, *pair.input_shapes)


@quick
@given(randoms, shapes)
def test_unary_operations_and_casts_are_exact(random, shape):
    assert_same_on_views(lambda x: (-x, abs(x), np.sqrt(x), x * (x > 0), x - (x < 1)), random, floats, shape)
    assert_same_on_views(lambda x: (x.astype(np.float32), (x > 0).astype(np.int32), x.copy()), random, ints, shape)


@pytest.mark.parametrize("ufunc", [np.exp, np.log])
def test_exp_and_log_are_accurate_over_all_of_float32(ufunc):
    every_exponent = np.arange(0, 2**32, 4099, np.uint32).view(np.float32)
    near_limits = np.linspace(-110, 95, 400_001, dtype=np.float32)
    x = np.concatenate([every_exponent, near_limits, np.linspace(0.5, 2, 100_000, dtype=np.float32), SPECIALS])
    expected = ufunc(x.astype(np.float64)).astype(np.float32)
    np.testing.assert_allclose(jit(ufunc)(x), expected, rtol=4e-7, atol=np.exp(-86.9))


def test_exp_and_log_are_exact_where_softmax_needs_it():
    assert jit(np.exp)(np.array([-np.inf, -1e9, -88, 0], np.float32)).tolist() == [0, 0, 0, 1]
    assert jit(np.log)(np.array([0, 1], np.float32)).tolist() == [-np.inf, 0]


@thorough
@given(randoms, shapes, st.booleans(), st.data())
def test_reductions(random, shape, keepdims, data):
    axis = data.draw(st.none() | hnp.valid_tuple_axes(len(shape)))

    def reductions(x):
        return tuple(getattr(x, name)(axis=axis, keepdims=keepdims) for name in ("sum", "max", "mean"))

    assert_same_on_views(reductions, random, whole_floats, shape)


@pytest.mark.parametrize("length", [1023, 1024, 1025, 2533, 5000])
def test_long_rows_are_reduced_whole(length):
    x = np.random.default_rng(length).integers(-999, 999, (3, length)).astype(np.float32)
    assert_same(lambda x: (x.sum(axis=-1), x.max(axis=-1), x.sum(axis=0), x + 1), x)


def test_a_sum_of_millions_keeps_its_small_terms():
    x = np.random.default_rng(0).random(3_000_001, np.float32)
    assert jit(lambda x: (x * x).sum())(x) == pytest.approx((x.astype(np.float64) ** 2).sum(), rel=3e-6)


def product_by_definition(a, b):
    """BLAS may skip a zero, and so lose the NaN of 0 × ∞."""
    return (a[..., None] * b[..., None, :, :]).sum(axis=-2) if isinstance(a, np.ndarray) else a @ b


@thorough
@given(randoms, hnp.mutually_broadcastable_shapes(num_shapes=2, max_dims=2, max_side=3), *[st.integers(1, 30)] * 3)
def test_matmul(random, batches, m, n, k):
    left, right = batches.input_shapes
    assert_same_on_views(product_by_definition, random, whole_floats, (*left, m, k), (*right, k, n))


@pytest.mark.parametrize(("m", "n", "k"), [(64, 64, 768), (29, 7, 515), (25, 2533, 70), (5, 13, 2533), (1, 1, 600)])
def test_matmul_in_several_blocks(m, n, k):
    random = np.random.default_rng(k)
    a, b = (random.integers(-9, 10, shape).astype(np.float32) for shape in [(2, m, k), (k, n)])
    assert_same(lambda a, b, at, bt: (a @ b, at.swapaxes(1, 2) @ b, a @ bt.T), a, b, a.swapaxes(1, 2), b.T)


@thorough
@given(randoms, shapes, st.data())
def test_basic_indexing(random, shape, data):
    key = data.draw(hnp.basic_indices(shape, allow_newaxis=True).filter(lambda key: np.empty(shape)[key].size))
    assert_same_on_views(lambda x: (x[key], (-x)[key]), random, floats, shape)


@thorough
@given(randoms, st.lists(st.integers(1, 4), min_size=1, max_size=5))
def test_reshape(random, factors):
    def regroup():
        cuts = np.sort(random.integers(0, len(factors) + 1, random.integers(0, 4)))
        return tuple(int(group.prod()) for group in np.split(random.permutation(factors), cuts))

    before, after = regroup(), regroup()
    assert_same_on_views(lambda x: (x.reshape(after), x.reshape(-1, *after[1:]).T), random, floats, before)


@thorough
@given(randoms, hnp.array_shapes(max_dims=3, max_side=7), hnp.array_shapes(min_dims=0, max_dims=2))
def test_gather_and_scatter(random, table_shape, index_shape):
    table, view = disguise(random, table_shape, floats)
    index = np.asarray(random.integers(-table_shape[0], table_shape[0], index_shape), np.int32)

    def both(table, given_index, values):
        totals = np.zeros_like(view(table))
        np.add.at(totals, given_index, values)
        np.add.at(totals, index, -values * 2)
        return view(table)[given_index], view(table)[index.astype(np.int64)] + values, totals

    assert_same(both, table, index, floats(random, index_shape + table_shape[1:]))


@thorough
@given(randoms, hnp.array_shapes(max_dims=3, max_side=6), st.data())
def test_concatenate_and_stack(random, shape, data):
    axis = data.draw(st.integers(-len(shape), len(shape) - 1))

    def join(a, b):
        total = a + b
        joined = np.concatenate([a, total, total, np.ones(shape, np.float32), -b], axis)
        return np.concatenate([joined, joined * 2]), np.stack([total, a * b], axis), total

    assert_same_on_views(join, random, floats, shape, shape)


def scattered(values, index):
    totals = np.zeros_like(values)
    np.add.at(totals, index, values)
    return totals


# Every move keeps a square's shape, and its arithmetic is exact or has one possible order.
MOVES = [
    lambda a, b, i: a + b,
    lambda a, b, i: np.maximum(a, -b),
    lambda a, b, i: a * (b > 0),
    lambda a, b, i: a.T,
    lambda a, b, i: a[::-1] - b,
    lambda a, b, i: a - b[0],
    lambda a, b, i: a[i],
    lambda a, b, i: a[i + 0] - b,
    lambda a, b, i: scattered(a, i),
    lambda a, b, i: a - b.max(axis=-1, keepdims=True),
    lambda a, b, i: a + b.max(axis=0),
    lambda a, b, i: a - b.max(),
    lambda a, b, i: a + (b > 0).astype(np.float32).sum(axis=1),
    lambda a, b, i: (a > 0).astype(np.float32) @ (b < 1).astype(np.float32),
    lambda a, b, i: (a.reshape(-1) - b.reshape(-1)).reshape(a.shape),
    lambda a, b, i: np.concatenate([a, b])[1 : len(a) + 1],
    lambda a, b, i: np.stack([a, b]).max(axis=0),
]


@settings(quick, max_examples=500)
@given(randoms, st.integers(1, 10), st.integers(1, 40))
def test_fusion_and_memory_reuse_never_change_a_result(random, side, length):
    program = [(random.choice(MOVES), *random.geometric(0.4, 2)) for _ in range(length)]
    also_returned = random.integers(0, length, random.integers(0, 4))

    def run(a, b, index):
        values = [a, b]
        for move, first, second in program:
            values.append(move(values[-first % len(values)], values[-second % len(values)], index))
        return values[-1], *(values[at] for at in also_returned)

    a, b = random.normal(size=(2, side, side)).astype(np.float32)
    assert_same(run, a, b, random.integers(0, side, side).astype(np.int32))
