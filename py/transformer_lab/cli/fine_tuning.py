"""`fine-tune`: give a trained model new data, and train it on that."""

from typing import Annotated, Any

import typer

from ..errors import Refusal
from ..examples.catalogue import EXAMPLES
from ..lab.lab import Lab
from ..limits import FINE_TUNING
from .files import read_corpus, read_lab
from .options import Encoding, Force, Language, Steps, TrustCode, given, with_settings
from .output import OutputFile
from .training import train_and_report

Files = Annotated[
    list[str] | None,
    typer.Argument(metavar="EXPERIMENT CORPUS...", help="The model's file, unless --example is given; then any texts."),
]
Freeze = Annotated[
    list[str] | None, typer.Option(help="A part to leave as it is, such as embedding or blocks.0. May be repeated.")
]


@with_settings(FINE_TUNING, None)
def fine_tune(
    files: Files = None,
    example: Annotated[str | None, typer.Option(help=f"Start from a built-in model: {', '.join(EXAMPLES)}.")] = None,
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
    output = OutputFile(out, force, files)
    lab, texts = (
        (read_lab(files[0], language, trust_code), files[1:]) if example is None else (Lab(example, language), files)
    )
    lab.fine_tune(read_corpus(texts, encoding) or None, freeze=freeze, **given(settings))
    train_and_report(lab, steps, output, out)
