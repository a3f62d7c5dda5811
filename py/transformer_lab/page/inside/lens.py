"""The logit lens."""

from typing import Any

from ...analysis.lens import logit_lens
from ...commands import view
from ...jobs import Job
from ...lab.lab import Lab
from .reading import labelled_reading


@view
def lens(lab: Lab) -> Job[dict[str, Any]]:
    reading, labels = labelled_reading(lab)
    first, guesses, shares = yield from logit_lens(lab.state.predictor(), reading)
    return {
        "first": first,
        "query": reading.query,
        "labels": [labels[token] for token in reading.tokens[first : first + len(shares[0])]],
        "guesses": [[labels[token] for token in row] for row in guesses],
        "shares": shares,
    }
