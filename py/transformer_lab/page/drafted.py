"""The two things that can be done with the text in the corpus box, and the data settings that it begins with."""

from functools import lru_cache
from typing import Any

from ..commands import change
from ..data.lines import looks_like_a_list
from ..data.overlap import share_within
from ..data.source import DEFAULT_DATA, DataSettings, Source
from ..jobs import Job
from ..lab.lab import Lab
from ..limits import DATA, FINE_TUNING, among


@lru_cache(1)
def usual_settings(present: Source, corpus: str | None) -> DataSettings:
    """An edit of the text in use keeps them all, and a list that follows a list is read as one too."""
    if corpus is None or (present.corpus and share_within(present.corpus, [corpus], places=15) > 1 / 2):
        return present.settings
    is_list = present.settings.layout == "lines" and looks_like_a_list(corpus.strip(), after_a_list=True)
    return DEFAULT_DATA._replace(layout="lines") if is_list else DEFAULT_DATA


def completed(lab: Lab, corpus: str | None, form: dict[str, Any]) -> dict[str, Any]:
    """The form holds only those data settings that the user chose."""
    return form if corpus is None else usual_settings(lab.state.experiment.source, corpus)._asdict() | form


@change
def rebuild(lab: Lab, corpus: str | None, form: dict[str, Any]) -> Job[None]:
    return lab.rebuild_job(corpus, **completed(lab, corpus, form))


@change
def fine_tune(lab: Lab, corpus: str | None, form: dict[str, Any], freeze: list[str], settings: dict[str, Any]) -> None:
    """Of the form it takes how the text is read. The model and its tokens stay, and the schedule is its own."""
    reading = among(FINE_TUNING, among(DATA, completed(lab, corpus, form)))
    lab.fine_tune(corpus, freeze=freeze, **reading | settings)
