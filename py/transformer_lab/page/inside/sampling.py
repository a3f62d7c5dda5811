"""From the raw softmax to what sampling draws from."""

from typing import Any

import numpy as np

from ...analysis.sampling import likeliest_first, sampling_stages
from ...commands import view
from ...lab.lab import Lab
from .reading import labelled_reading

CANDIDATES = 10


@view
def sampling(lab: Lab) -> dict[str, Any]:
    """The likeliest characters' shares at each stage, and then the share of all the others."""
    (reading, labels), settings = labelled_reading(lab), lab.state.sampling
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
