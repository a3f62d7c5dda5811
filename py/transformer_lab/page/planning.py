"""What the next rebuild would make of the corpus box and the model form."""

from functools import lru_cache
from typing import Any, NamedTuple

from ..commands import view
from ..data.corpus import clean_corpus
from ..data.kinds import text_source
from ..data.source import Source
from ..lab import building
from ..lab.lab import Lab
from ..limits import DATA, PRESETS, among
from ..training.speed import seconds_per_step
from ..words import Words


class DraftFacts(NamedTuple):
    length: int
    vocabulary: int
    holds_out: bool
    about: Words
    suggested: str


class Plan(NamedTuple):
    parameters: int
    step_seconds: float


@lru_cache(1)
def _as_corpus(text: str) -> Source:
    return text_source(clean_corpus(text))


@view
def draft(lab: Lab) -> DraftFacts | None:
    if lab.state.workspace.drafts.corpus is None:
        return None
    drafted = _source(lab, lab.state.workspace.drafts.settings)
    suggested = building.suggested_preset(len(drafted.content))
    return DraftFacts(len(drafted.content), len(drafted.vocabulary), drafted.holds_out, drafted.about, suggested)


@lru_cache(1)  # learning merges takes a second or two
def _planned(source: Source, **settings: Any) -> Source:
    return building.choose_source(source, None, None, settings)


def _source(lab: Lab, settings: dict[str, Any]) -> Source:
    text = lab.state.workspace.drafts.corpus
    return _planned(lab.state.experiment.source if text is None else _as_corpus(text), **among(DATA, settings))


@view
def presets(lab: Lab, settings: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Each preset, fitted to the data that a rebuild would use."""
    source = _source(lab, settings)
    return {name: building.preset_for(source, name, {}) for name in PRESETS}


@view
def plan(lab: Lab, options: dict[str, Any]) -> Plan:
    """What a rebuild would make, without making it."""
    state, source = lab.state, _source(lab, options)
    recipe = building.choose_recipe(source, None, options, state.offered_parts)
    config = recipe.model(source)
    return Plan(config.parameter_count, seconds_per_step(recipe, config, state.engine.name_for(config)))
