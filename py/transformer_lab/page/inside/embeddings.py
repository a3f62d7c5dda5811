"""The map of the embeddings."""

from typing import Any

import numpy as np

from ...analysis.embedding_map import flattened, mapped_tokens
from ...commands import view
from ...jobs import Job
from ...lab.lab import Lab


@view
def embeddings(lab: Lab, kind: str) -> Job[dict[str, Any]]:
    """The map of the "token" or the "position" vectors. The first `marked` points are the prompt's characters."""
    predictor, prompt = lab.state.predictor(), lab.prompt
    table = predictor.config.unflatten(predictor.weights)[f"embed.{kind}"]
    if kind == "position":
        rows, marked, labels = list(range(len(table))), 0, [str(at + 1) for at in range(len(table))]
    else:
        used = predictor.tokens(prompt) if prompt else np.zeros(0, np.int32)
        rows, marked = mapped_tokens(predictor.source, used), len(set(used.tolist()))
        labels = [predictor.vocabulary.labels[token] for token in rows]
    points, explained = yield from flattened(table[rows])
    return {"kind": kind, "labels": labels, "marked": marked, "points": points.tolist(), "explained": explained}
