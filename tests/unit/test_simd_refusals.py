"""What cannot be recorded is refused by name, at the user's line. Random numbers are never frozen."""

import numpy as np
import pytest

from tests.unit.wasm_host import jit
from transformer_lab.simd import NotRecordableError
from transformer_lab.simd.source import execute

X = np.arange(12, dtype=np.float32).reshape(3, 4)
SETUP = "import itertools, os, random; import numpy as np; rng = np.random.default_rng(0); calls = itertools.count()"


def written(line):
    """A user's function, with `line` as line 3 of its file."""
    namespace = {}
    execute(f"{SETUP}\ndef f(x):\n    {line}\n    return x", "mine.py", namespace)
    return namespace["f"]


def test_a_sum_may_start_from_zeros():
    function = written("y = np.zeros(x.shape); same = y; y += x; y += x * x; x = same")
    assert np.array_equal(jit(function)(X), X + X * X)
    assert np.array_equal(function(X), X + X * X)


def refusal(line, trusted):
    with pytest.raises(NotRecordableError) as caught:
        jit(written(line), trusted=trusted)(X)
    return caught.value.operation, caught.value.line_in("mine.py")


@pytest.mark.parametrize(
    ("line", "operation"),
    [
        ("np.sort(x)", "np.sort"),
        ("np.arctan(x)", "np.arctan"),
        ("np.linalg.svd(x)", "np.linalg.svd"),
        ("np.add.accumulate(x)", "np.add.accumulate"),
        ("x.argsort()", "x.argsort"),
        ("np.sum(x, initial=1)", "np.sum(…, initial=…)"),
        ("np.add(x, 1, where=x > 0)", "np.add(…, where=…)"),
        ("x if x.sum() > 0 else -x", "if x"),
        ("float(x[0, 0])", "float(x)"),
        ("x[x > 0]", "x[x > 0]"),
        ("x[True]", "x[True]"),
        ("x[:0]", "x[:0]"),
        ("x.astype(np.float16)", "np.float16"),
        ("x.astype(int) * 2**40", "np.int64"),
        ("x += 1", "argument += …"),
        ("x.reshape(-1)[0] = 1", "argument += …"),
        ("np.add.at(x, np.arange(3), x)", "argument += …"),
        ("y = np.ones((3, 4)); y += x", "np.zeros(…) += x"),
        ("y = np.zeros((3, 4)); y[:] = x", "np.asarray(x)"),
        ("y = np.zeros(3); y[0] = x.sum()", "float(x)"),
        ("y = x.T * 2; y.reshape(-1)[0] = 1; y + 1", "x.reshape(…) += …"),
    ],
)
def test_a_refusal_names_the_operation_and_the_line(line, operation):
    assert refusal(line, trusted=True) == (operation, 3)


@pytest.mark.parametrize(
    ("line", "at"),
    [
        ("x = x * np.random.rand(*x.shape)", 3),
        ("x = x * (np.random.default_rng().random(x.shape) < 0.5)", 3),
        ("x = x + rng.normal(size=x.shape)", 3),
        ("x = x * random.random()", 3),
        ("x = x * random.Random().random()", 3),
        ("x = x * np.frombuffer(os.urandom(16), np.int32)", 3),
        ("x = x + np.random.default_rng(next(calls)).normal(size=4)", 3),
        # These nearly always do the same twice.
        ("x = -x if np.random.default_rng().random() < 1e-9 else x", 3),
        ("x = -x if rng.random() < 1e-9 else x", None),
        ("x = -x if np.random.rand() < 1e-9 else x", None),
        ("x = -x if random.random() < 1e-9 else x", None),
    ],
)
def test_random_numbers_are_never_frozen(line, at):
    assert refusal(line, trusted=False) == ("np.random", at)


def test_numbers_that_are_the_same_on_every_call_are_a_constant():
    function = written("x = x + np.random.default_rng(7).integers(0, 9, 4)")
    np.testing.assert_array_equal(jit(function, trusted=False)(X), function(X))


@pytest.mark.parametrize(
    "expression",
    [
        "np.cos(np.arange(40.0)).reshape(20, 2)[x.astype(int)]",
        "np.arange(60.0).reshape(3, 20)[:, x[1].astype(int)]",
        "np.take(np.arange(20.0), x.astype(int))",
        "np.asarray(x, dtype=np.float32) + np.array(x) + np.array([1, 2, 3, 4])[{'a': 2}['a']]",
    ],
)
def test_a_users_source_may_index_a_constant_table(expression):
    function = written(f"x = {expression}")
    np.testing.assert_allclose(jit(function)(X), function(X), rtol=1e-6)
