"""The network against loops written from the formulas, and its backward pass against finite differences."""

import math

import numpy as np
import pytest

from tests.unit.support import tiny_lab
from transformer_lab import Lab
from transformer_lab.analysis.interventions import Interventions
from transformer_lab.model import layers, network
from transformer_lab.model.config import ModelConfig, initial_weights
from transformer_lab.model.loss import Batch, batch_loss, cross_entropy
from transformer_lab.model.network import Network
from transformer_lab.model.parts.attention import standard as attention
from transformer_lab.model.parts.feed_forward import standard as feed_forward
from transformer_lab.training.loop import loss_and_gradient

CONFIG = ModelConfig(vocabulary=7, layers=2, width=6, heads=3, ff=5, context=8)
WEIGHTS = np.random.default_rng(1).normal(0, 0.5, CONFIG.parameter_count)
W = CONFIG.unflatten(WEIGHTS)
TOKENS = np.array([[3, 1, 3, 6, 0], [2, 2, 5, 4, 1]])
POSITIONS = np.array([[0, 1, 2, 3, 4], [3, 4, 5, 6, 7]])
SHARES = np.array([[0, 1, 2, 3, 4], [1, 1, 0, 4, 4]]) / 20
BATCH = Batch(TOKENS, TOKENS[::-1], POSITIONS, SHARES)


def times(vector, matrix):
    return [sum(x * row[j] for x, row in zip(vector, matrix, strict=True)) for j in range(len(matrix[0]))]


def plus(*vectors):
    return [sum(column) for column in zip(*vectors, strict=True)]


def normed(vector, name):
    mean = sum(vector) / len(vector)
    spread = math.sqrt(sum((x - mean) ** 2 for x in vector) / len(vector) + 1e-5)
    return [(x - mean) / spread * W[f"{name}.gain"][i] + W[f"{name}.bias"][i] for i, x in enumerate(vector)]


def logits_by_loops(tokens, positions, look_ahead=False, no_positions=False, zeroed=None):
    stream = [
        plus(W["embed.token"][token], W["embed.position"][position] * (not no_positions))
        for token, position in zip(tokens, positions, strict=True)
    ]
    size = CONFIG.width // CONFIG.heads
    for layer in range(CONFIG.layers):
        at = f"blocks.{layer}"
        inputs = [normed(vector, f"{at}.ln1") for vector in stream]
        q, k, v = ([times(x, W[f"{at}.attn.{name}"]) for x in inputs] for name in ("query", "key", "value"))
        for t in range(len(tokens)):
            seen, mixed = range(len(tokens) if look_ahead else t + 1), []
            for head in range(CONFIG.heads):
                own = range(head * size, (head + 1) * size)
                exps = [math.exp(sum(q[t][c] * k[s][c] for c in own) / math.sqrt(size)) for s in seen]
                mixed += [sum(exps[s] * v[s][c] for s in seen) / sum(exps) * (zeroed != (layer, head)) for c in own]
            stream[t] = plus(stream[t], times(mixed, W[f"{at}.attn.output"]))
            wide = plus(times(normed(stream[t], f"{at}.ln2"), W[f"{at}.ff.up"]), W[f"{at}.ff.up_bias"])
            narrow = times([max(x, 0) for x in wide], W[f"{at}.ff.down"])
            stream[t] = plus(stream[t], narrow, W[f"{at}.ff.down_bias"])
    return [times(normed(vector, "ln_final"), W["unembed"]) for vector in stream]


@pytest.mark.parametrize(
    ("interventions", "meaning"),
    [
        (Interventions(), {}),
        (Interventions(look_ahead=True), {"look_ahead": True}),
        (Interventions(no_positions=True), {"no_positions": True}),
        (Interventions(zeroed_head=5), {"zeroed": (1, 2)}),
    ],
)
def test_forward_matches_plain_loops(interventions, meaning):
    expected = [logits_by_loops(*window, **meaning) for window in zip(TOKENS, POSITIONS, strict=True)]
    logits = Network(CONFIG, WEIGHTS, interventions.arrays(CONFIG, 5, 5).hook()).forward(TOKENS, POSITIONS)
    np.testing.assert_allclose(logits, expected, atol=1e-12)


def test_loss_is_the_weighted_mean_of_minus_log_probability():
    expected = 0
    for tokens, targets, positions, shares in zip(*BATCH, strict=True):
        for logits, target, share in zip(logits_by_loops(tokens, positions), targets, shares, strict=True):
            expected -= share * math.log(math.exp(logits[target]) / sum(map(math.exp, logits)))
    assert batch_loss(CONFIG, WEIGHTS, BATCH) == pytest.approx(expected, abs=1e-12)


def test_loss_of_a_vanishing_probability_is_not_clipped():
    assert cross_entropy(np.array([[[5000, 0]]], np.float32), np.array([[1]]))[0].item() == 5000


@pytest.mark.parametrize("changed", range(5))
def test_a_character_changes_nothing_before_it(changed):
    other = TOKENS.copy()
    other[0, changed] = 5
    before, after = (Network(CONFIG, WEIGHTS).forward(tokens, POSITIONS) for tokens in (TOKENS, other))
    assert (before != after).any(axis=-1).tolist() == [[t >= changed for t in range(5)], [False] * 5]


def test_every_gradient_entry_matches_a_central_difference():
    def loss(weights):
        return batch_loss(CONFIG, weights, BATCH)

    slopes = [(loss(WEIGHTS + nudge) - loss(WEIGHTS - nudge)) / 2e-6 for nudge in np.eye(len(WEIGHTS)) * 1e-6]
    np.testing.assert_allclose(loss_and_gradient(CONFIG, WEIGHTS, BATCH, None)[1], slopes, atol=1e-8)


def test_parameter_count_and_precision():
    V, C, F = 7, 6, 5
    assert CONFIG.parameter_count == 2 * V * C + 8 * C + 2 * (4 * C * C + 2 * C * F + F + 5 * C) + 2 * C
    weights = initial_weights(CONFIG, np.random.default_rng(0))
    results = loss_and_gradient(CONFIG, weights, BATCH._replace(loss_weights=SHARES.astype(np.float32)), None)
    assert {array.dtype.name for array in results} == {"float32"}


@pytest.mark.parametrize("make", [Lab, lambda: Lab("english"), lambda: Lab("add"), lambda: tiny_lab(layers=3)])
def test_gradient_check_passes_on_every_tensor(make):
    lab = make()
    check = lab.check_gradients()
    assert check.passed
    assert check.entries >= 54
    assert check.tensors == len(lab.weights)
    assert 0 < check.largest_error <= 1e-9


def test_gradient_check_does_not_blame_a_corner():
    lab = tiny_lab()
    lab.weights["blocks.0.ff.up"][:, :3] = 0  # these units sit exactly on ReLU's corner
    assert lab.check_gradients().passed


def doubles_up(*arguments, right=feed_forward.backward):
    dx, dw = right(*arguments)
    return dx, dw | {"up": 2 * dw["up"]}


@pytest.mark.parametrize(
    ("module", "name", "broken", "blamed"),
    [
        (attention, "softmax_backward", lambda dy, shares: shares * dy, "blocks.0.attn.key"),
        (attention, "softmax_backward", lambda *given: 1.0001 * layers.softmax_backward(*given), "blocks.0.attn.key"),
        (network, "look_up_backward", lambda dy, table, _: 0 * table, "embed.token"),
        (feed_forward, "backward", doubles_up, "blocks.0.ff.up"),
    ],
)
def test_gradient_check_names_the_tensor_of_a_broken_backward_pass(monkeypatch, module, name, broken, blamed):
    lab = tiny_lab("".join(map(chr, range(0x4E00, 0x4E00 + 500))))  # most embedding rows are in no window
    monkeypatch.setattr(module, name, broken)
    check = lab.check_gradients()
    assert (check.passed, check.failed[0]) == (False, blamed)
