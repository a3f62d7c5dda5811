"""The Inside tab. Each answer is whole: it carries its own labels, so a figure never mixes two states."""

from typing import Any

import numpy as np

from ..analysis.heads import head_importance, pooled
from ..analysis.probe import Interventions
from ..analysis.prompt import Reading, read_prompt
from ..analysis.sampling import sampling_stages
from ..jobs import Job
from .state import Page

MOST_CELLS, MOST_CELLS_A_SIDE = 50_000, 64  # in all the heads' pictures, and in one
CANDIDATES = 10


def _read(page: Page) -> tuple[Reading, list[str]]:
    """The prompt's reading, and the labels of the whole vocabulary."""
    bench = page.lab.bench
    probe = bench.probe()
    return read_prompt(probe, bench.experiment.view), probe.vocabulary.labels


def heads(page: Page) -> Job[dict[str, Any]]:
    (reading, labels), config = _read(page), page.lab.config
    causal, count = not page.lab.bench.experiment.view.look_ahead, config.layers * config.heads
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
    probe = bench.probe()
    found = yield from head_importance(probe, Interventions.of(bench.experiment.view))
    return found._asdict() | {"heads": probe.config.heads}


def sampling(page: Page) -> dict[str, Any]:
    """The likeliest characters' shares at each stage, and then the share of all the others."""
    (reading, labels), settings = _read(page), page.lab.bench.experiment.sampling
    raw = reading.probabilities
    ranked = np.argsort(-raw, kind="stable")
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
