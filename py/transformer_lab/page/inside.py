"""The Inside tab. Each answer is whole: it carries its own labels, so a figure never mixes two states."""

import math
from typing import Any

import numpy as np

from ..analysis import update as updating
from ..analysis.embedding_map import flattened, mapped_tokens
from ..analysis.heads import head_importance, pooled
from ..analysis.lens import logit_lens
from ..analysis.predictor import Interventions
from ..analysis.prompt import Reading, read_prompt
from ..analysis.sampling import likeliest_first, sampling_stages
from ..analysis.stages import STAGES, Walk
from ..analysis.working import number
from ..jobs import Job
from ..model.config import part
from ..training.adam import MAX_GRADIENT_NORM
from .excerpts import excerpt
from .state import Page

MOST_CELLS, MOST_CELLS_A_SIDE = 50_000, 64  # in all the heads' pictures, and in one
CANDIDATES = 10
THUMBNAIL_CELLS, THUMBNAIL_CANDIDATES = 24, 3
QUICK_NUDGE = 2e8  # parameters × characters; a finite difference that takes more waits to be asked for
_next_steps: dict[str, updating.NextStep] = {}  # the latest one, so that choosing another weight is instant


def _read(page: Page) -> tuple[Reading, list[str]]:
    """The prompt's reading, and the labels of the whole vocabulary."""
    bench = page.lab.bench
    predictor = bench.predictor()
    return read_prompt(predictor, bench.experiment.controls), predictor.vocabulary.labels


def network(page: Page) -> dict[str, Any]:
    """What the diagram's thumbnails show."""
    (reading, labels), controls = _read(page), page.lab.bench.experiment.controls
    at, everything, config = reading.query, reading.activations, page.lab.config
    block = part(f"blocks.{controls.layer}", everything)
    vectors = {
        "embed": [everything["embed.token"][at], everything["embed.position"][at]],
        "ln1": [block["ln1.out"][at]],
        "qkv": [block[f"attn.{name}"][controls.head, at] for name in "qkv"],
        "mix": [block["attn.z"][at].reshape(config.heads, -1)[controls.head]],
        "add_attention": [block["resid_mid"][at]],
        "ln2": [block["ln2.out"][at]],
        "feed_forward": [block["ff.hidden"][at], block["ff.out"][at]],
        "add_feed_forward": [block["resid_post"][at]],
        "ln_final": [everything["ln_final.out"][at]],
    }
    scores, weights = (matrices[controls.head] for matrices in reading.attention(controls.layer))
    cells, factor = pooled(np.stack([scores, weights]), THUMBNAIL_CELLS)
    shares = reading.probabilities
    return {
        "vectors": vectors,
        "scores": cells[0],
        "weights": cells[1],
        "row": at // factor,
        "causal": not controls.look_ahead,
        "label": labels[reading.tokens[at]],
        "next": [(labels[token], shares[token]) for token in likeliest_first(shares)[:THUMBNAIL_CANDIDATES]],
        "layer": controls.layer,
        "layers": config.layers,
        "head": controls.head,
        "heads": config.heads,
    }


def stage(page: Page, name: str, chosen: dict[str, int]) -> dict[str, Any]:
    bench = page.lab.bench
    predictor = bench.predictor()
    walk, labels = Walk(predictor, bench.experiment.controls, chosen), predictor.vocabulary.labels
    worked = STAGES[name](walk)
    return worked._asdict() | {
        "name": name,
        "strips": [strip._asdict() for strip in worked.strips],
        "labels": {
            "position": [labels[token] for token in walk.reading.tokens],
            "candidate": [labels[token] for token in walk.candidates],
        },
        "query": walk.reading.query,
        "code": excerpt(name),
    }


def lens(page: Page) -> Job[dict[str, Any]]:
    reading, labels = _read(page)
    first, guesses, shares = yield from logit_lens(page.lab.bench.predictor(), reading)
    return {
        "first": first,
        "query": reading.query,
        "labels": [labels[token] for token in reading.tokens[first : first + len(shares[0])]],
        "guesses": [[labels[token] for token in row] for row in guesses],
        "shares": shares,
    }


def embeddings(page: Page, kind: str) -> Job[dict[str, Any]]:
    """The map of the "token" or the "position" vectors. The first `marked` points are the prompt's characters."""
    predictor, prompt = page.lab.bench.predictor(), page.lab.prompt
    table = predictor.config.unflatten(predictor.weights)[f"embed.{kind}"]
    if kind == "position":
        rows, marked, labels = list(range(len(table))), 0, [str(at + 1) for at in range(len(table))]
    else:
        used = predictor.tokens(prompt) if prompt else np.zeros(0, np.int32)
        rows, marked = mapped_tokens(predictor.source, used), len(set(used.tolist()))
        labels = [predictor.vocabulary.labels[token] for token in rows]
    points, explained = yield from flattened(table[rows])
    return {"kind": kind, "labels": labels, "marked": marked, "points": points.tolist(), "explained": explained}


def heads(page: Page) -> Job[dict[str, Any]]:
    (reading, labels), config = _read(page), page.lab.config
    causal, count = not page.lab.bench.experiment.controls.look_ahead, config.layers * config.heads
    layers = [reading.attention(layer)[1].copy() for layer in range(config.layers)]
    pictures = []
    for pattern in (pattern for layer in layers for pattern in layer):
        cells, factor = pooled(pattern, min(MOST_CELLS_A_SIDE, int((MOST_CELLS / count) ** 0.5)))
        key = int(pattern[reading.query].argmax())
        pictures.append({"cells": cells, "key": key, "weight": pattern[reading.query, key]})
        yield len(pictures), count
    return {
        "heads": config.heads,
        "pictures": pictures,
        "factor": factor,
        "labels": [labels[token] for token in reading.tokens],
        "query": reading.query,
        "causal": causal,
    }


def importance(page: Page) -> Job[dict[str, Any]]:
    bench = page.lab.bench
    predictor = bench.predictor()
    found = yield from head_importance(predictor, Interventions.of(bench.experiment.controls))
    return found._asdict() | {"heads": predictor.config.heads}


def sampling(page: Page) -> dict[str, Any]:
    """The likeliest characters' shares at each stage, and then the share of all the others."""
    (reading, labels), settings = _read(page), page.lab.bench.experiment.sampling
    raw = reading.probabilities
    ranked = likeliest_first(raw)
    shown, others = ranked[:CANDIDATES], ranked[CANDIDATES:]
    return {
        "after": labels[reading.tokens[reading.query]],
        "labels": [labels[token] for token in shown],
        "others": len(others),
        "settings": settings._asdict(),
        "stages": [
            {"shares": [*shares[shown], shares[others].sum()], "kept": np.count_nonzero(shares)}
            for shares in (raw, *sampling_stages(reading.activations["logits"][reading.query], settings))
        ],
    }


def _next_step(page: Page) -> Job[updating.NextStep]:
    """Always of the present step: the timeline's snapshots have no optimiser state."""
    bench = page.lab.bench
    experiment = bench.experiment
    stamp = page.stamp("next step", experiment.state, experiment.recipe)
    if stamp not in _next_steps:
        step = yield from updating.next_step(experiment, bench.engine)
        _next_steps.clear()
        _next_steps[stamp] = step
    return _next_steps[stamp]


def _locate(step: updating.NextStep, tensor: str, entry: list[int] | None) -> tuple[str, list[int], int]:
    """The nearest weight that this model has, by default the tensor's steepest, and its place among all of them."""
    shapes = step.config.shapes
    tensor = tensor if tensor in shapes else "unembed"
    shape, names = shapes[tensor], list(shapes)
    if entry is None or len(entry) != len(shape):
        offset = int(np.abs(step.config.unflatten(step.gradient)[tensor]).argmax())
    else:
        offset = int(np.ravel_multi_index(entry, shape, mode="clip"))
    start = sum(math.prod(shapes[name]) for name in names[: names.index(tensor)])
    return tensor, [int(at) for at in np.unravel_index(offset, shape)], start + offset


def update(page: Page, tensor: str, entry: list[int] | None) -> Job[dict[str, Any]]:
    labels = page.lab.bench.experiment.source.vocabulary.labels
    step = yield from _next_step(page)
    tensor, entry, index = _locate(step, tensor, entry)
    lines, after = updating.follow_weight(step, index)
    character_axis = {"embed.token": 0, "unembed": 1}.get(tensor)
    return {
        "step": step.state.step + 1,
        "batch": step.batch.inputs.shape,
        "loss": step.loss,
        "sizes": updating.gradient_sizes(step),
        "norm": step.norm,
        "limit": MAX_GRADIENT_NORM,
        "scale": MAX_GRADIENT_NORM / max(step.norm, MAX_GRADIENT_NORM),
        "tensor": tensor,
        "shape": step.config.shapes[tensor],
        "entry": entry,
        "characters": [labels[at] if axis == character_axis else None for axis, at in enumerate(entry)],
        "lines": lines,
        "after": after,
        "quick": step.config.parameter_count * step.batch.inputs.size <= QUICK_NUDGE,
        "code": excerpt("update"),
    }


def nudge(page: Page, tensor: str, entry: list[int]) -> Job[dict[str, Any]]:
    step = yield from _next_step(page)
    *_, index = _locate(step, tensor, entry)
    line, slope = yield from updating.nudge_weight(step, index)
    return {"line": line, "difference": number(abs(slope - float(step.gradient[index])), 2)}
