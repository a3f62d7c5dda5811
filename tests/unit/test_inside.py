"""The Inside tab's numbers, against calculations that share no code with it."""

import math
import re
import sys
from collections.abc import Generator

import numpy as np
import pytest

from tests.unit.support import SHORT_TEXT, contents, refused, tiny_lab
from tools.sources import PACKAGE
from transformer_lab import Lab
from transformer_lab.analysis import heads, update
from transformer_lab.analysis.stages import STAGES
from transformer_lab.jobs import finish
from transformer_lab.page import inside
from transformer_lab.page.excerpts import CUTS, excerpt

SHAPE = {"layers": 2, "width": 12, "heads": 3, "ff": 16, "context": 16, "batch": 4}
PROMPT = "the cat sat on"
INTERVENTIONS = [{}, {"look_ahead": True}, {"no_positions": True}, {"zeroed_head": 4}]


@pytest.fixture
def page():
    lab = tiny_lab(**SHAPE)
    lab.train(40)
    lab.show(prompt=PROMPT, query=5, layer=1, head=1)
    return lab


def ask(function, page, *arguments):
    page.state.take_in_edits()
    answer = function(page, *arguments)
    return finish(answer) if isinstance(answer, Generator) else answer


def evaluated(written):
    """What a student with a calculator would get."""
    written = re.sub(r"\[(.*?)\|\d+\]", r"\1", written)
    written = re.sub(r"\^\{(\d+)\}", r"**\1", written)
    for sign, python in {"−": "-", "×": "*", "²": "**2", "∞": "inf", "√(": "sqrt("}.items():
        written = written.replace(sign, python)
    return eval(re.sub(r"√([\d.]+(?:e-?\d+)?)", r"sqrt(\1)", written), vars(math).copy())


def softmax(scores):
    exps = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return exps / exps.sum(axis=-1, keepdims=True)


def tensors(lab):
    return lab.config.unflatten(lab.state.displayed.weights.astype(np.float64))


def normed(x, w, name):
    standard = (x - x.mean(axis=-1, keepdims=True)) / np.sqrt(x.var(axis=-1, keepdims=True) + 1e-5)
    return standard * w[f"{name}.gain"] + w[f"{name}.bias"]


@pytest.mark.parametrize("intervention", INTERVENTIONS)
@pytest.mark.parametrize("name", STAGES)
def test_the_numbers_filled_in_add_up(page, name, intervention):
    page.show(**intervention)
    for index in (0, 3, 7, 99):
        stage = ask(inside.network.stage, page, name, dict.fromkeys(("width", "head", "position", "candidate"), index))
        output = stage["strips"][-1]["values"]
        assert stage["component"] == min(index, len(output) - 1)
        assert evaluated(stage["lines"][-1].result) == pytest.approx(output[stage["component"]], rel=1e-3)
        for line in stage["lines"]:
            assert evaluated(line.numbers) == pytest.approx(evaluated(line.result), rel=2e-3, abs=2e-3), line


def test_each_stage_shows_the_chosen_character_layer_and_head(page):
    w, stream = tensors(page), page.activations()["blocks.1.resid_pre"].astype(np.float64)
    h = normed(stream, w, "blocks.1.ln1")
    q, k, v = ((h @ w[f"blocks.1.attn.{name}"]).reshape(-1, 3, 4) for name in ("query", "key", "value"))
    scores = np.einsum("hd,thd->ht", q[5], k) / 2
    masked = np.where(np.arange(len(PROMPT)) <= 5, scores, -np.inf)
    z = np.einsum("ht,thd->hd", softmax(masked), v)
    middle = stream[5] + z.ravel() @ w["blocks.1.attn.output"]
    h2 = normed(middle, w, "blocks.1.ln2")
    hidden = np.maximum(h2 @ w["blocks.1.ff.up"] + w["blocks.1.ff.up_bias"], 0)
    fed = hidden @ w["blocks.1.ff.down"] + w["blocks.1.ff.down_bias"]
    final = normed(middle + fed, w, "ln_final")
    embedded = w["embed.token"][page.vocabulary.index("a")] + w["embed.position"][5]
    likeliest = np.sort(softmax(final @ w["unembed"]))[::-1][:12]
    attending = [embedded, h[5], v[5, 1], scores[1], masked[1], softmax(masked)[1], z[1], middle]
    thumbnails = ask(inside.network.network, page)["vectors"]
    for name, expected in zip(STAGES, [*attending, h2, fed, middle + fed, final, likeliest], strict=True):
        shown = ask(inside.network.stage, page, name, {})["strips"][-1]["values"]
        np.testing.assert_allclose(shown, expected, atol=1e-5, err_msg=name)
        if name in thumbnails:
            thumbnail = sum(thumbnails[name]) if name == "embed" else thumbnails[name][-1]
            np.testing.assert_allclose(thumbnail, expected, atol=1e-5, err_msg=name)


def test_every_excerpt_is_code_that_runs():
    lab, ran = tiny_lab(), set()

    def trace(frame, _event, _argument):
        ran.add((frame.f_code.co_filename, frame.f_lineno))
        return trace

    tracer = sys.gettrace()
    sys.settrace(trace)
    try:
        lab.probabilities("the")
        lab.train(1)
    finally:
        sys.settrace(tracer)
    assert set(CUTS) == {*STAGES, "update"}
    for name in CUTS:
        for cut in excerpt(name).split("\n\n"):
            heading, *lines = cut.splitlines()
            path, start = heading.removeprefix("# ").split(":")
            source = (PACKAGE / path).read_text("utf-8").splitlines()
            assert 1 <= len(lines) <= 6
            for number, line in enumerate(map(str.strip, lines), int(start)):
                assert source[number - 1].strip() == line
                assert line.startswith(("#", '"""')) or (str(PACKAGE / path), number) in ran, line


def test_the_lens_reads_each_depth_and_ends_at_the_real_prediction(page):
    lab, lens = page, ask(inside.lens.lens, page)
    assert (lens.first, len(lens.labels), len(lens.shares)) == (2, 12, 5)
    w, activations = tensors(lab), lab.activations()
    for depth, name in enumerate(("0.resid_pre", "0.resid_mid", "0.resid_post", "1.resid_mid", "1.resid_post")):
        shares = softmax(normed(activations[f"blocks.{name}"][2:], w, "ln_final") @ w["unembed"])
        np.testing.assert_allclose(lens.shares[depth], shares.max(axis=1), atol=1e-5)
    assert lens.shares[-1][3] == pytest.approx(max(lab.probabilities().values()), abs=1e-5)
    lab.show(query=1)
    assert ask(inside.lens.lens, page).first == 0


@pytest.mark.parametrize("kind", ["token", "position"])
def test_the_map_is_the_first_two_principal_components(page, kind):
    found, table = ask(inside.embeddings.embeddings, page, kind), tensors(page)[f"embed.{kind}"]
    if kind == "token":
        assert len(found.labels) == len(set(SHORT_TEXT))
        assert found.marked == len(set(PROMPT))
        table = table[[page.state.predictor().vocabulary.labels.index(label) for label in found.labels]]
    left, sizes, _ = np.linalg.svd(table - table.mean(axis=0), full_matrices=False)
    points, expected = np.array(found.points), (left * sizes)[:, :2]
    np.testing.assert_allclose(points, expected * np.sign(points[0] * expected[0]), atol=1e-8)
    assert found.explained == pytest.approx((sizes[:2] ** 2).sum() / (sizes**2).sum())


def test_small_multiples_are_the_attention_weights(page):
    pictures, weights = ask(inside.heads.heads, page).pictures, page.attention().reshape(6, 14, 14)
    np.testing.assert_array_equal([picture.cells for picture in pictures], weights)
    assert [picture.key for picture in pictures] == weights[:, 5].argmax(axis=1).tolist()


def test_pooling_keeps_the_strongest_value_of_each_square():
    matrix = np.zeros((5, 5))
    matrix[0, 1], matrix[1, 0], matrix[4, 2] = 1, -3, 2
    cells, factor = heads.pooled(matrix, 3)
    assert (cells.tolist(), factor) == ([[-3, 0, 0], [0, 0, 0], [0, 2, 0]], 2)


def test_zeroing_a_head_costs_what_cutting_it_out_of_the_weights_costs(monkeypatch):
    lab = Lab("reverse")
    lab.rebuild(layers=2)
    result = lab.train(120)
    page = lab
    found = ask(inside.heads.importance, page)
    assert (found.loss, found.accuracy) == pytest.approx((result.held_out_loss, result.accuracy))
    monkeypatch.setattr(heads, "MOST_WORK", heads.MOST_WORK / 400)
    found, whole = ask(inside.heads.importance, page), found
    assert found.characters < whole.characters / 4
    assert max(found.loss_changes) > 0.1
    for index in range(4):
        layer, head = divmod(index, 2)
        lab.weights[f"blocks.{layer}.attn.output"][16 * head : 16 * head + 16] = 0
        cut = ask(inside.heads.importance, page)
        assert found.loss_changes[index] == pytest.approx(cut.loss - found.loss, abs=1e-5)
        assert found.accuracies[index] == cut.accuracy
        lab.undo()


def test_sampling_goes_through_temperature_then_top_k_then_top_p(page):
    lab = page
    lab.state.amend(sampling=lab.state.sampling._replace(temperature=2, top_k=4, top_p=0.6))
    raw, warmed, narrowed, final = ask(inside.sampling.sampling, page).stages
    shares = lab.probabilities()
    assert raw.shares[:10] == pytest.approx(sorted(shares.values(), reverse=True)[:10])
    roots = np.sqrt(sorted((share for symbol, share in shares.items() if symbol != "UNK"), reverse=True))
    assert warmed.shares[:4] == pytest.approx(roots[:4] / roots.sum())
    assert narrowed.shares == pytest.approx([*roots[:4] / roots[:4].sum(), *[0] * 7])
    kept = next(count for count in range(1, 5) if roots[:count].sum() >= 0.6 * roots[:4].sum())
    assert final.shares[:kept] == pytest.approx(roots[:kept] / roots[:kept].sum())
    assert [stage.kept for stage in (raw, warmed, narrowed, final)] == [len(shares), len(shares) - 1, 4, kept]
    assert [sum(stage.shares) for stage in (raw, warmed, narrowed, final)] == pytest.approx([1] * 4)


@pytest.mark.parametrize("work_in_a_slice", [1, update.WORK_IN_A_SLICE])
@pytest.mark.parametrize(("steps", "clipped"), [(0, False), (30, False), (30, True)])
def test_the_predicted_weight_is_what_the_next_step_gives(monkeypatch, steps, clipped, work_in_a_slice):
    monkeypatch.setattr(update, "WORK_IN_A_SLICE", work_in_a_slice)
    lab = tiny_lab(**SHAPE, schedule="cosine", warmup=5, learning_rate=0.01)
    if steps:
        lab.train(steps)
    if clipped:
        lab.weights["unembed"][:] *= 5
        lab.state.take_in_edits()
    page, before, old = lab, contents(lab.state.experiment), tensors(lab)
    answers = [ask(inside.update.update, page, name, None) for name in lab.config.shapes]
    assert contents(lab.state.experiment) == before
    assert (answers[0]["scale"] < 1) == clipped
    assert answers[0]["loss"] == pytest.approx(lab.train(1).loss, rel=1e-6)
    assert math.hypot(*answers[0]["sizes"].values()) == pytest.approx(lab.state.experiment.history.gradient_norm[-1])
    for answer in answers:
        was, real = (w[answer["tensor"]][tuple(answer["entry"])] for w in (old, tensors(lab)))
        assert answer["after"] == pytest.approx(real, abs=2e-7)
        assert evaluated(answer["lines"]["change"].result) == pytest.approx(real - was, rel=1e-3, abs=2e-7)
        for line in list(answer["lines"].values())[1:]:
            assert evaluated(line.numbers) == pytest.approx(evaluated(line.result), rel=5e-3), line


def test_the_finite_difference_agrees_with_the_gradient(page):
    for tensor in page.config.shapes:
        answer = ask(inside.update.update, page, tensor, None)
        line = ask(inside.update.nudge, page, tensor, answer["entry"])["line"]
        gradient = evaluated(answer["lines"]["gradient"].result)
        assert gradient != 0
        assert [evaluated(line.numbers), evaluated(line.result)] == pytest.approx([gradient] * 2, rel=1e-3)


def test_a_weight_that_this_model_lacks_becomes_the_nearest_one(page):
    assert ask(inside.update.update, page, "blocks.0.ff.up", [500, 3])["entry"] == [11, 3]
    assert ask(inside.update.update, page, "blocks.5.ff.up", None)["tensor"] == "unembed"


def test_the_timeline_moves_every_view_but_the_update(page):
    untrained = tiny_lab(**SHAPE)
    untrained.show(prompt=PROMPT, query=5, layer=1, head=1)
    present = ask(inside.update.update, page, "unembed", None)
    page.scrub(0)
    for view in (inside.lens.lens, inside.heads.importance, inside.sampling.sampling):
        assert ask(view, page) == ask(view, untrained)
    assert ask(inside.update.update, page, "unembed", None) == present


def test_an_empty_prompt_stops_only_the_views_that_read_it(page):
    page.show(prompt="")
    for view in (inside.network.network, inside.heads.heads, inside.lens.lens, inside.sampling.sampling):
        with refused("empty_prompt"):
            ask(view, page)
    assert ask(inside.embeddings.embeddings, page, "token").marked == 0
    assert len(ask(inside.heads.importance, page).loss_changes) == 6
