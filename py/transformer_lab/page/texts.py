"""Views of text: the corpus box, live samples, generated text and the scored test text."""

from itertools import groupby
from typing import Any

from ..analysis import learning, sampling, solving
from ..analysis.copying import copied_characters
from ..analysis.scoring import clean_test_text
from ..data.corpus import Corpus, clean_corpus
from ..data.source import Source
from ..data.text import decode, label
from ..errors import Refusal
from ..experiment.experiment import DEFAULT_SAMPLING
from ..jobs import Job
from ..lab import building
from ..training.speed import seconds_per_step
from .state import Page

SAMPLE_PROMPT, GENERATED_SHOWN, SCORED_SHOWN = 6, 3, 600
EDITABLE, PREVIEW = 30_000, 3_000  # a longer text would make its box slow


def read_corpus(_page: Page, data: bytes, encoding: str) -> str:
    return Corpus(clean_corpus(decode(data, encoding))).text


def read_test_text(_page: Page, data: bytes, encoding: str) -> str:
    return clean_test_text(decode(data, encoding))


def corpus(page: Page) -> dict[str, Any]:
    text = page.lab.corpus or ""
    whole = len(text) <= EDITABLE
    return {"text": text if whole else text[:PREVIEW], "whole": whole}


def draft(page: Page, text: str) -> dict[str, Any]:
    """Describe the corpus box, and remember it for `plan`."""
    page.drafted = None
    drafted = page.drafted = Corpus(clean_corpus(text))
    return {
        "length": len(drafted.text),
        "vocabulary": len(drafted.vocabulary),
        "holds_out": drafted.holds_out,
        "suggested": building.suggested_preset(len(drafted.text)),
    }


def plan(page: Page, options: dict[str, Any], drafted: bool) -> dict[str, Any]:
    """What a rebuild would make, without making it."""
    bench = page.lab.bench
    source = (page.drafted if drafted else None) or bench.experiment.source
    recipe = building.choose_recipe(source, None, options)
    config = recipe.model(source)
    return {"parameters": config.parameter_count, "step_seconds": seconds_per_step(recipe, config, bench.engine.name)}


def references(page: Page) -> Job[dict[str, float]]:
    return learning.reference_losses(page.lab.bench.experiment)


def sample(page: Page) -> Job[dict[str, Any]]:
    """What the shown model writes. The seed is fixed, so any difference comes from training."""
    bench = page.lab.bench
    predictor, step = bench.predictor(), bench.shown.step
    if not isinstance(predictor.source, Corpus):
        return {"step": step, "solution": (yield from solving.solve(predictor, predictor.source.example))._asdict()}
    prompt = predictor.source.text[:SAMPLE_PROMPT]
    text = yield from sampling.generate(predictor, prompt, DEFAULT_SAMPLING)
    return {"step": step, "prompt": prompt, "passages": (yield from _passages(predictor.source, text))}


def generated(page: Page) -> Job[list[dict[str, Any]]]:
    experiment, shown = page.lab.bench.experiment, []
    for step, prompt, conditions, text in experiment.generated[: -GENERATED_SHOWN - 1 : -1]:
        passages = yield from _passages(experiment.source, text)
        seen = prompt[-experiment.config.context :]
        shown.append({"step": step, "prompt": seen, "sampling": conditions._asdict(), "passages": passages})
    return shown


def scored(page: Page) -> dict[str, Any]:
    """The start of the scored test text, character by character."""
    evaluation = page.lab.bench.experiment.evaluation
    if evaluation is None:
        raise Refusal("no_evaluation")
    return {
        "labels": [label(character) for character in evaluation.text[: SCORED_SHOWN + 1]],
        "losses": evaluation.losses[:SCORED_SHOWN],
        "text": evaluation.text,
    }


def is_scored(page: Page, text: str) -> bool:
    evaluation = page.lab.bench.experiment.evaluation
    return evaluation is not None and evaluation.text == clean_test_text(text)


def without_unknown(page: Page, text: str) -> str:
    text = clean_test_text(text)
    unknown = page.lab.bench.experiment.source.vocabulary.unknown_in(text)
    return text.translate(dict.fromkeys(map(ord, unknown)))


def _passages(source: Source, text: str) -> Job[list[tuple[str, bool]]]:
    """The text in stretches, each marked with whether it was copied from the corpus."""
    if not isinstance(source, Corpus):
        return [(text, False)]
    copied = yield from copied_characters(source, text)
    stretches = groupby(zip(text, copied, strict=True), key=lambda pair: pair[1])
    return [("".join(character for character, _ in pairs), is_copy) for is_copy, pairs in stretches]
