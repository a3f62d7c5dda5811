"""Activation patching, against PyTorch's hooks on the exported model."""

import numpy as np
import pytest
import torch

from transformer_lab import Lab

CLEAN, CORRUPT = "风吹过海面，海面有", "雨落在花园，花园有"
SHAPE = {"layers": 2, "width": 24, "heads": 3, "context": 16, "learning_rate": 0.01}


def gpt2_places(model):
    blocks = model.transformer.h
    return [*blocks, model.transformer.ln_f], [block.attn.c_proj for block in blocks]


def llama_places(model):
    blocks = model.model.layers
    return [*blocks, model.model.norm], [block.self_attn.o_proj for block in blocks]


@pytest.mark.parametrize(
    ("settings", "places"),
    [({}, gpt2_places), ({"norm": "rms", "positions": "rotary", "activation": "swiglu"}, llama_places)],
)
def test_both_maps_agree_with_hooks_in_pytorch(exported, settings, places):
    lab = Lab()
    lab.rebuild(**SHAPE | settings)
    lab.train(200)
    model, tokenizer = exported(lab)
    streams, joined_heads = places(model)  # the modules whose inputs these are

    @torch.no_grad()
    def run(prompt, module=None, change=None):
        """The next token's logits, with the input of one module passed through `change`."""
        hook = module and module.register_forward_pre_hook(lambda _, inputs: (change(inputs[0]), *inputs[1:]))
        logits = model(**tokenizer(prompt, return_tensors="pt")).logits[0, -1]
        if hook:
            hook.remove()
        return logits

    clean, corrupt = run(CLEAN), run(CORRUPT)

    def lead(logits):
        return float(logits[clean.argmax()] - logits[corrupt.argmax()])

    def restored(module, where):
        kept = []
        run(CLEAN, module, lambda x: kept.append(x) or x)

        def copy(x):
            x = x.clone()
            x[0][where] = kept[0][0][where]
            return x

        return (lead(run(CORRUPT, module, copy)) - lead(corrupt)) / (lead(clean) - lead(corrupt))

    found = lab.patch(CLEAN, CORRUPT)
    residual = [[restored(module, position) for position in range(len(CLEAN))] for module in streams]
    heads = [[restored(module, np.s_[:, 8 * head : 8 * head + 8]) for head in range(3)] for module in joined_heads]
    assert min(np.abs(residual).max(), np.abs(heads).max()) > 0.1
    assert found.residual == pytest.approx(np.array(residual), abs=1e-4)
    assert found.heads == pytest.approx(np.array(heads), abs=1e-4)
