"""Everything that a lesson can measure on the learner's model."""

import math
from collections.abc import Callable, Generator
from typing import Any

import numpy as np

from ..analysis import learning, sampling, scoring
from ..analysis.predictor import NONE, Interventions, Predictor
from ..analysis.prompt import Reading, read_prompt
from ..experiment.saved import Saved
from ..jobs import Job, within_progress
from ..model.config import Array
from ..words import Words
from .lesson import Value

SWITCHES = ("look_ahead", "no_positions", "zeroed_head")
SAMPLES, STRETCH, INDUCTION_WINDOWS = 10, 3, 32


class Subject:
    """The model under measurement. A measure that takes time is a job."""

    def __init__(self, saved: Saved, predictor: Predictor) -> None:
        experiment, self.sampling = saved.experiment, saved.sampling
        self.experiment, self.predictor, self.controls = experiment, predictor, saved.controls
        self.windows = experiment.source.fixed_windows(experiment.recipe.windows)
        self.switches = Interventions.of(self.controls)
        self._samples: list[str] = []

    @property
    def reading(self) -> Reading:
        return read_prompt(self.predictor, self.controls)

    @property
    def attention_row(self) -> Array:
        reading = self.reading
        row: Array = reading.attention(self.controls.layer)[1][self.controls.head, reading.query]
        return row

    def label(self, token: Any) -> str:
        return self.predictor.vocabulary.labels[int(token)]

    def loss(self, interventions: Interventions = NONE) -> Job[float]:
        loss, _ = yield from scoring.score(self.predictor, self.windows, interventions)
        return loss

    def accuracy(self, interventions: Interventions = NONE) -> Job[float | None]:
        _, accuracy = yield from scoring.score(self.predictor, self.windows, interventions)
        return accuracy

    def loss_to_uniform(self) -> Job[float]:
        loss = yield from self.loss()
        return loss / math.log(self.predictor.config.vocabulary)

    def switched_loss_ratio(self) -> Job[float | None]:
        plain = yield from self.loss()
        switched = yield from self.loss(self.switches)
        return switched / plain if plain else None

    def rise_from_best(self) -> Job[float | None]:
        loss = yield from self.loss()
        return None if (best := self.experiment.history.best) is None else loss - best.loss

    def future_attention(self) -> float | None:
        """The share of all attention in the prompt that goes to later characters, if it has any."""
        reading = self.reading
        return float(np.triu(reading.patterns, 1).sum(axis=-1).mean()) if len(reading.tokens) > 1 else None

    def two_orders(self) -> list[tuple[Array, Array]]:
        """The prompt, and the prompt with all before its last token reversed; each with what is predicted after it."""
        tokens = self.predictor.tokens(self.controls.prompt)
        return [
            (order, sampling.probabilities(self.predictor.activations(order, self.switches)["logits"][-1]))
            for order in (tokens, np.append(tokens[-2::-1], tokens[-1]))
        ]

    def order_effect(self) -> float | None:
        """How much probability moves between the two orders, if they are two."""
        (tokens, first), (reordered, second) = self.two_orders()
        return None if np.array_equal(tokens, reordered) else float(np.abs(first - second).sum() / 2)

    def induction(self) -> Job[float | None]:
        """The zeroed head's mean attention to whatever followed the present character when it appeared before."""
        if (zeroed := self.controls.zeroed_place(self.predictor.config)) is None:
            return None
        layer, head = zeroed
        shares: list[float] = []
        for done, tokens in enumerate(self.windows.inputs[:INDUCTION_WINDOWS]):
            pattern = self.predictor.activations(tokens)[f"blocks.{layer}.attn.pattern"][head]
            followers = np.roll(np.tril(tokens[:, None] == tokens, -1), 1, axis=1)  # (query, key)
            shares += (pattern * followers).sum(axis=1)[followers.any(axis=1)].tolist()
            yield done, INDUCTION_WINDOWS
        return float(np.mean(shares)) if shares else None

    def candidates(self) -> int:
        logits = self.predictor.next_logits(self.predictor.tokens(self.controls.prompt))
        return int(np.count_nonzero(sampling.sampling_stages(logits, self.sampling)[-1]))

    def samples(self) -> Job[list[str]]:
        """Texts written with the present sampling settings, each from another seed."""
        for seed in range(len(self._samples), SAMPLES):
            job = sampling.generate(self.predictor, self.controls.prompt, self.sampling._replace(seed=seed))
            self._samples.append((yield from within_progress(job, (seed, SAMPLES))))
        return self._samples

    def variety(self) -> Job[int]:
        return len(set((yield from self.samples())))

    def familiar(self) -> Job[float | None]:
        """The share of the samples' three-character stretches that occur in the corpus."""
        source, texts = self.experiment.source, (yield from self.samples())
        stretches = [text[at : at + STRETCH] for text in texts for at in range(len(text) - STRETCH + 1)]
        if not (source.corpus and stretches):
            return None
        return sum(stretch in source.corpus for stretch in stretches) / len(stretches)


def _number(pattern: str) -> Callable[[Any], Value]:
    return lambda number: Value(float(number), Words(*[format(number, pattern)] * 2), pattern.endswith("%"))


def _character(label: str) -> Value:
    return Value(None, Words(label, label))


def _head(place: tuple[int, int]) -> Value:
    layer, head = place
    return Value(None, Words(f"layer {layer + 1}, head {head + 1}", f"第 {layer + 1} 层第 {head + 1} 个头"))


_LOSS, _SHARE, _COUNT = _number(".2f"), _number(".1%"), _number(",")
NOT_MEASURED = _character("–")

# By name: how the value is written, and how it is found.
MEASURES: dict[str, tuple[Callable[[Any], Value], Callable[[Subject], Any]]] = {
    "step": (_COUNT, lambda s: s.experiment.state.step),
    "vocabulary": (_COUNT, lambda s: s.predictor.config.vocabulary),
    "uniform_loss": (_LOSS, lambda s: math.log(s.predictor.config.vocabulary)),
    "loss": (_LOSS, Subject.loss),
    "accuracy": (_SHARE, Subject.accuracy),
    "switched_loss": (_LOSS, lambda s: s.loss(s.switches)),
    "switched_accuracy": (_SHARE, lambda s: s.accuracy(s.switches)),
    "loss_to_uniform": (_SHARE, Subject.loss_to_uniform),
    "switched_loss_ratio": (_LOSS, Subject.switched_loss_ratio),
    "rise_from_best": (_LOSS, Subject.rise_from_best),
    "training_loss": (_LOSS, lambda s: learning.recent_loss(s.experiment.history, s.experiment.state.step)),
    "best_loss": (_LOSS, lambda s: (best := s.experiment.history.best) and best.loss),
    "best_step": (_COUNT, lambda s: (best := s.experiment.history.best) and best.step),
    "top_character": (_character, lambda s: s.label(s.reading.probabilities.argmax())),
    "top_probability": (_SHARE, lambda s: s.reading.probabilities.max()),
    "prompt_length": (_COUNT, lambda s: len(s.reading.tokens)),
    "query_character": (_character, lambda s: s.label(s.reading.tokens[s.reading.query])),
    "attended_character": (_character, lambda s: s.label(s.reading.tokens[s.attention_row.argmax()])),
    "attended_weight": (_SHARE, lambda s: s.attention_row.max()),
    "future_attention": (_SHARE, Subject.future_attention),
    "order_effect": (_SHARE, Subject.order_effect),
    "zeroed_head": (_head, lambda s: s.controls.zeroed_place(s.predictor.config)),
    "induction": (_SHARE, Subject.induction),
    "candidates": (_COUNT, Subject.candidates),
    "variety": (_COUNT, Subject.variety),
    "familiar": (_SHARE, Subject.familiar),
}
# The controls that a measure reads. When one of them moves, the figures no longer show what was measured.
_PROMPT = ("prompt", *SWITCHES)
CONTROLS_READ: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("switched_loss", "switched_accuracy", "switched_loss_ratio"), SWITCHES),
    **dict.fromkeys(("top_character", "top_probability"), ("query", *_PROMPT)),
    **dict.fromkeys(("attended_character", "attended_weight"), ("layer", "head", "query", *_PROMPT)),
    **dict.fromkeys(("future_attention", "order_effect"), _PROMPT),
    **dict.fromkeys(("zeroed_head", "induction"), ("zeroed_head",)),
    **dict.fromkeys(("prompt_length", "candidates", "variety", "familiar"), ("prompt",)),
    "query_character": ("prompt", "query"),
}


def measure(subject: Subject, kind: str) -> Job[Value]:
    written, find = MEASURES[kind]
    found = find(subject)
    if isinstance(found, Generator):
        found = yield from found
    return NOT_MEASURED if found is None else written(found)
