"""Undo, the timeline, edited weights, the console's one change, lessons and the worksheet."""

import pickle

import numpy as np
import pytest

from tests.unit.support import LONG_TEXT, SCORED_OFTEN, contents, everything, refused, reopened, stop_after, tiny_lab
from transformer_lab import Lab, limits
from transformer_lab.experiment.timeline import Timeline
from transformer_lab.experiment.worksheet import Answer, Worksheet
from transformer_lab.jobs import finish

SHEET = Worksheet("小明", (Answer("loss", "Loss", "Will it fall?", "yes", "It will", "Because.", "It fell.", True),))


def present(lab):
    return contents(lab.state.experiment)


def undoable(lab):
    return [change.name for change in lab.state.workspace.past]


def snapshots(lab):
    return [snapshot.step for snapshot in lab.state.workspace.timeline.snapshots]


def test_each_change_is_undone_exactly_and_twelve_are_kept():
    lab, seen = tiny_lab(), []
    changes = [
        lambda: lab.train(3),
        lab.keep_baseline,
        lambda: lab.tune(pinned=True),
        lambda: lab.weights["unembed"].fill(0),
        lambda: lab.rebuild("xy" * 20),
        lambda: lab.open("english"),
        lambda: lab.load(tiny_lab(seed=4).save()),
    ]
    for change in changes * 2:
        seen.append(present(lab))
        change()
    for expected in reversed(seen[-12:]):
        lab.undo()
        assert present(lab) == expected
    with refused("nothing_to_undo"):
        lab.undo()


def test_undo_leaves_the_controls_where_they_are():
    lab = tiny_lab()
    lab.train(1)
    lab.show(prompt="dog", head=1)
    lab.undo()
    assert (lab.step, lab.prompt, lab.state.controls.head) == (0, "dog", 1)


def test_nothing_outlives_its_vocabulary_and_the_seed_field_waits():
    lab = Lab()
    lab.keep_baseline()
    lab.generate(length=2)
    lab.evaluate("海面")
    lab.show(next_seed=7, head=1, zeroed_head=1)
    assert lab.state.experiment.recipe.seed == 0
    lab.rebuild("xy" * 20, heads=1)
    after = reopened(lab).state.experiment
    assert (after.baseline, after.generated, after.evaluation, after.state.step) == (None, (), None, 0)
    assert (lab.vocabulary, lab.prompt) == (["UNK", "x", "y"], "xy" * 6)


def test_unsaved_follows_what_a_file_would_lack():
    lab = Lab()
    lab.show(prompt="海")
    lab.open("english")
    assert not lab.state.work.unsaved
    for change in (lambda: lab.train(1), lambda: lab.weights["unembed"].fill(0), lab.undo, lambda: lab.evaluate("on")):
        change()
        assert lab.state.work.unsaved
        lab.save()
        assert not lab.state.work.unsaved
    lab.state.amend_work(worksheet=SHEET)
    assert lab.state.work.unsaved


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
            timeline.record(step, weights)
            assert (len(timeline.snapshots) + 1) * weights.nbytes <= 64e6  # one more may be on show
    steps = [snapshot.step for snapshot in timeline.snapshots]
    assert steps[0] == 0
    assert steps[-1] >= limits.MAX_TOTAL_STEPS / 2
    assert max(np.diff(steps)) <= timeline.stride


def past_its_best():
    """The held-out text breaks the training text's rule, so the model gains at first and then loses."""
    lab = tiny_lab("aabb" * 2250 + "ab" * 495 + "cdefghijkl", **SCORED_OFTEN)
    lab.train(50)
    at_best = lab.state.experiment
    lab.tune(learning_rate=0.05)
    lab.train(60)
    return lab, at_best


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
    with lab.state.console_run("another way"):
        lab.return_to_best()
        lab.tune(learning_rate=0.001)
        lab.train(30)
    lab.undo()
    assert (lab.step, snapshots(lab)) == (110, [0, 10, 20, 30, 40, 50])


def test_an_edit_is_one_recorded_change_and_held_arrays_stay_live():
    lab = tiny_lab()
    held, before = lab.weights["unembed"], present(lab)
    held[...] = 0
    assert set(lab.probabilities("the").values()) == {1 / len(lab.vocabulary)}
    assert reopened(lab).state.experiment.edits == ((0, "lab.weights"),)
    lab.train(2)
    assert held.any()
    assert np.array_equal(held, reopened(lab).weights["unembed"])
    assert undoable(lab) == ["rebuild", "edit", "train"]
    lab.undo()
    lab.undo()
    lab.show(prompt=before["controls"][0])
    assert present(lab) == before


def test_an_edit_to_nan_is_dropped():
    lab = tiny_lab()
    before = everything(lab)
    lab.weights["unembed"][0, 0] = np.nan
    with refused("bad_weights"):
        lab.save()
    assert everything(lab) == before


def test_weights_during_a_run_are_current_and_read_only():
    lab, other = tiny_lab(), tiny_lab()
    other.train(2)
    assert lab.weights["unembed"].flags.writeable
    job = lab.train_job(5)
    next(progress for progress in job if progress[0] == 2)
    assert np.array_equal(lab.weights["unembed"], other.weights["unembed"])
    with pytest.raises(ValueError, match="read-only"):
        lab.weights["unembed"] = 0


@pytest.mark.parametrize("code", ["lab.train(2)", "", "# \ud83d", "x" * 5000], ids=["plain", "empty", "broken", "long"])
def test_console_code_is_one_recorded_change(code):
    lab = tiny_lab()
    before = present(lab)
    with lab.state.console_run(code):
        lab.train(2)
        lab.weights["unembed"] *= 2
        lab.keep_baseline()
        with refused("not_in_console"):
            lab.undo()
    assert undoable(lab) == ["rebuild", "edit"]
    assert reopened(lab).state.experiment.edits == ((2, code.replace("\ud83d", "\ufffd")[:2000]),)
    lab.undo()
    assert present(lab) == before


def test_console_code_that_only_looks_is_no_change():
    lab = tiny_lab()
    before = everything(lab)
    with lab.state.console_run("look"):
        assert lab.weights["unembed"].any()
    assert everything(lab) == before


def with_worksheet():
    lab = tiny_lab(seed=3)
    lab.state.amend_work(worksheet=SHEET)
    return lab.save()


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_console_code_that_fails_leaves_nothing(error):
    lab = tiny_lab()
    lab.train(25)
    lab.save()
    before, held = everything(lab), lab.weights["unembed"]

    def code():
        lab.train(30)
        held.fill(0)
        lab.load(with_worksheet())
        held.fill(1)
        raise error

    with pytest.raises(error), lab.state.console_run("fails"):
        code()
    assert everything(lab) == before
    assert snapshots(lab) == [0, 10, 20]
    assert held is lab.weights["unembed"]


@pytest.mark.parametrize(
    ("change", "step"),
    [(Lab.undo, 0), (Lab.keep_baseline, 3), (lambda lab: lab.rebuild("xy" * 20), 0), (lambda lab: lab.train(2), 5)],
)
def test_a_change_between_slices_ends_the_run_as_stop_would(change, step):
    lab, stopped = tiny_lab(), tiny_lab()
    job = lab.train_job(10)
    next(progress for progress in job if progress[0] == 3)
    change(lab)
    assert finish(job) == stopped.train(10, stop_after(3))
    change(stopped)
    assert (lab.step, undoable(lab), present(lab)) == (step, undoable(stopped), present(stopped))


@pytest.mark.parametrize("start", [lambda lab: lab.evaluate_job("the cat" * 99), lambda lab: lab.generate_job("cat")])
def test_a_result_is_not_filed_under_another_experiment(start):
    lab = tiny_lab()
    job = start(lab)
    next(job)
    lab.rebuild("xy" * 20)
    before = present(lab)
    finish(job)
    assert present(lab) == before


def test_a_prompt_typed_during_generation_stays():
    lab = tiny_lab()
    lab.generate("cat", length=2)
    assert lab.prompt == "cat"
    lab.generate("mat", lambda *_: lab.show(prompt="dog"), length=2)
    assert (lab.prompt, lab.state.experiment.generated[-1].prompt) == ("dog", "mat")


def test_a_lesson_never_costs_the_user_their_experiment():
    lab = tiny_lab()
    lab.train(15)
    before = everything(lab)
    for name in ("english", "reverse"):
        lab.state.borrow(Lab(name).state.experiment)
        lab.train(2)
        assert undoable(lab) == ["train"]
    lab.state.give_back()
    assert (everything(lab), snapshots(lab)) == (before, [0, 10])


def test_the_worksheet_survives_rebuild_undo_and_open():
    lab = tiny_lab()
    lab.state.amend_work(worksheet=SHEET)
    for change in (lab.rebuild, lab.undo, lab.undo, lambda: lab.open("english"), lambda: lab.load(tiny_lab().save())):
        change()
        assert lab.state.worksheet == SHEET
    assert reopened(lab).state.worksheet == SHEET


def test_undoing_an_open_restores_the_worksheet_with_what_was_written_since():
    lab, own, later = tiny_lab(), Answer("mask", explanation="mine"), Answer("heads", explanation="later")
    lab.state.amend_work(worksheet=Worksheet("Me", (own,)))
    lab.load(with_worksheet())
    assert lab.state.worksheet == SHEET
    lab.state.amend_work(worksheet=SHEET.with_answer(later))
    lab.undo()
    assert lab.state.worksheet == Worksheet("Me", (own, later))


def test_a_workspace_pickled_in_mid_run_trains_on_and_undoes():
    lab, restarted = tiny_lab(LONG_TEXT), Lab("reverse")
    for done, _ in lab.train_job(9):
        if done == 4:
            assert lab.step == 4
            restarted.state.workspace = pickle.loads(pickle.dumps(lab.state.workspace))
    restarted.train(5)
    assert contents(restarted.state.experiment.state) == contents(lab.state.experiment.state)
    for _ in range(3):
        restarted.undo()
    assert present(restarted) == present(Lab("reverse"))
