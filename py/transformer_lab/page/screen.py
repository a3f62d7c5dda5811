"""Everything on the first screen, as one answer, so that the page never shows parts of two states."""

import math
from dataclasses import asdict
from typing import Any

from .. import limits
from ..analysis import learning
from ..analysis.predictor import Predictor
from ..analysis.prompt import read_prompt
from ..analysis.sampling import likeliest_first
from ..analysis.scoring import summarise
from ..data.corpus import Corpus
from ..data.vocabulary import UNK_TOKEN
from ..errors import Refusal
from ..examples.catalogue import EXAMPLES
from ..experiment.experiment import Experiment
from ..exports.report_words import LIMITS_OF_THE_SCIENCE, PAPERS
from ..rules import Choice, Number
from .state import Page

BARS, BASELINE_BARS = 10, 3
CURVE_POINTS = 240
IGNORED_SHOWN = 6


def constants(_page: Page) -> dict[str, Any]:
    """What never changes: the table of settings that the controls are made from, and the limits."""

    def described(table: limits.Table) -> dict[str, Any]:
        return {
            name: {"label": label} | (asdict(rule) if isinstance(rule, Number | Choice) else {})
            for name, (label, _, rule) in table.items()
        }

    return {
        "recipe": described(limits.RECIPE),
        "sampling": described(limits.SAMPLING),
        "controls": described(limits.CONTROLS),
        "tunable": list(limits.TUNABLE),
        "presets": {name: limits.defaults(limits.RECIPE) | preset for name, preset in limits.PRESETS.items()},
        "examples": list(EXAMPLES),
        "most_bytes": {
            "text": limits.MAX_TEXT_BYTES,
            "experiment": limits.MAX_EXPERIMENT_BYTES,
            "lesson": limits.MAX_LESSON_BYTES,
        },
        "science": LIMITS_OF_THE_SCIENCE,
        "papers": PAPERS,
    }


def show(page: Page, **settings: Any) -> dict[str, Any]:
    page.lab.show(**settings)
    return whole(page)


def whole(page: Page) -> dict[str, Any]:
    bench = page.lab.bench
    experiment, shown = bench.experiment, bench.shown
    changes, evaluation = bench.workspace.changes, experiment.evaluation
    return {
        "identity": experiment.identity,
        "model_stamp": page.stamp("model", shown.weights, experiment.recipe),
        "generated_stamp": page.stamp("generated", experiment.generated),
        "step": experiment.state.step,
        "shown_step": shown.step,
        "parameters": experiment.config.parameter_count,
        "recipe": asdict(experiment.recipe),
        "controls": experiment.controls._asdict(),
        "sampling": experiment.sampling._asdict(),
        "source": _source(experiment),
        "undo": changes[-1].name if changes else None,
        "unsaved": bench.unsaved,
        "in_lesson": bench.parked is not None,
        "student": bench.worksheet.name,
        "timeline": [snapshot.step for snapshot in bench.workspace.timeline.snapshots],
        "baseline_step": experiment.baseline and experiment.baseline.step,
        "edits": len(experiment.edits),
        "evaluation": evaluation
        and dict(zip(("loss", "perplexity"), summarise(evaluation.losses), strict=True))
        | {"step": evaluation.step, "count": len(evaluation.losses), "stamp": page.stamp("test", evaluation)},
        "learning": _learning(experiment, shown.step),
        **_reading(page),
    }


def _source(experiment: Experiment) -> dict[str, Any]:
    source = experiment.source
    common = {"vocabulary": len(source.vocabulary), "holds_out": source.holds_out}
    if isinstance(source, Corpus):
        return common | {"length": len(source.text), "generated": source.generated, "puzzle": None}
    return common | {"puzzle": source.name, "example": source.example}


def _learning(experiment: Experiment, shown_step: int) -> dict[str, Any]:
    history, score = experiment.history, experiment.score
    scores = list(history.scores)
    if score and (not scores or scores[-1].step < score.step):
        scores.append(score)
    best = experiment.best_score
    stride = math.ceil(len(scores) / CURVE_POINTS) or 1
    drawn = sorted({*scores[::stride], *scores[-1:], *filter(None, [best])}, key=lambda each: each.step)
    return {
        "curve": learning.curve(history.loss, CURVE_POINTS)._asdict(),
        "loss": float(history.loss[-1]) if len(history.loss) else None,
        "scores": [each._asdict() for each in drawn],
        "best": best and best._asdict(),
        "can_return": bool(experiment.best and best and best.loss < scores[-1].loss),
        "edited": not score and any(edit.step == experiment.state.step for edit in experiment.edits),
        "memorising_since": learning.memorising_since(experiment),
        "uniform": math.log(experiment.config.vocabulary),
        "shown_step": shown_step,
    }


def _reading(page: Page) -> dict[str, Any]:
    """The attention and next-character figures, or the reason why there are none."""
    try:
        return {"reading": _figures(page), "no_reading": None}
    except Refusal as refusal:
        return {"reading": None, "no_reading": refusal.words}


def _figures(page: Page) -> dict[str, Any]:
    bench = page.lab.bench
    experiment, predictor = bench.experiment, bench.predictor()
    controls, labels = experiment.controls, predictor.vocabulary.labels
    # The baseline goes first: a predictor's arrays last only until the next reading.
    before = None
    if experiment.baseline:
        before = read_prompt(Predictor(experiment, bench.engine, experiment.baseline.weights), controls).probabilities
    reading = read_prompt(predictor, controls)
    shares, tokens = reading.probabilities, reading.tokens.tolist()
    favoured = [] if before is None else likeliest_first(before)[:BASELINE_BARS].tolist()
    chosen = list(dict.fromkeys([*favoured, *likeliest_first(shares)[:BARS].tolist()]))[:BARS]
    scores, weights = reading.attention(controls.layer)
    ignored = controls.prompt[: -len(tokens)]
    return {
        "labels": [labels[token] for token in tokens],
        "unknown": {at: controls.prompt[len(ignored) + at] for at, token in enumerate(tokens) if token == UNK_TOKEN},
        "ignored": len(ignored),
        "ignored_tail": ignored[-IGNORED_SHOWN:],
        "query": reading.query,
        "trained_positions": experiment.trained_positions,
        "causal": not controls.look_ahead,
        "zeroed": controls.zeroed_place(predictor.config) == (controls.layer, controls.head),
        "scores": scores[controls.head],
        "weights": weights[controls.head],
        "bars": [
            {"label": labels[token], "now": shares[token], "baseline": None if before is None else before[token]}
            for token in sorted(chosen, key=lambda token: -shares[token])
        ],
    }
