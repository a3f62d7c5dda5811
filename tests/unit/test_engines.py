"""The lab's commands give the same answers from recorded SIMD, whose results live in memory that is reused."""

from types import SimpleNamespace

import numpy as np
import pytest

from tests.unit import wasm_host  # noqa: F401
from tests.unit.support import LONG_TEXT, contents, refused, reopened, tiny_lab
from transformer_lab.training import engine


@pytest.fixture(autouse=True)
def as_in_a_browser(monkeypatch):
    monkeypatch.setattr(engine, "sys", SimpleNamespace(platform="emscripten"))


def test_questions_get_the_same_answers():
    lab, answers = tiny_lab(layers=2), []
    for name in ("simd", "numpy"):
        lab.show(engine=name, prompt="the c", query=1, look_ahead=True, zeroed_head=3)
        assert lab.state.engine.name == name
        lab.evaluate("the cat sat" * 30)
        numbers = [lab.attention().ravel(), list(lab.probabilities().values()), lab.state.experiment.evaluation.losses]
        answers.append((np.concatenate(numbers), lab.generate(length=12)))
    np.testing.assert_allclose(answers[0][0], answers[1][0], atol=1e-5)
    assert answers[0][1] == answers[1][1]


def test_cutting_and_watching_a_run_changes_no_bit():
    lab, whole = tiny_lab(LONG_TEXT), tiny_lab(LONG_TEXT)
    whole.train(20)
    lab.train(4)
    at_four = lab.state.experiment
    unchanged = contents(at_four)
    lab.train(16, lambda *_: lab.probabilities())
    assert contents(lab.state.experiment.state) == contents(whole.state.experiment.state)
    assert contents(at_four) == unchanged
    assert [run.engine for run in lab.state.experiment.history.runs] == ["simd", "simd"]


def test_divergence_keeps_a_whole_step():
    lab, sound = (tiny_lab(learning_rate=100, warmup=400) for _ in range(2))
    with refused("diverged"):
        lab.train(500)
    sound.train(lab.step)
    assert contents(lab.state.experiment.state) == contents(sound.state.experiment.state)


def test_a_loss_of_zero_can_be_saved():
    lab = tiny_lab("b" + "a" * 40)
    lab.weights["ln_final.bias"][0], lab.weights["unembed"][0] = 10, [0, 30, 0]
    assert lab.train(2).loss == lab.evaluate("aaaa").loss == 0
    assert reopened(lab).step == 2
