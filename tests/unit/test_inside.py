"""The Inside tab's numbers, against calculations that share no code with it."""

from collections.abc import Generator

import numpy as np
import pytest

from tests.unit.support import SHORT_TEXT, refused, tiny_lab
from transformer_lab import Lab
from transformer_lab.analysis import heads
from transformer_lab.jobs import finish
from transformer_lab.page import inside

SHAPE = {"layers": 2, "width": 12, "heads": 3, "ff": 16, "context": 16, "batch": 4}
PROMPT = "the cat sat on"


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


def softmax(scores):
    exps = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return exps / exps.sum(axis=-1, keepdims=True)


def tensors(lab):
    return lab.config.unflatten(lab.state.displayed.weights.astype(np.float64))


def normed(x, w, name):
    standard = (x - x.mean(axis=-1, keepdims=True)) / np.sqrt(x.var(axis=-1, keepdims=True) + 1e-5)
    return standard * w[f"{name}.gain"] + w[f"{name}.bias"]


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
    raw, warmed, narrowed, final = ask(inside.sampling.sampling, page).distributions
    shares = lab.probabilities()
    assert raw.shares[:10] == pytest.approx(sorted(shares.values(), reverse=True)[:10])
    roots = np.sqrt(sorted((share for symbol, share in shares.items() if symbol != "UNK"), reverse=True))
    assert warmed.shares[:4] == pytest.approx(roots[:4] / roots.sum())
    assert narrowed.shares == pytest.approx([*roots[:4] / roots[:4].sum(), *[0] * 7])
    kept = next(count for count in range(1, 5) if roots[:count].sum() >= 0.6 * roots[:4].sum())
    assert final.shares[:kept] == pytest.approx(roots[:kept] / roots[:kept].sum())
    assert [stage.kept for stage in (raw, warmed, narrowed, final)] == [len(shares), len(shares) - 1, 4, kept]
    assert [sum(stage.shares) for stage in (raw, warmed, narrowed, final)] == pytest.approx([1] * 4)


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
