"""The lab's commands, with arguments and results as plain data."""

from typing import Any

from .. import limits
from ..analysis import verification
from ..errors import Refusal
from ..jobs import Job
from ..rules import quoted
from .state import Page


def open_example(page: Page, name: str) -> None:
    page.lab.open(name)


def rebuild(page: Page, options: Any) -> None:
    page.lab.rebuild(**_named(options))


def tune(page: Page, options: Any) -> None:
    page.lab.tune(**_named(options))


def train(page: Page, steps: Any) -> Job[dict[str, Any]]:
    return (yield from page.lab.train_job(steps))._asdict()


def keep_baseline(page: Page) -> None:
    page.lab.keep_baseline()


def return_to_best(page: Page) -> None:
    page.lab.return_to_best()


def undo(page: Page) -> None:
    page.lab.undo()


def scrub(page: Page, step: int | None) -> None:
    page.lab.scrub(step)


def probabilities(page: Page, prompt: str | None = None) -> dict[str, float]:
    return page.lab.probabilities(prompt)


def attention(page: Page, prompt: str | None = None) -> dict[str, Any]:
    weights = page.lab.attention(prompt)
    return {"shape": weights.shape, "weights": weights}


def set_sampling(page: Page, options: dict[str, Any]) -> None:
    bench = page.lab.bench
    bench.amend(sampling=bench.experiment.sampling._replace(**limits.checked(limits.SAMPLING, options)))


def generate(page: Page, options: Any) -> Job[str]:
    return page.lab.generate_job(**_named(options))


def evaluate(page: Page, text: Any) -> Job[dict[str, Any]]:
    return (yield from page.lab.evaluate_job(text))._asdict()


def solve(page: Page, problem: Any) -> Job[dict[str, Any]]:
    return (yield from page.lab.solve_job(problem))._asdict()


def check_gradients(page: Page) -> Job[dict[str, Any]]:
    return (yield from verification.check_gradients(page.lab.bench.predictor()))._asdict()


def _named(options: Any) -> dict[str, Any]:
    """A script may pass anything at all where settings belong."""
    if not isinstance(options, dict) or options.keys() & {"self", "progress"}:
        raise Refusal("record", field="options", value=quoted(options))
    return options
