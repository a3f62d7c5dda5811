"""The four CSV exports. Positions, layers and heads count from 1, as in the page."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from ..analysis.predictor import Predictor
from ..analysis.prompt import read_prompt
from ..analysis.sampling import likeliest_first
from ..data.text import code_point
from ..data.vocabulary import Vocabulary
from ..errors import Refusal
from ..experiment.experiment import Controls, Experiment
from ..model.config import Array, ModelConfig
from .spreadsheet import as_text, write_csv

SPREADSHEET_ROWS = 1_048_575  # below the header
INTERVENTIONS = ("look_ahead", "no_positions", "zeroed_layer", "zeroed_head")


def _characters(vocabulary: Vocabulary) -> list[tuple[str, str]]:
    """For each token, a visible label and the code point that says exactly which character it is."""
    pairs = zip(vocabulary.labels, vocabulary.symbols, strict=True)
    return [(as_text(label), code_point(symbol)) for label, symbol in pairs]


def _numbers(values: Array) -> list[str]:
    return [f"{value:.9g}" for value in values.tolist()]  # enough digits to give each float32 back


def _interventions(controls: Controls, config: ModelConfig) -> tuple[object, ...]:
    zeroed = controls.zeroed_place(config)
    place = ("", "") if zeroed is None else tuple(index + 1 for index in zeroed)
    return int(controls.look_ahead), int(controls.no_positions), *place


def probabilities_csv(controls: Controls, predictor: Predictor, step: int) -> bytes:
    """The raw softmax after the selected character, likeliest first."""
    reading = read_prompt(predictor, controls)
    shares, characters = reading.probabilities, _characters(predictor.vocabulary)
    conditions = (step, reading.query + 1, *_interventions(controls, predictor.config))
    ranked = likeliest_first(shares).tolist()
    rows = ((*characters[token], float(shares[token]), *conditions) for token in ranked)
    return write_csv(("character", "code_point", "probability", "model_step", "after_position", *INTERVENTIONS), rows)


def attention_csv(controls: Controls, predictor: Predictor, step: int) -> bytes:
    """Every head, or only the selected one when all of them would not fit in a spreadsheet."""
    config = predictor.config
    reading = read_prompt(predictor, controls)
    known = _characters(predictor.vocabulary)
    places = [(position, *known[token]) for position, token in enumerate(reading.tokens.tolist(), 1)]
    heads = list(product(range(config.layers), range(config.heads)))
    if len(heads) * len(places) ** 2 > SPREADSHEET_ROWS:
        heads = [(controls.layer, controls.head)]
    conditions = _interventions(controls, predictor.config)

    def rows() -> Iterator[tuple[object, ...]]:
        for layer, head in heads:
            scores, weights = (_numbers(array[head].reshape(-1)) for array in reading.attention(layer))
            for (query, key), score, weight in zip(product(places, places), scores, weights, strict=True):
                masked = key[0] > query[0] and not controls.look_ahead
                yield step, layer + 1, head + 1, *query, *key, score, weight, int(masked), *conditions

    sides = [f"{side}_{column}" for side in ("query", "key") for column in ("position", "character", "code_point")]
    return write_csv(
        ("model_step", "layer", "head", *sides, "scaled_score", "weight", "masked", *INTERVENTIONS), rows()
    )


def training_csv(experiment: Experiment) -> bytes:
    history = experiment.history
    scores = {score.step: score[1:] for score in history.scores} if experiment.source.holds_out else {}

    def rows() -> Iterator[tuple[object, ...]]:
        for run in history.runs:
            steps = np.arange(run.start + 1, run.start + run.steps + 1)
            rates = replace(experiment.recipe, **run.settings).rate_at(steps)
            columns = map(_numbers, (history.loss[steps - 1], history.gradient_norm[steps - 1], rates))
            for step, *numbers in zip(steps.tolist(), *columns, strict=True):
                yield step, *numbers, run.engine, *scores.get(step, (None, None))

    header = ("step", "batch_loss", "gradient_norm_before_clipping", "learning_rate", "engine")
    return write_csv((*header, "held_out_loss", "held_out_accuracy"), rows())


def evaluation_csv(experiment: Experiment) -> bytes:
    if experiment.evaluation is None:
        raise Refusal("no_evaluation")
    step, text, losses = experiment.evaluation
    vocabulary, context = experiment.source.vocabulary, experiment.config.context
    characters = _characters(vocabulary)
    shares = _numbers(np.exp(-losses.astype(np.float64)))
    scored = zip(vocabulary.encode(text[1:]).tolist(), _numbers(losses), shares, strict=True)
    rows = (
        (index + 2, *characters[token], loss, share, index // context + 1, index % context + 1, step)
        for index, (token, loss, share) in enumerate(scored)
    )
    header = ("position", "character", "code_point", "loss", "probability", "window", "characters_seen", "model_step")
    return write_csv(header, rows)
