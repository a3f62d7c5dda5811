"""Times the native commands, and a training step beside single-thread PyTorch.

Run alone with `python -m tests.benchmarks.native`.
"""

import multiprocessing
import os
import statistics
import subprocess
import sysconfig
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch

import numpy as np

from transformer_lab import Lab, limits

COMMAND = Path(sysconfig.get_path("scripts"), "transformer-lab")
SHAPES = {  # the recipe, and the steps in one timed round
    "1 layer, width 24, 1×16": ({"batch": 1}, 200),
    "2 layers, width 64, 16×64": ({"preset": "small"}, 15),
    "4 layers, width 128, 12×64": ({"preset": "large"}, 5),
}
ROUNDS, CLASS_SIZE = 5, 30
COMMANDS = {
    "start-up (--help)": "--help",
    "train micro, 200 steps on 2,000 characters": "train short.txt --steps 200 --out short.json",
    "train small, 100 steps on 5,000,000 characters": "train long.txt --preset small --steps 100 --out long.json",
    "resume that for 1 step": "train --resume long.json --steps 1",
    "generate 200 characters, micro": "generate short.json --length 200",
    "generate 2,000 characters, small": "generate long.json --length 2000",
    "evaluate 2,000 characters, micro": "evaluate short.json short.txt",
    "evaluate 200,000 characters, small": "evaluate long.json test.txt",
    "export huggingface, small": "export long.json huggingface --out model",
    f"collect {CLASS_SIZE} micro experiments": "collect class --out class.csv",
}


def measure() -> list[tuple[str, str]]:
    # A new process, because BLAS reads its thread count once.
    with (
        patch.dict(os.environ, OMP_NUM_THREADS="1"),
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
    ):
        steps = pool.submit(time_steps).result()
    return time_commands() + steps


def random_text(length):
    """65 distinct characters, like English prose."""
    return np.random.default_rng(0).integers(48, 48 + 65, length, np.uint8).tobytes().decode()


def seconds(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def time_commands():
    with tempfile.TemporaryDirectory() as folder:
        for name, length in {"short": 2000, "test": limits.MAX_TEST_TEXT, "long": limits.MAX_CORPUS}.items():
            Path(folder, f"{name}.txt").write_text(random_text(length), "utf-8")
        Path(folder, "class").mkdir()
        for student in range(CLASS_SIZE):
            Path(folder, "class", f"{student}.json").write_text(Lab().save(), "utf-8")
        options = {"cwd": folder, "check": True, "capture_output": True}
        return [
            (f"Command: {label}", f"{seconds(subprocess.run, [COMMAND, *line.split()], **options):.2f} s")
            for label, line in COMMANDS.items()
        ]


def time_steps():
    """Medians of rounds that take turns, so that a busy moment slows both alike."""
    rows = []
    for shape, (recipe, steps) in SHAPES.items():
        lab = Lab()
        lab.rebuild(random_text(5000), **recipe)
        rivals = [our_steps(lab), *([pytorch_steps(lab)] if find_spec("torch") else [])]
        rounds = [[seconds(take, steps) / steps * 1000 for take in rivals] for _ in range(1 + ROUNDS)]
        ours, *theirs = map(statistics.median, zip(*rounds[1:], strict=True))  # the first round warms up
        peer = f"PyTorch, one thread: {theirs[0]:.3g} ms" if theirs else "PyTorch is not installed: skipped"
        rows.append((f"Native step: {shape}", f"{ours:.3g} ms ({peer})"))
    return rows


def our_steps(lab):
    """Steps from the middle of one long run, without the scoring at its ends."""
    job = lab.train_job(100_000)

    def take(steps):
        for _ in range(steps):
            next(job)

    return take


def pytorch_steps(lab):
    """The same shape from PyTorch's own layers, with its fused attention and fused Adam."""
    import torch
    from torch import nn

    torch.set_num_threads(1)
    config, recipe = lab.config, lab.state.experiment.recipe
    token, position = nn.Embedding(config.vocabulary, config.width), nn.Embedding(config.context, config.width)
    blocks = [
        nn.TransformerEncoderLayer(config.width, config.heads, config.ff, 0, batch_first=True, norm_first=True)
        for _ in range(config.layers)
    ]
    head = nn.Sequential(nn.LayerNorm(config.width), nn.Linear(config.width, config.vocabulary, bias=False))
    parameters = list(nn.ModuleList([token, position, *blocks, head]).parameters())
    optimiser = torch.optim.Adam(parameters, fused=True)
    mask = nn.Transformer.generate_square_subsequent_mask(recipe.window)

    def take(steps):
        for tokens in torch.randint(config.vocabulary, (steps, recipe.batch, recipe.window + 1)):
            stream = token(tokens[:, :-1]) + position.weight[: recipe.window]
            for block in blocks:
                stream = block(stream, mask, is_causal=True)
            optimiser.zero_grad()
            nn.functional.cross_entropy(head(stream).flatten(0, 1), tokens[:, 1:].flatten()).backward()
            nn.utils.clip_grad_norm_(parameters, 1.0)
            optimiser.step()

    return take


if __name__ == "__main__":
    for row in measure():
        print(*row, sep=": ")
