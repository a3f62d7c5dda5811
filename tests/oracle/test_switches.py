"""Every switch against PyTorch's autograd, and every optimiser against torch.optim."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from tests.oracle import reference
from tests.unit.architectures import EACH_SWITCH, FAMILIES, KEYS, combinations, named, rough_model
from tests.unit.support import LONG_TEXT, tiny_lab
from transformer_lab.model import noise
from transformer_lab.training.loop import loss_and_gradient
from transformer_lab.training.trainer import upcoming


def parameters(tensors):
    return {name: torch.tensor(tensor, dtype=torch.float64, requires_grad=True) for name, tensor in tensors.items()}


@pytest.mark.parametrize("settings", [*EACH_SWITCH, *FAMILIES, *combinations(100)], ids=named)
def test_loss_and_gradients(settings):
    config, weights, batch = rough_model(settings)
    with noise.seeded(KEYS):
        kept = [noise.uniform((*batch.inputs.shape, config.width)) >= config.dropout for _ in range(5)]
    w = parameters(config.unflatten(weights))
    expected = reference.loss(config, w, batch, kept)
    expected.backward()
    loss, gradient = loss_and_gradient(config, weights.astype(np.float64), batch, KEYS)
    assert loss == pytest.approx(expected.item(), rel=1e-10)
    for name, ours in config.unflatten(gradient).items():
        assert_allclose(ours, w[name].grad, rtol=1e-7, atol=1e-10, err_msg=name)


def their_optimisers(recipe, w):
    def groups(names):
        decayed = [w[name] for name in names if w[name].ndim > 1]
        rest = [w[name] for name in names if w[name].ndim == 1]
        return [{"params": decayed, "weight_decay": recipe.weight_decay}, {"params": rest, "weight_decay": 0}]

    if recipe.optimizer == "sgd":
        return [torch.optim.SGD(groups(w), recipe.learning_rate)]
    matrices = [name for name in w if recipe.optimizer == "muon" and name.startswith("blocks") and w[name].ndim == 2]
    adam = torch.optim.AdamW(groups([name for name in w if name not in matrices]), recipe.learning_rate)
    if not matrices:
        return [adam]
    return [adam, torch.optim.Muon([w[name] for name in matrices], recipe.muon_rate, recipe.weight_decay, momentum=0.9)]


@pytest.mark.parametrize(
    ("settings", "tolerance"),
    [
        ({"optimizer": "sgd", "learning_rate": 0.3, "clip": 0}, 1e-4),
        ({"optimizer": "sgd", "learning_rate": 0.3, "weight_decay": 0.1, "clip": 0.2}, 1e-4),
        ({"weight_decay": 2, "clip": 0.5}, 1e-3),
        ({"weight_decay": 2, "clip": 0, "tied": True}, 1e-3),
        ({"optimizer": "muon", "muon_rate": 0.005}, 0.05),  # theirs orthogonalises in bfloat16
        ({"optimizer": "muon", "muon_rate": 0.005, "weight_decay": 2}, 0.05),
    ],
    ids=str,
)
def test_ten_steps_as_users_take_them(settings, tolerance):
    shape = {"layers": 2, "width": 16, "ff": 40, "batch": 16, "activation": "gelu"}
    lab = tiny_lab(LONG_TEXT[:900], **shape, **settings, schedule="linear", warmup=3, horizon=12, cooldown=0.5)
    experiment = lab.state.experiment
    before = {name: tensor.copy() for name, tensor in lab.weights.items()}
    w = parameters({name: tensor.T for name, tensor in before.items()})  # PyTorch holds matrices as (outputs, inputs)
    optimisers, recipe = their_optimisers(experiment.recipe, w), experiment.recipe

    def share(done):
        return min((done + 1) / 3, 1, 1 - 0.9 * (done + 1 - 6) / 6)

    schedules = [torch.optim.lr_scheduler.LambdaLR(optimiser, share) for optimiser in optimisers]
    for batch, _, _ in upcoming(experiment.source, recipe, experiment.state, 10):
        reference.loss(lab.config, {name: tensor.t() for name, tensor in w.items()}, batch).backward()
        if recipe.clip:
            torch.nn.utils.clip_grad_norm_(w.values(), recipe.clip)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()

    lab.train(10)
    for name, ours in lab.weights.items():
        theirs = w[name].detach().numpy().T
        rounding = np.finfo(np.float32).eps * np.linalg.norm(theirs)  # ours are float32
        assert np.linalg.norm(ours - theirs) <= tolerance * np.linalg.norm(theirs - before[name]) + rounding, name
