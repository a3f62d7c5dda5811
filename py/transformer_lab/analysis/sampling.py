"""Writing text, one sampled character at a time."""

import numpy as np

from ..data.vocabulary import UNK_TOKEN
from ..data.windows import uniform
from ..experiment.experiment import Sampling
from ..jobs import Job, Stop
from ..model.config import Array
from ..model.layers import softmax
from .predictor import Predictor


def probabilities(logits: Array) -> Array:
    """The raw softmax, in float64 so that small probabilities survive."""
    return softmax(logits.astype(np.float64))


def likeliest_first(shares: Array) -> Array:
    """The tokens in order of their shares. A tie goes to the lower token."""
    return np.argsort(-shares, kind="stable")


def with_temperature(logits: Array, temperature: float) -> Array:
    logits = logits.astype(np.float64)
    logits[UNK_TOKEN] = -np.inf  # UNK stands for no character in particular, so it is never written
    if temperature == 0:
        return np.where(np.arange(len(logits)) == logits.argmax(), 1.0, 0.0)
    # Subtract first: the largest logit becomes 0, which even a temperature of 1e-300 leaves at 0.
    with np.errstate(over="ignore"):
        return softmax((logits - logits.max()) / temperature)


def with_top_k(shares: Array, k: int) -> Array:
    """Keep the k likeliest characters; 0 keeps them all."""
    return shares if k == 0 else _keep(shares, likeliest_first(shares)[:k])


def with_top_p(shares: Array, p: float) -> Array:
    """Keep the smallest set of likeliest characters whose shares reach p."""
    if p == 1:
        return shares
    ranked = likeliest_first(shares)
    rounding = 1e-12  # 0.7 + 0.2 falls just short of 0.9
    return _keep(shares, ranked[: np.searchsorted(np.cumsum(shares[ranked]), p - rounding) + 1])


def _keep(shares: Array, chosen: Array) -> Array:
    kept = np.zeros_like(shares)
    kept[chosen] = shares[chosen] / shares[chosen].sum()
    return kept


def sampling_stages(logits: Array, sampling: Sampling) -> tuple[Array, Array, Array]:
    """The distribution after temperature, then after top-k, then after top-p."""
    warmed = with_temperature(logits, sampling.temperature)
    narrowed = with_top_k(warmed, sampling.top_k)
    return warmed, narrowed, with_top_p(narrowed, sampling.top_p)


def generate(predictor: Predictor, prompt: str, sampling: Sampling) -> Job[str]:
    """The new text only. Its random numbers are its own, so training's never move."""
    tokens = predictor.tokens(prompt).tolist()
    start = len(tokens)
    try:
        for done, draw in enumerate(uniform(sampling.seed, 0, (sampling.length,)), 1):
            logits = predictor.next_logits(np.array(tokens[-predictor.config.context :]))
            reached = np.cumsum(sampling_stages(logits, sampling)[-1])
            tokens.append(int(np.searchsorted(reached, draw * reached[-1], side="right")))
            yield done, sampling.length
    except Stop:
        pass
    return predictor.vocabulary.decode(tokens[start:])
