"""Turns a request for a new experiment into one."""

from typing import Any

from ..data.corpus import Corpus, clean_corpus
from ..data.puzzles import PUZZLES, Puzzle
from ..data.source import Source
from ..errors import Refusal
from ..examples.catalogue import EXAMPLES, read_file
from ..experiment.experiment import DEFAULT_CONTROLS, Controls, Experiment
from ..experiment.reading import read_experiment
from ..experiment.saved import Saved
from ..limits import PRESETS, RECIPE, SUGGESTED_FROM, checked, defaults
from ..rules import Choice
from ..training.recipe import Recipe
from ..words import Words

OPENING_CHARACTERS = 12


def choose_source(present: Source, corpus: str | None, puzzle: str | None) -> Source:
    if corpus is not None and puzzle is not None:
        raise Refusal("corpus_and_puzzle")
    if puzzle is not None:
        return PUZZLES[Choice(tuple(PUZZLES))(puzzle, Words("The puzzle", "谜题"))]
    if corpus is None:
        return present
    text = clean_corpus(corpus)
    return present if isinstance(present, Corpus) and present.text == text else Corpus(text)


def choose_recipe(source: Source, preset: str | None, settings: dict[str, Any]) -> Recipe:
    """What is not given comes from the preset: `micro`, or a puzzle's own recipe, unless one is named."""
    base = PRESETS[Choice(tuple(PRESETS))("micro" if preset is None else preset, Words("The preset", "预设"))]
    if isinstance(source, Puzzle):
        own = EXAMPLES[source.name].settings
        base = own if preset is None else base | {"window": own["window"], "context": own["context"]}
    recipe = Recipe(**defaults(RECIPE) | base | checked(RECIPE, settings))
    recipe.check(source)
    return recipe


def suggested_preset(length: int) -> str:
    return [name for name, shortest in SUGGESTED_FROM.items() if length >= shortest][-1]


def rebuilt(present: Saved, source: Source, recipe: Recipe) -> Saved:
    prompt = present.controls.prompt
    if source is not present.experiment.source and (not prompt or source.vocabulary.unknown_in(prompt)):
        prompt = source.text[:OPENING_CHARACTERS] if isinstance(source, Corpus) else EXAMPLES[source.name].prompt
    controls = _fresh_controls(prompt, present.controls.steps, present.controls.engine)
    return Saved(Experiment.untrained(source, recipe), controls._replace(next_seed=recipe.seed), present.sampling)


def example(name: str, engine: str, untrained_with: dict[str, Any] | None = None) -> Saved:
    """A built-in example as it ships or, given settings to change (even none), with random weights."""
    chosen = EXAMPLES[Choice(tuple(EXAMPLES))(name, Words("The example", "示例"))]
    controls = _fresh_controls(chosen.prompt, chosen.steps, engine)
    if chosen.trained and untrained_with is None:
        return read_experiment(read_file(f"{name}.json"))._replace(controls=controls)
    recipe = Recipe(**defaults(RECIPE) | chosen.settings | checked(RECIPE, untrained_with or {}))
    return Saved(Experiment.untrained(chosen.source(), recipe), controls)


def _fresh_controls(prompt: str, steps: int, engine: str) -> Controls:
    return DEFAULT_CONTROLS._replace(prompt=prompt, steps=steps, engine=engine)
