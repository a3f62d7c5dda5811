"""The commands that put a question to an experiment, or export it. None of them changes its file."""

import io
import json
import os
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import Refusal
from ..lab.asking import EvaluationResult
from ..lab.exporting import EXPORTS
from ..lab.lab import Lab
from ..limits import SAMPLING
from ..rules import Choice
from ..words import Words
from . import terminal
from .failures import about
from .files import read_lab, read_text
from .options import Encoding, ExperimentFile, Force, Language, TrustCode, given, with_settings
from .output import file_or_standard_output, write_folder
from .training import tell_if_it_sees_answers

EXPORT_NAMES = Choice((*EXPORTS, "huggingface"))

Prompt = Annotated[str | None, typer.Option(help="The text that the model reads. [default: the experiment's]")]


@with_settings(SAMPLING, "default")
def generate(
    experiment: ExperimentFile,
    prompt: Prompt = None,
    trust_code: TrustCode = False,
    language: Language = "en",
    **settings: Any,
) -> None:
    """Continue a prompt, and print the new text only."""
    lab = read_lab(experiment, language, trust_code)
    with terminal.progress() as show:
        text = lab.generate(prompt and terminal.as_typed(prompt), show, **given(settings))
    terminal.result(text.encode())


@with_settings(SAMPLING, "default")
def examples(
    experiment: ExperimentFile,
    count: Annotated[int, typer.Option(help="How many to write.")] = 12,
    prompt: Annotated[str, typer.Option(help="What each begins with.")] = "",
    trust_code: TrustCode = False,
    language: Language = "en",
    **settings: Any,
) -> None:
    """Have a model of lines write whole examples, each after new, training or held_out and a tab."""
    written = read_lab(experiment, language, trust_code).examples(count, terminal.as_typed(prompt), **given(settings))
    terminal.result("".join(f"{origin}\t{text}\n" for text, origin in written).encode())


def ask(
    experiment: ExperimentFile,
    question: Annotated[str, typer.Argument(metavar="QUESTION")],
    base: Annotated[bool, typer.Option("--base", help="Ask the model as it was before the fine-tuning.")] = False,
    trust_code: TrustCode = False,
    language: Language = "en",
) -> None:
    """Print the model's answer to a question."""
    terminal.result(read_lab(experiment, language, trust_code).ask(terminal.as_typed(question), base).encode())


def tokenize(
    experiment: ExperimentFile,
    text: Annotated[str, typer.Argument(metavar="TEXT")],
    trust_code: TrustCode = False,
    language: Language = "en",
) -> None:
    """Print a text's tokens as a JSON list."""
    tokens = read_lab(experiment, language, trust_code).tokenize(terminal.as_typed(text))
    terminal.result(f"{json.dumps(tokens, ensure_ascii=False)}\n".encode())


def evaluate(
    experiment: ExperimentFile,
    test: Annotated[str, typer.Argument(metavar="TEST", help="A text file to score.")],
    encoding: Encoding = "utf-8",
    trust_code: TrustCode = False,
    language: Language = "en",
) -> None:
    """Print the loss, the perplexity and the bits per character of a text."""
    lab = read_lab(experiment, language, trust_code)
    terminal.result_as_json(_score(lab, test, encoding)._asdict())
    tell_if_it_sees_answers(lab)


def export(
    experiment: ExperimentFile,
    name: Annotated[str, typer.Argument(metavar="NAME", help=f"One of {', '.join(EXPORT_NAMES.choices)}.")],
    test: Annotated[
        str | None,
        typer.Argument(metavar="TEST", help="A text file to score first, for evaluation.csv or the report."),
    ] = None,
    out: Annotated[str | None, typer.Option(help="A file, or a folder to write into. [default: print]")] = None,
    prompt: Prompt = None,
    encoding: Encoding = "utf-8",
    force: Force = False,
    trust_code: TrustCode = False,
    language: Language = "en",
) -> None:
    """Write a Hugging Face model, a CSV table or the report."""
    EXPORT_NAMES(name, Words("The export", "导出项"))
    if test is not None and name not in ("evaluation.csv", "report.txt"):
        raise Refusal("test_not_used", name=name)
    if out is None and name.startswith("huggingface"):
        raise Refusal("needs_out")
    into_folder = out is not None and (name == "huggingface" or out.endswith(("/", os.sep)) or Path(out).is_dir())
    inputs = experiment, test
    output = None if into_folder else file_or_standard_output(out, force, inputs)

    lab = read_lab(experiment, language, trust_code)
    if prompt is not None:
        lab.show(prompt=terminal.as_typed(prompt))
    if test is not None:
        _score(lab, test, encoding)
    if output:
        output.write(lab.export(name))
    elif out is not None:
        files = _unzipped(lab.export("huggingface.zip")) if name == "huggingface" else {name: lab.export(name)}
        write_folder(out, files, force, inputs)


def _score(lab: Lab, path: str, encoding: str) -> EvaluationResult:
    text = read_text(path, encoding)
    with about(path), terminal.progress() as show:
        return lab.evaluate(text, show)


def _unzipped(data: bytes) -> dict[str, bytes]:
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
