"""Every head's pattern, and how much the model needs each."""

from typing import Any

from ...analysis.heads import head_importance, pooled
from ...analysis.predictor import Interventions
from ...commands import view
from ...jobs import Job
from ...lab.lab import Lab
from .reading import labelled_reading

MOST_CELLS, MOST_CELLS_A_SIDE = 50_000, 64  # in all the heads' pictures, and in one


@view
def heads(lab: Lab) -> Job[dict[str, Any]]:
    (reading, labels), config = labelled_reading(lab), lab.config
    causal, count = not lab.state.controls.look_ahead, config.layers * config.heads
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


@view
def importance(lab: Lab) -> Job[dict[str, Any]]:
    state = lab.state
    predictor = state.predictor()
    found = yield from head_importance(predictor, Interventions.of(state.controls))
    return found._asdict() | {"heads": predictor.config.heads}
