"""`fine-tune`: give a trained model new data, and train it on that."""

from typing import Annotated, Any

import typer

from ..data.pair_files import read_pairs
from ..errors import Refusal
from ..examples.catalogue import EXAMPLES
from ..lab.lab import Lab
from ..limits import FINE_TUNING
from .failures import about
from .files import read_corpus, read_lab, read_text
from .options import Encoding, Force, Language, Steps, TrustCode, given, with_settings
from .output import OutputFile
from .training import tell_of_idle_options, train_and_report

Files = Annotated[
    list[str] | None,
    typer.Argument(metavar="EXPERIMENT CORPUS...", help="The model's file, unless --example is given; then any texts."),
]
PairFiles = Annotated[
    list[str] | None,
    typer.Option(metavar="FILE", help="Questions and answers, as CSV, TSV or JSON Lines. May be repeated."),
]
Freeze = Annotated[
    list[str] | None, typer.Option(help="A part to leave as it is, such as embedding or blocks.0. May be repeated.")
]


@with_settings(FINE_TUNING, None)
def fine_tune(
    files: Files = None,
    example: Annotated[str | None, typer.Option(help=f"Start from a built-in model: {', '.join(EXAMPLES)}.")] = None,
    pairs: PairFiles = None,
    out: Annotated[str | None, typer.Option(help="The experiment file to write.")] = None,
    steps: Steps = None,
    freeze: Freeze = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
    trust_code: TrustCode = False,
    language: Language = "en",
    **settings: Any,
) -> None:
    """Keep a model's weights, and train it on a new text or on questions and answers."""
    files = files or []
    if example is None and not files:
        raise Refusal("no_model_to_tune")
    if out is None:
        raise Refusal("needs_out")
    output = OutputFile(out, force, [*files, *(pairs or [])])
    lab, texts = (
        (read_lab(files[0], language, trust_code), files[1:]) if example is None else (Lab(example, language), files)
    )
    read = [pair for path in pairs or [] for pair in _pairs_in(path, encoding)]
    lab.fine_tune(read_corpus(texts, encoding) or None, pairs=read or None, freeze=freeze, **given(settings))
    tell_of_idle_options(lab, given(settings))
    train_and_report(lab, steps, output, out)


def _pairs_in(path: str, encoding: str) -> list[dict[str, Any]]:
    text = read_text(path, encoding)
    with about(path):
        return [pair._asdict() for pair in read_pairs(text)]
