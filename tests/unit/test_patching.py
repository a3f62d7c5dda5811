"""Activation patching, against one hook at a time. tests/oracle checks it against PyTorch."""

import math

import numpy as np
import pytest

from tests.unit.support import everything, refused, tiny_lab
from tests.unit.test_inside import ask
from transformer_lab import Lab, Stop
from transformer_lab.analysis import patching
from transformer_lab.examples.catalogue import EXAMPLES
from transformer_lab.model.parts.attention import standard
from transformer_lab.page.inside.patching import patch_bars, patch_maps, suggested_pair

CLEAN, CORRUPT = "e cat ", "e dog "


def trained(**settings):
    lab = tiny_lab(**{"layers": 2, "width": 12, "heads": 3, "batch": 8, "learning_rate": 0.02} | settings)
    lab.train(120)
    return lab


@pytest.fixture(scope="module")
def lab():
    return trained()


def by_hand(lab, hook, at, prompts=(CLEAN, CORRUPT)):
    """The share restored, and the probabilities, with one place patched."""
    clean, corrupt = map(lab.probabilities, prompts)
    first, second = (max(shares, key=shares.get) for shares in (clean, corrupt))
    source = lab.activations(prompts[0])[hook]
    patched = lab.probabilities(prompts[1], hooks={hook: lambda x: x.__setitem__(at, source[at])})
    with_patch, whole, without = (math.log(shares[first] / shares[second]) for shares in (patched, clean, corrupt))
    return (with_patch - without) / (whole - without), patched


@pytest.mark.parametrize("settings", [{}, {"causal": False, "norm_place": "post"}, {"ff": 0, "positions": "rotary"}])
def test_every_cell_is_what_that_one_patch_gives(monkeypatch, settings):
    monkeypatch.setattr(patching, "MOST_AT_ONCE", 4)  # so that the last group is not full
    lab = trained(**settings)
    prompts = (CLEAN, CORRUPT) if settings.get("causal", True) else ("the ca", "the do")
    residual, heads = lab.patch(*prompts)
    assert (residual.shape, heads.shape) == ((3, len(prompts[0])), (2, 3))
    hooks = [
        "blocks.0.resid_pre",
        "blocks.1.resid_pre",
        "blocks.1.resid_post",
        "blocks.0.attn.heads",
        "blocks.1.attn.heads",
    ]
    for hook, shares in zip(hooks, [*residual, *heads], strict=True):
        assert shares == pytest.approx([by_hand(lab, hook, at, prompts)[0] for at in range(len(shares))], abs=1e-4)
    assert residual[-1] == pytest.approx([0] * (len(prompts[0]) - 1) + [1], abs=1e-5)


def test_a_model_with_no_layers_has_only_the_last_row():
    residual, heads = trained(layers=0).patch("th", "do")
    assert (residual.tolist(), heads.size) == ([pytest.approx([0, 1], abs=1e-6)], 0)


def test_the_cards_bars_belong_to_the_cell_and_the_switches_play_no_part(lab):
    share, patched = by_hand(lab, "blocks.1.resid_pre", 4)
    maps = ask(patch_maps, lab, CLEAN, CORRUPT)
    lab.show(zeroed_head=0, look_ahead=True)
    assert ask(patch_maps, lab, CLEAN, CORRUPT) == maps
    bars = ask(patch_bars, lab, CLEAN, CORRUPT, "residual", 1, 4)
    lab.show(zeroed_head=None, look_ahead=False)
    assert bars.labels[:2] == [maps.clean.answer, maps.corrupt.answer] == ["s", "l"]
    assert [bars.restored, maps.residual[1][4]] == pytest.approx([share] * 2, abs=1e-4)
    assert bars.patched == pytest.approx([patched[label.replace("␣", " ")] for label in bars.labels], abs=1e-5)
    assert (bars.clean[0], bars.corrupt[1]) == (maps.clean.probability, maps.corrupt.probability)


@pytest.mark.parametrize(
    ("code", "clean", "corrupt"),
    [
        ("patch_lengths", "the cat", "the do"),
        ("patch_same_tokens", "the 猫", "the 狗"),
        ("patch_same_answer", "t on th", "y on th"),
        ("patch_too_long", "the cat sat", "the dog lay"),
        ("empty_prompt", "the", ""),
    ],
)
def test_a_pair_that_cannot_be_patched_is_refused_with_the_reason(lab, code, clean, corrupt):
    with refused(code):
        lab.patch(clean, corrupt)


def test_a_part_that_hides_its_heads_is_named(lab, monkeypatch):
    monkeypatch.setattr(standard, "forward", lambda x, _w, _layer: (x, {}))
    with refused("patch_no_hook"):
        lab.patch(CLEAN, CORRUPT)


def test_patching_can_be_stopped_and_changes_nothing(lab):
    def stop(_done, _total):
        raise Stop

    before = everything(lab)
    lab.patch(CLEAN, CORRUPT)
    with pytest.raises(Stop):
        lab.patch(CLEAN, CORRUPT, progress=stop)
    assert everything(lab) == before


@pytest.mark.parametrize("name", [name for name, example in EXAMPLES.items() if example.patch_pair])
def test_an_example_brings_its_pair(lab, name):
    example = Lab(name)
    assert suggested_pair(example) == EXAMPLES[name].patch_pair
    assert suggested_pair(lab) is None
    if example.step:
        assert np.abs(example.patch(*EXAMPLES[name].patch_pair).heads).max() > 0.2
