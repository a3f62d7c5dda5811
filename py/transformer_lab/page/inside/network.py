"""The block diagram, and one stage of it worked out."""

from typing import Any

import numpy as np

from ...analysis.heads import pooled
from ...analysis.sampling import likeliest_first
from ...analysis.stages import STAGES, Walk
from ...commands import view
from ...lab.lab import Lab
from ...model.config import part
from ..excerpts import excerpt
from .reading import labelled_reading

THUMBNAIL_CELLS, THUMBNAIL_CANDIDATES = 24, 3


@view
def network(lab: Lab) -> dict[str, Any]:
    """What the diagram's thumbnails show."""
    (reading, labels), controls = labelled_reading(lab), lab.state.controls
    at, everything, config = reading.query, reading.activations, lab.config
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


@view
def stage(lab: Lab, name: str, chosen: dict[str, int]) -> dict[str, Any]:
    state = lab.state
    predictor = state.predictor()
    walk, labels = Walk(predictor, state.controls, chosen), predictor.vocabulary.labels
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
