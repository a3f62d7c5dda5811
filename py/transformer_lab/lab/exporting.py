"""The exports by name. Those about the prompt describe the model that the figures show."""

from collections.abc import Callable

from ..exports import tables
from ..exports.huggingface import huggingface_zip
from ..exports.report import report
from ..rules import Choice
from ..words import Words
from .bench import Bench

EXPORTS: dict[str, Callable[[Bench, str], bytes]] = {
    "probabilities.csv": lambda bench, _: tables.probabilities_csv(
        bench.experiment, bench.predictor(), bench.shown.step
    ),
    "attention.csv": lambda bench, _: tables.attention_csv(bench.experiment, bench.predictor(), bench.shown.step),
    "training.csv": lambda bench, _: tables.training_csv(bench.experiment),
    "evaluation.csv": lambda bench, _: tables.evaluation_csv(bench.experiment),
    "report.txt": lambda bench, language: report(
        bench.experiment, bench.worksheet, bench.predictor(), bench.shown.step, language
    ),
    "huggingface.zip": lambda bench, _: huggingface_zip(
        bench.experiment.config, bench.shown.weights, bench.experiment.source.vocabulary
    ),
}


def export(bench: Bench, name: str, language: str) -> bytes:
    return EXPORTS[Choice(tuple(EXPORTS))(name, Words("The export", "导出项"))](bench, language)
