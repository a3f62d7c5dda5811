"""Reads an experiment file, checking every field, shape and range at every level."""

import unicodedata
from itertools import pairwise
from typing import Any

from .. import limits
from ..data.corpus import Corpus
from ..data.puzzles import PUZZLES, Puzzle
from ..data.source import Source
from ..errors import Refusal
from ..limits import rules
from ..rules import Choice, ListOf, Maybe, Name, Number, Record, Text, anything, flag, whole
from ..training.recipe import Recipe
from ..training.state import History, Run, Score, TrainState
from . import strict_json
from .arrays import FLOAT32_MAX, ArrayOf, tensors_of
from .experiment import Controls, Edit, Evaluation, Experiment, Generated, Sampling, Snapshot
from .saved import Saved
from .worksheet import WORKSHEET
from .writing import FORMAT, VERSION

STEP = whole(0, limits.MAX_TOTAL_STEPS)
RECIPE = Record(rules(limits.RECIPE), Recipe)
SAMPLING = Record(rules(limits.SAMPLING), Sampling)
RUN = Record(
    {
        "start": STEP,
        "steps": whole(1, limits.MAX_TOTAL_STEPS),
        "engine": limits.CONTROLS["engine"].rule,
        "settings": Record(rules(limits.TUNABLE)),
    },
    Run,
)
GENERATED = Record(
    {"step": STEP, "prompt": limits.CONTROLS["prompt"].rule, "sampling": SAMPLING, "text": Text(limits.MAX_LENGTH)},
    Generated,
)
EDIT = Record({"step": STEP, "code": Text(limits.MAX_EDIT_CODE)}, Edit)
SCORE = Record({"step": STEP, "loss": Number(0, FLOAT32_MAX), "accuracy": Maybe(Number(0, 1))}, Score)


def read_experiment(document: str | bytes) -> Saved:
    fields = strict_json.parse(document, limits.MAX_EXPERIMENT_BYTES)
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise Refusal("not_an_experiment")
    version = fields.get("version")
    if type(version) is int and version > VERSION:
        raise Refusal("newer_file", version=version, newest=VERSION)
    try:
        return _experiment(fields)
    except Refusal as refusal:
        raise Refusal("damaged_file", reason=refusal.words) from None


def _experiment(document: dict[str, Any]) -> Saved:
    # The source and the recipe come first: they decide what shape every array must have.
    source, recipe = _source(document.get("source"), "source"), RECIPE(document.get("recipe"), "recipe")
    _check_not_decomposed(source, document.get("vocabulary"))
    recipe.check(source)
    config = recipe.model(source)
    tensors = tensors_of(config)
    vectors = {"weights": tensors, "first_moment": tensors, "second_moment": tensors_of(config, low=0)}
    state = Record({"step": STEP, "draws": whole(0, 2**53), **vectors}, TrainState)
    fields = Record(
        {
            "format": anything,
            "version": whole(1, VERSION),
            "recipe": anything,
            "source": anything,
            "settings": Record(rules(limits.CONTROLS), Controls),
            "sampling": SAMPLING,
            "worksheet": WORKSHEET,
            "vocabulary": Text(limits.MAX_DISTINCT),
            "state": state,
            "score": Maybe(SCORE),
            "best": Maybe(state),
            "baseline": Maybe(Record({"step": STEP, "weights": tensors}, Snapshot)),
            "history": anything,
            "generated": ListOf(GENERATED, limits.MAX_GENERATED),
            "evaluation": Maybe(_evaluation),
            "edits": ListOf(EDIT, limits.MAX_EDITS),
        }
    )(document, "")
    _require(fields["vocabulary"] == source.vocabulary.characters, "vocabulary", "source")
    kept = {name: fields[name] for name in ("score", "best", "baseline", "generated", "evaluation", "edits")}
    history = _history(fields["history"], fields["state"].step)
    experiment = Experiment(source, recipe, fields["state"], history, **kept)
    saved = Saved(experiment, fields["settings"], fields["sampling"], fields["worksheet"])
    _check_agreement(saved)
    return saved


def _source(value: Any, name: str) -> Source:
    if isinstance(value, dict) and "puzzle" in value:
        return PUZZLES[Record({"puzzle": Choice(tuple(PUZZLES))})(value, name)["puzzle"]]
    fields = Record({"corpus": Text(limits.MAX_CORPUS), "generated": flag})(value, name)
    return Corpus(fields["corpus"], fields["generated"])


def _check_not_decomposed(source: Source, vocabulary: Any) -> None:
    """Splitting é into e and an accent changes the vocabulary. Say so, before a tensor's shape gets the blame."""
    changed = vocabulary != source.vocabulary.characters
    if changed and isinstance(source, Corpus) and not unicodedata.is_normalized("NFC", source.text):
        raise Refusal("decomposed_text", field="source.corpus")


def _evaluation(value: Any, name: Name) -> Evaluation:
    fields = Record({"step": STEP, "text": Text(limits.MAX_TEST_TEXT), "losses": anything})(value, name)
    _require(len(fields["text"]) >= 2, f"{name}.text", f"{name}.losses")
    losses = ArrayOf((len(fields["text"]) - 1,), low=0)(fields["losses"], f"{name}.losses")
    return Evaluation(fields["step"], fields["text"], losses)


def _history(value: Any, step: int) -> History:
    def score(row: Any, name: Name) -> Score:
        checked: Score = SCORE(dict(zip(Score._fields, ListOf(anything, 3, 3)(row, name), strict=True)), name)
        return checked

    records = ArrayOf((step,), low=0)
    scores, runs = ListOf(score, limits.MAX_SCORES), ListOf(RUN, limits.MAX_RUNS)
    rule = Record({"loss": records, "gradient_norm": records, "scores": scores, "runs": runs}, History)
    history: History = rule(value, "history")
    ends = [0, *(run.start + run.steps for run in history.runs)]
    _require(ends == [*(run.start for run in history.runs), step], "history.runs", "state.step")
    scored = [*(each.step for each in history.scores), step + 1]
    _require(all(earlier < later for earlier, later in pairwise(scored)), "history.scores", "state.step")
    # Scores any closer than training takes them would leave no room for those still to come.
    _require(len(history.scores) <= 1 + step // limits.CLOSEST_SCORES, "history.scores", "state.step")
    return history


def _check_agreement(saved: Saved) -> None:
    experiment, worksheet = saved.experiment, saved.worksheet
    source, state, history = experiment.source, experiment.state, experiment.history
    draws = source.draws_per_step(experiment.recipe.windows)
    _require(state.draws == state.step * draws, "state.draws", "state.step")
    if best := experiment.best:
        _require(history.best is not None and history.best.step == best.step, "best.step", "history.scores")
        _require(best.draws == best.step * draws, "best.draws", "best.step")
    if score := experiment.score:
        _require(score.step == state.step, "score.step", "state.step")
        _require((score.accuracy is not None) == isinstance(source, Puzzle), "score.accuracy", "source")
    accuracies = {score.accuracy is not None for score in history.scores}
    _require(accuracies <= {isinstance(source, Puzzle)}, "history.scores", "source")
    for run in history.runs:
        warms_in_time = run.settings["schedule"] != "cosine" or run.settings["warmup"] < run.settings["horizon"]
        _require(warms_in_time, "history.runs.settings.warmup", "horizon")
    if evaluation := experiment.evaluation:
        _require(not source.vocabulary.unknown_in(evaluation.text), "evaluation.text", "vocabulary")
    _require(
        len({answer.lesson for answer in worksheet.answers}) == len(worksheet.answers), "worksheet.answers", "lesson"
    )
    saved.controls.check(experiment.config, "settings.")


def _require(condition: bool, field: str, other: str) -> None:
    if not condition:
        raise Refusal("inconsistent", field=field, other=other)
