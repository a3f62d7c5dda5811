"""Snapshots to scrub back to, and the way back to the best step."""

import numpy as np
import pytest

from tests.unit.state_helpers import present, snapshots
from tests.unit.support import SCORED_OFTEN, contents, reopened, tiny_lab
from transformer_lab import Lab, limits
from transformer_lab.experiment.timeline import Timeline


def past_its_best():
    """The held-out text breaks the training text's rule, so the model gains at first and then loses."""
    lab = tiny_lab("aabb" * 2250 + "ab" * 495 + "cdefghijkl", held_out="end", **SCORED_OFTEN)
    lab.train(50)
    at_best = lab.state.experiment
    lab.tune(learning_rate=0.05)
    lab.train(60)
    return lab, at_best


@pytest.mark.parametrize("change", [Lab.rebuild, Lab.return_to_best, lambda lab: lab.open("english")])
def test_the_timeline_comes_back_with_its_experiment(change):
    lab, _ = past_its_best()
    before = snapshots(lab)
    change(lab)
    assert snapshots(lab) != before
    lab.undo()
    assert snapshots(lab) == before


def test_scrubbing_shows_that_step_and_can_make_it_the_baseline():
    lab, earlier = tiny_lab(), tiny_lab()
    lab.train(35)
    earlier.train(20)
    assert snapshots(lab) == [0, 10, 20, 30]
    lab.scrub(20)
    assert lab.probabilities("the") == earlier.probabilities("the")
    lab.keep_baseline()
    assert contents(lab.state.experiment.baseline) == contents(earlier.state.experiment.snapshot)
    assert (lab.step, lab.state.workspace.scrubbed) == (35, None)


def test_a_scrubbed_step_stays_while_a_run_thins_the_timeline():
    lab = tiny_lab()
    job = lab.train_job(600)
    for done, _ in job:
        if done == 15:
            lab.scrub(10)
            shown = lab.probabilities("the")
        if done == 590:
            assert 10 not in snapshots(lab)
            assert lab.probabilities("the") == shown
    lab.undo()
    lab.train(25)
    assert snapshots(lab) == [0, 10, 20]  # close together again


@pytest.mark.parametrize("parameters", [1000, limits.MAX_PARAMETERS])
def test_the_timeline_stays_within_its_memory_and_spans_the_run(parameters):
    timeline, weights = Timeline(), np.zeros(parameters, np.float32)
    for step in range(0, limits.MAX_TOTAL_STEPS + 1, 10):
        if step % timeline.stride == 0:
            timeline = timeline.with_snapshot(step, weights)
            assert (len(timeline.snapshots) + 1) * weights.nbytes <= 64e6  # one more may be on show
    steps = [snapshot.step for snapshot in timeline.snapshots]
    assert steps[0] == 0
    assert steps[-1] >= limits.MAX_TOTAL_STEPS / 2
    assert max(np.diff(steps)) <= timeline.stride


def test_returning_to_the_best_step_restores_its_optimiser_state_undoably():
    lab, at_best = past_its_best()
    lab, before = reopened(lab), present(lab)
    lab.return_to_best()
    back = reopened(lab).state.experiment
    assert contents((back.state, back.history, back.score)) == contents((at_best.state, at_best.history, at_best.score))
    lab.undo()
    assert present(lab) == before


def test_the_timeline_never_shows_an_abandoned_branch():
    lab, _ = past_its_best()
    lab.scrub(70)
    at_70 = lab.probabilities("ab")
    with lab.state.console_run("another way"):
        lab.return_to_best()
        lab.tune(learning_rate=0.001)
        lab.train(30)
    lab.scrub(70)
    assert lab.probabilities() != at_70
    lab.undo()
    lab.scrub(70)
    assert (lab.step, lab.probabilities()) == (110, at_70)
