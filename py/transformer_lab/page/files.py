"""Experiment files, exports and the stash, as bytes for the page to hand to the browser."""

from dataclasses import replace
from typing import Any

from ..data.corpus import Corpus
from ..errors import Refusal
from ..examples.catalogue import EXAMPLES
from ..experiment.experiment import Experiment
from ..experiment.worksheet import Worksheet
from ..experiment.writing import write_experiment
from ..limits import MAX_EXPERIMENT_BYTES, MIB
from ..rules import Text
from ..words import Words
from .state import Page

PREVIEW = 24


def too_large(_page: Page, limit: int) -> None:
    """The page asks for this in place of reading such a file."""
    raise Refusal("file_too_large", limit=limit // MIB)


def load(page: Page, data: Any) -> None:
    page.lab.load(data if isinstance(data, bytes) else Text(MAX_EXPERIMENT_BYTES)(data, Words("The file", "文件")))


def save(page: Page) -> bytes:
    return page.lab.save().encode()


def document(page: Page) -> bytes:
    """The same bytes as `save`, but nothing counts as saved: a script may put them anywhere or nowhere."""
    return write_experiment(page.lab.bench.experiment, page.lab.bench.worksheet).encode()


def export(page: Page, name: str, language: str) -> bytes:
    page.lab.language = language
    return page.lab.export(name)


def stash(page: Page, own_text_allowed: bool, parked: bool) -> dict[str, Any]:
    """What may go into browser storage, which others can read. `withheld` says that work was left out.

    `parked` asks for the user's own experiment, should a lesson have the bench.
    """
    bench = page.lab.bench
    experiment, worksheet = bench.parked.experiment if parked and bench.parked else bench.experiment, bench.worksheet
    withheld = False
    if not own_text_allowed:
        public = _without_own_text(experiment)
        if public is None:
            return {"entry": None, "withheld": True}
        withheld = (
            worksheet != Worksheet()
            or public.generated != experiment.generated
            or bool(experiment.evaluation or experiment.edits)
        )
        experiment, worksheet = public, Worksheet()
    source = experiment.source
    entry = {
        "identity": experiment.identity,
        "step": experiment.state.step,
        "preview": source.text[:PREVIEW] if isinstance(source, Corpus) else source.name,
        "document": write_experiment(experiment, worksheet).encode(),
    }
    return {"entry": entry, "withheld": withheld}


def _without_own_text(experiment: Experiment) -> Experiment | None:
    """None if the corpus itself is the user's."""
    source = experiment.source
    if isinstance(source, Corpus) and not _is_built_in(source):
        return None

    def is_public(prompt: str) -> bool:
        offered = any(prompt == example.prompt for example in EXAMPLES.values())
        return offered or (isinstance(source, Corpus) and prompt in source.text)

    controls = experiment.controls if is_public(experiment.controls.prompt) else experiment.controls._replace(prompt="")
    generated = tuple(text for text in experiment.generated if is_public(text.prompt))
    return replace(experiment, controls=controls, generated=generated, evaluation=None, edits=())


def _is_built_in(corpus: Corpus) -> bool:
    likely = (example for example in EXAMPLES.values() if example.trained != corpus.generated)
    return any(isinstance(source := example.source(), Corpus) and source.text == corpus.text for example in likely)
