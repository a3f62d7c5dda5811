"""Undo, the timeline, edited weights, the console's one change, lessons and the worksheet."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest

from tests.unit.support import LONG_TEXT, SCORED_OFTEN, contents, everything, refused, reopened, stop_after, tiny_lab
from tools.sources import ROOT
from transformer_lab import Lab, limits
from transformer_lab.experiment.drafts import Drafts
from transformer_lab.experiment.timeline import Timeline
from transformer_lab.experiment.worksheet import Answer, Worksheet
from transformer_lab.jobs import finish
from transformer_lab.lab.state import OWN
from transformer_lab.model import layers
from transformer_lab.page import code as console
from transformer_lab.page import files, lessons, stash

SHEET = Worksheet("小明", (Answer("loss", "Loss", "Will it fall?", "yes", "It will", "Because.", "It fell.", True),))


def present(lab):
    lab.state.take_in_edits()
    return contents(lab.state.experiment)


def undoable(lab):
    return [change.name for change in lab.state.workspace.past]


def snapshots(lab):
    return [snapshot.step for snapshot in lab.state.workspace.timeline.snapshots]


def test_each_change_is_undone_and_redone_exactly_and_twelve_are_kept():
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
    latest = present(lab)
    for expected in reversed(seen[-12:]):
        lab.undo()
        assert present(lab) == expected
    with refused("nothing_to_undo"):
        lab.undo()
    for expected in [*seen[-11:], latest]:
        lab.redo()
        assert present(lab) == expected
    with refused("nothing_to_redo"):
        lab.redo()


def test_only_a_new_change_ends_redo():
    lab = tiny_lab()
    lab.train(3)
    lab.undo()
    lab.generate("cat", length=2)
    lab.show(head=1)
    lab.redo()
    assert lab.step == 3
    lab.undo()
    lab.keep_baseline()
    with refused("nothing_to_redo"):
        lab.redo()


def test_undo_gives_a_rebuilds_draft_back_and_redo_reaches_every_text():
    lab, texts = tiny_lab(), ("xy" * 20, "pq" * 20)
    for text in texts:
        lab.state.amend(drafts=Drafts(text, settings={"width": 16}))
        lab.rebuild(text)
        assert lab.state.workspace.drafts == Drafts()
    lab.undo()
    assert lab.state.workspace.drafts == Drafts(texts[1], settings={"width": 16})
    lab.undo()
    assert lab.state.workspace.drafts[:2] == (texts[1], texts[:1])
    for text in texts:
        lab.redo()
        assert lab.corpus == text
    assert lab.state.workspace.drafts.corpus is None


@pytest.mark.parametrize("change", [Lab.rebuild, Lab.return_to_best, lambda lab: lab.open("english")])
def test_the_timeline_comes_back_with_its_experiment(change):
    lab, _ = past_its_best()
    before = snapshots(lab)
    change(lab)
    assert snapshots(lab) != before
    lab.undo()
    assert snapshots(lab) == before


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
        lab.state.take_in_edits()
        assert lab.state.work.unsaved
        files.document(lab)
        assert lab.state.work.unsaved
        files.save(lab, lesson=False)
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
            timeline = timeline.with_snapshot(step, weights)
            assert (len(timeline.snapshots) + 1) * weights.nbytes <= 64e6  # one more may be on show
    steps = [snapshot.step for snapshot in timeline.snapshots]
    assert steps[0] == 0
    assert steps[-1] >= limits.MAX_TOTAL_STEPS / 2
    assert max(np.diff(steps)) <= timeline.stride


def past_its_best():
    """The held-out text breaks the training text's rule, so the model gains at first and then loses."""
    lab = tiny_lab("aabb" * 2250 + "ab" * 495 + "cdefghijkl", held_out="end", **SCORED_OFTEN)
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


def test_a_lesson_leaves_the_users_workspace_as_it_was():
    lab = tiny_lab()
    lab.train(30, stop_after(15))
    lab.scrub(10)
    lab.state.amend(drafts=Drafts("a draft", settings={"width": 16}, texts={"console": "1 + 1"}))
    before = lab.state.workspace
    for name in ("attention", "positions"):
        lessons.enter(lab, name, "en")
        lab.train(2)
        assert (undoable(lab), lab.state.workspace.drafts) == (["train"], Drafts())
    lessons.leave(lab)
    assert lab.state.workspace is before
    assert (before.unfinished, before.scrubbed.step, snapshots(lab)) == (15, 10, [0, 10])


def test_save_during_a_lesson_is_of_the_users_own_experiment():
    lab, opened = tiny_lab(), Lab()
    lab.train(3)
    lessons.enter(lab, "positions", "en")
    lessons.write(lab, "", "Me")
    assert files.save(lab, lesson=True).step == 0
    assert lab.state.work.workspaces[OWN].unsaved
    opened.load(files.save(lab, lesson=False).document)
    assert (opened.step, opened.state.worksheet.name, lab.state.work.unsaved) == (3, "Me", False)


def test_a_restored_entry_is_not_saved():
    lab = Lab()
    stash.restore(lab, tiny_lab().save().encode(), "ask", None, None, "a draft")
    assert (lab.state.work.unsaved, lab.state.workspace.drafts.corpus) == (True, "a draft")


MINE = Answer("loss", "Loss", "Will it fall?", "yes", "It will", "Rewritten since.")
OTHER = Answer("mask", explanation="mine")


@pytest.mark.parametrize("name", ["小明", " 小 明"])
def test_the_same_persons_answers_merge_and_nothing_rolls_back(name):
    lab = tiny_lab()
    lab.state.amend_work(worksheet=Worksheet(name, (MINE, OTHER)))
    files.load(lab, with_worksheet(), "ask")
    merged = Worksheet(name, (SHEET.answers[0]._replace(explanation=MINE.explanation), OTHER))
    assert lab.state.worksheet == merged
    lab.undo()
    assert lab.state.worksheet == merged


@pytest.mark.parametrize("name", ["Me", ""])
@pytest.mark.parametrize(
    ("choice", "lessons_after"), [("keep", ["mask"]), ("replace", ["loss"]), ("merge", ["mask", "loss"])]
)
def test_what_may_be_another_persons_file_asks_first(name, choice, lessons_after):
    lab = tiny_lab()
    lab.state.amend_work(worksheet=Worksheet(name, (OTHER,)))
    before = everything(lab)
    with refused("other_persons_file"):
        files.load(lab, with_worksheet(), "ask")
    assert everything(lab) == before
    files.load(lab, with_worksheet(), choice)
    assert [answer.lesson for answer in lab.state.worksheet.answers] == lessons_after


def test_worksheets_too_long_to_merge_are_refused_whole():
    lab = tiny_lab()
    lab.state.amend_work(worksheet=Worksheet(SHEET.name, tuple(Answer(str(at)) for at in range(limits.MAX_ANSWERS))))
    before = everything(lab)
    with refused("too_many_answers"):
        lab.load(with_worksheet())
    assert everything(lab) == before


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda lab: pickle.loads(pickle.dumps(lab))])
def test_a_copy_has_the_edit_and_weights_of_its_own(duplicate):
    lab = tiny_lab()
    lab.weights["unembed"] = 0
    other = duplicate(lab)
    assert not reopened(other).weights["unembed"].any()
    other.weights["unembed"] = 1
    assert [reopened(each).weights["unembed"].max() for each in (lab, other)] == [0, 1]


def test_an_array_held_between_console_runs_applies_or_says_why_not():
    lab = tiny_lab()
    console.run(lab, "w = lab.weights['unembed'][1:]", "en")
    assert console.run(lab, "w[:] = 0", "en").error == ""
    assert not reopened(lab).weights["unembed"][1:].any()
    lab.rebuild()
    before = everything(lab)
    assert "since been replaced" in console.run(lab, "w[:] = 1", "en").error
    assert everything(lab) == before


def test_console_questions_leave_the_pages_controls_alone():
    lab = tiny_lab()
    lab.show(prompt="the dog", query=2)
    before = lab.state.controls, lab.state.sampling
    code = "lab.generate('cat', length=2, seed=7); lab.probabilities('mat'); lab.prompt, lab.attention().shape[-1]"
    assert console.run(lab, code, "en").output == "('mat', 3)\n"
    assert (lab.state.controls, lab.state.sampling, len(lab.state.experiment.generated)) == (*before, 1)
    console.run(lab, "lab.show(prompt='log')", "en")
    assert lab.prompt == "log"


@pytest.mark.parametrize(
    "patch", ["layers.linear.__code__ = (lambda x, matrix: x @ (2 * matrix)).__code__", "np.exp = np.exp2"]
)
def test_replaced_code_lasts_for_its_one_run_and_never_meets_a_recording(patch, monkeypatch):
    lab, plain, chosen = tiny_lab(), tiny_lab(), []
    monkeypatch.setattr(type(lab.state.engine), "choose", lambda _, name: chosen.append(name))
    ran = console.run(lab, f"from {layers.__package__} import layers\n{patch}\n_ = lab.train(3)", "en")
    assert (set(chosen), "this run only" in ran.output) == ({"numpy"}, True)
    assert lab.losses[-1] != plain.train(3).loss
    lab.undo()
    lab.train(3)
    assert (present(lab), chosen[-1]) == (present(plain), "simd")


def test_a_replaced_part_goes_back_even_if_the_code_was_the_first_to_import_it():
    patch = "from transformer_lab.model.parts.activation import gelu; gelu.forward = None"
    program = f"""
from transformer_lab import Lab
from transformer_lab.page import code
lab = Lab()
code.run(lab, {patch!r}, "en")
print(code.run(lab, "gelu.forward.__name__", "en").output)
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT / "py", text=True).strip() == "'forward'"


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


def test_a_lab_pickled_in_mid_run_trains_on_and_undoes():
    lab = tiny_lab(LONG_TEXT)
    for done, _ in lab.train_job(9):
        if done == 4:
            assert lab.step == 4
            restarted = pickle.loads(pickle.dumps(lab))
    restarted.train(5)
    assert contents(restarted.state.experiment.state) == contents(lab.state.experiment.state)
    for _ in range(3):
        restarted.undo()
    assert present(restarted) == present(Lab("reverse"))
