"""Experiment files, exports and the stash, as bytes for the page to hand to the browser."""

from dataclasses import replace
from typing import NamedTuple

from ..commands import change, control, view
from ..data.source import Source
from ..errors import Refusal
from ..examples.catalogue import EXAMPLES
from ..experiment.reading import read_experiment
from ..experiment.saved import Saved
from ..experiment.worksheet import Worksheet
from ..experiment.workspace import Workspace
from ..experiment.writing import write_experiment
from ..lab.lab import Lab
from ..lab.opening import open_file
from ..lab.state import OWN
from ..limits import MAX_EXPERIMENT_BYTES, MIB
from ..rules import Text
from ..words import Words

PREVIEW = 24


class StashEntry(NamedTuple):
    identity: str
    step: int
    preview: str
    document: bytes
    draft: str | None


class Stashable(NamedTuple):
    entry: StashEntry | None
    withheld: bool  # work was left out


class ExperimentFile(NamedTuple):
    step: int
    document: bytes


@view
def too_large(_lab: Lab, limit: int) -> None:
    """The page asks for this in place of reading such a file."""
    raise Refusal("file_too_large", limit=limit // MIB)


@change
def load(lab: Lab, data: bytes | str, worksheet: str | None = None) -> None:
    document = data if isinstance(data, bytes) else Text(MAX_EXPERIMENT_BYTES)(data, Words("The file", "文件"))
    open_file(lab.state, read_experiment(document), worksheet)


@change
def restore(lab: Lab, data: bytes, worksheet: str, draft: str | None) -> None:
    """Open a stash entry. Only a file counts as saved, so this does not."""
    drafts = lab.state.work.workspaces[OWN].drafts
    drafts = drafts if draft is None else drafts.with_corpus(draft)
    open_file(lab.state, read_experiment(data), worksheet, on_file=False, drafts=drafts)


@view
def document(lab: Lab, lesson: bool = False) -> ExperimentFile:
    """The user's own experiment and worksheet, even during a lesson; or else the open lesson's model."""
    saved = _chosen(lab, lesson).saved(lab.state.worksheet)
    return ExperimentFile(saved.experiment.state.step, write_experiment(saved).encode())


@control
def save(lab: Lab, lesson: bool) -> ExperimentFile:
    """As `document`, for a file that the page hands to the browser. A script may put its copy anywhere or nowhere."""
    file = document(lab, lesson)
    lab.state.mark_saved(lab.state.work.current if lesson else OWN)
    return file


@view
def export(lab: Lab, name: str, language: str) -> bytes:
    from ..lab import exporting

    return exporting.export(lab.state, name, language)


@view
def stash(lab: Lab, own_text_allowed: bool, lesson: bool) -> Stashable:
    """What may go into browser storage, which others can read."""
    workspace = _chosen(lab, lesson)
    saved, draft, withheld = workspace.saved(lab.state.worksheet), workspace.drafts.corpus, False
    if not own_text_allowed:
        public, experiment = _without_own_text(saved), saved.experiment
        if public is None:
            return Stashable(None, withheld=True)
        withheld = (
            saved.worksheet != Worksheet()
            or public.experiment.generated != experiment.generated
            or bool(experiment.evaluation or experiment.edits or draft)
        )
        saved, draft = public, None
    experiment, source = saved.experiment, saved.experiment.source
    preview = source.content[:PREVIEW]
    document = write_experiment(saved).encode()
    return Stashable(StashEntry(experiment.identity, experiment.state.step, preview, document, draft), withheld)


def _chosen(lab: Lab, lesson: bool) -> Workspace:
    return lab.state.workspace if lesson else lab.state.work.workspaces[OWN]


def _without_own_text(saved: Saved) -> Saved | None:
    """None if the corpus itself is the user's."""
    experiment, source = saved.experiment, saved.experiment.source
    if not all(_is_built_in(stage.source) for stage in experiment.stages):
        return None

    def is_public(prompt: str) -> bool:
        offered = any(prompt == example.prompt for example in EXAMPLES.values())
        return offered or prompt in source.content

    controls = saved.controls if is_public(saved.controls.prompt) else saved.controls._replace(prompt="")
    generated = tuple(text for text in experiment.generated if is_public(text.prompt))
    return Saved(replace(experiment, generated=generated, evaluation=None, edits=()), controls, saved.sampling)


def _is_built_in(source: Source) -> bool:
    if source.name:
        return True
    likely = (example.source() for example in EXAMPLES.values() if source.generated or example.trained)
    return any(source.pairs == own.pairs and source.corpus in (own.corpus, None) for own in likely)
