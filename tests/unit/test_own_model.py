"""The path's last lesson, whose model is made of the learner's code."""

import numpy as np
import pytest

from tests.unit.solutions import RIGHT
from tests.unit.support import refused
from tests.unit.test_lessons import encoded, take_step
from transformer_lab import Lab, Refusal
from transformer_lab.experiment.worksheet import Attempt, Worksheet
from transformer_lab.lessons.path import built_in
from transformer_lab.page import exercises, handout, lessons

NEEDED = [name for plan in built_in("own-model").experiment.parts.values() for name in plan.exercises]


def learner(style=0, **codes):
    lab = Lab()
    for name in NEEDED:
        assert exercises.check_code(lab, name, codes.get(name, RIGHT[name][style]), "en").passed
    return lab


def from_a_file(**codes):
    """Every exercise is said to have passed."""
    lab, written = Lab(), {name: codes.get(name, RIGHT[name][0]) for name in NEEDED}
    attempts = tuple(Attempt(name, name, code, 0, code, True) for name, code in written.items())
    lab.state.amend_work(worksheet=Worksheet(attempts=attempts))
    opened = Lab()
    opened.load(lab.save())
    return opened


@pytest.mark.parametrize(("style", "language"), [(0, "en"), (1, "zh")])
def test_the_learners_parts_learn_as_the_built_in_ones_do(style, language):
    lab = learner(style)
    lessons.enter(lab, "own-model", language)
    lessons.predict(lab, "same", language)
    assert {part.slot for part in lab.config.own_parts} == {"norm", "attention", "block", "optimizer"}
    take_step(lab)
    take_step(lab)
    assert not lab.config.own_parts
    yours, labs = (run.learning.curve.mean for run in lessons.course(lab).open.runs)
    np.testing.assert_allclose(yours[:20], labs[:20], rtol=1e-3)
    assert lab.state.worksheet.answer("own-model").confirmed


@pytest.mark.parametrize(
    ("name", "function"),
    [
        *[("layer-norm", "layer_norm"), ("one-head", "attend"), ("several-heads", "join_heads"), ("adam", "adam")],
        *[("attention-backward", "attend_backward"), ("block", "block"), ("block", "block_backward")],
    ],
)
def test_training_really_calls_the_learners_function(name, function, capsys):
    spy = f"\nplain = {function}\ndef {function}(*given):\n    print('called')\n    return plain(*given)\n"
    lab = learner(**{name: RIGHT[name][0] + spy})
    lessons.enter(lab, "own-model", "en")
    capsys.readouterr()
    lab.train(1)
    assert "called" in capsys.readouterr().out


def test_it_waits_for_the_exercises_even_in_a_handout():
    lab = learner()
    exercises.write(lab, "adam", "changed since", "en")
    with pytest.raises(Refusal, match=r"pass these exercises: Adam\."):
        lessons.enter(lab, "own-model", "en")
    handout.start(student := Lab(), handout.write(lab, "", "", "own-model"), "en")
    assert lessons.course(student).open is None


def test_code_from_a_file_is_asked_about_and_checked_again(tmp_path):
    trace = tmp_path / "ran"
    lab = from_a_file(adam=f"open({str(trace)!r}, 'w').close()\n" + RIGHT["adam"][0].replace("w - rate", "w + rate"))
    with refused("untrusted_code"):
        lessons.enter(lab, "own-model", "en")
    assert not trace.exists()
    with pytest.raises(Refusal, match="uphill"):
        lessons.check_code(lab, "own-model", trust_code=True)
    assert lessons.course(lab).open is None


@pytest.mark.parametrize("fails_if", ["True", "w.dtype == np.float32"], ids=["in its exercise", "only in the model"])
def test_a_failing_line_is_named_as_the_learner_saw_it(fails_if):
    code = "\n\n" + RIGHT["adam"][0].strip("\n") + "\nplain = adam\ndef adam(w, *rest):\n"
    lab = from_a_file(adam=code + f"    if {fails_if}: 1 / 0\n    return plain(w, *rest)\n")
    with pytest.raises(Refusal, match=f"is line {len(code.splitlines()) + 1} of your code for “Adam”"):
        lessons.check_code(lab, "own-model", trust_code=True)


def test_a_teachers_own_part_is_asked_about_too():
    parts = {"optimizer": built_in("own-model").experiment.parts["optimizer"]._asdict()}
    with refused("untrusted_code"):
        lessons.add(Lab(), encoded(experiment={"parts": parts}))
