"""A caller's hooks read and replace activations, for one call."""

import numpy as np
import pytest

from tests.unit.support import refused, tiny_lab


@pytest.fixture
def lab():
    lab = tiny_lab(layers=2)
    lab.train(20)
    return lab


def test_every_activation_can_be_replaced_and_then_changes_the_prediction(lab):
    usual, draws = lab.probabilities("the c"), np.random.default_rng(0)
    for name, value in lab.activations("the c").items():
        other = draws.normal(size=value.shape).astype(np.float32)
        hooks = {name: lambda _, other=other: other}
        np.testing.assert_array_equal(lab.activations("the c", hooks=hooks)[name], other)
        assert lab.probabilities("the c", hooks=hooks) != usual, name
    assert lab.probabilities("the c") == usual


def test_patching_the_stream_brings_the_other_prompts_answer(lab):
    stream, wanted = lab.activations("the c")["blocks.0.resid_mid"], lab.probabilities("the c")
    assert lab.probabilities("a dog", hooks={"blocks.0.resid_mid": lambda _: stream}) == wanted


def test_a_hook_may_edit_in_place_and_then_equals_the_switch(lab):
    def silence(heads):
        heads[1] = 0

    hooked = lab.attention("the c", hooks={"blocks.0.attn.heads": silence})
    assert not np.array_equal(hooked, lab.attention())
    lab.show(zeroed_head=1)
    np.testing.assert_array_equal(hooked, lab.attention())


@pytest.mark.parametrize(
    ("hooks", "code"),
    [
        ({"blocks.2.resid_mid": abs}, "unknown_hook"),
        ({"logits": lambda x: x[0]}, "bad_hook_result"),
        ({"logits": lambda _: "text"}, "bad_hook_result"),
        ({"logits": lambda x: x * np.nan}, "bad_hook_result"),
        ({"logits": 3}, "bad_hooks"),
        ([abs], "bad_hooks"),
        ([], "bad_hooks"),
    ],
)
def test_a_wrong_hook_is_refused(lab, hooks, code):
    with refused(code):
        lab.probabilities("the", hooks=hooks)
