"""`Lab`: every command, for the page, its console, the command line and users' own programs."""

from dataclasses import replace
from typing import Any, NamedTuple

from .. import limits
from ..analysis import sampling, scoring, solving, verification
from ..analysis.prompt import Reading, read_prompt
from ..data.corpus import Corpus
from ..data.text import clean
from ..errors import Refusal
from ..experiment.experiment import DEFAULT_CONTROLS, DEFAULT_SAMPLING, Controls, Evaluation, Experiment, Generated
from ..experiment.reading import read_experiment
from ..experiment.worksheet import Worksheet
from ..experiment.writing import write_experiment
from ..jobs import Job, OnProgress, finish
from ..limits import checked
from ..model.config import Array, ModelConfig, Tensors
from ..rules import Choice, whole
from . import building
from .bench import Bench
from .editing import EditableWeights
from .run import TrainResult


class EvaluationResult(NamedTuple):
    loss: float
    perplexity: float | None  # None when it is too large for a float


class Lab:
    """One experiment and the commands on it. A command that is refused raises `Refusal` and changes nothing.

    Each long command has a twin ending in `_job`: a generator that does the same work in slices.
    """

    def __init__(self, example: str = "default", language: str = "en") -> None:
        self.language = Choice(("en", "zh"))(language, "language")  # of the report
        self.bench = Bench(building.example(example, DEFAULT_CONTROLS.engine))
        self._loaded_worksheet = Worksheet()

    def __repr__(self) -> str:
        return f"<Lab at step {self.step}: {self.config}>"

    # What the experiment is

    @property
    def step(self) -> int:
        return self.bench.experiment.state.step

    @property
    def config(self) -> ModelConfig:
        return self.bench.experiment.config

    @property
    def vocabulary(self) -> list[str]:
        """The characters, in the order of the embedding's rows. The first is "UNK"."""
        return list(self.bench.experiment.source.vocabulary.symbols)

    @property
    def corpus(self) -> str | None:
        """None for a puzzle."""
        source = self.bench.experiment.source
        return source.text if isinstance(source, Corpus) else None

    @property
    def prompt(self) -> str:
        return self.bench.experiment.controls.prompt

    @property
    def losses(self) -> Array:
        """The batch loss of every step so far."""
        return self.bench.experiment.history.loss.copy()

    @property
    def weights(self) -> EditableWeights:
        """The tensors by name. Write into them to change the model; that is one undo entry."""
        return self.bench.weights

    # Changes, each of which can be undone

    def open(self, name: str) -> None:
        """Open a built-in example."""
        self.bench.open(building.example(name, self.bench.experiment.controls.engine))

    def load(self, document: str | bytes) -> None:
        """Open the contents of an experiment file. A file with no worksheet keeps one that was written here."""
        experiment, worksheet = read_experiment(document)
        someone_elses = self.bench.worksheet == self._loaded_worksheet != Worksheet()
        self.bench.open(experiment, worksheet if worksheet != Worksheet() or someone_elses else None)
        self._loaded_worksheet = worksheet

    def rebuild(
        self, corpus: str | None = None, *, preset: str | None = None, puzzle: str | None = None, **settings: Any
    ) -> None:
        """Start again from random weights, on the present data unless a corpus or a puzzle is given."""
        present = self.bench.experiment
        source = building.choose_source(present.source, corpus, puzzle)
        recipe = building.choose_recipe(source, preset, settings)
        self.bench.commit("rebuild", building.rebuilt(present, source, recipe))

    def tune(self, **settings: Any) -> None:
        """Change the rate, the schedule or the pinning of windows, keeping the weights."""
        experiment = self.bench.experiment
        recipe = replace(experiment.recipe, **checked(limits.TUNABLE, settings))
        recipe.check(experiment.source)
        if recipe != experiment.recipe:
            score = experiment.score if recipe.windows == experiment.recipe.windows else None
            self.bench.commit("tune", replace(experiment, recipe=recipe, score=score))

    def train(self, steps: int, progress: OnProgress | None = None) -> TrainResult:
        """Finished steps are kept even if the run is interrupted or diverges."""
        return finish(self.train_job(steps), progress)

    def train_job(self, steps: int) -> Job[TrainResult]:
        return self.bench.train(checked(limits.CONTROLS, {"steps": steps})["steps"])

    def keep_baseline(self) -> None:
        """Keep the weights that the figures show, to compare later ones with."""
        self.bench.commit("baseline", replace(self.bench.experiment, baseline=self.bench.shown))

    def return_to_best(self) -> None:
        """Go back to the step with the lowest held-out loss, optimiser state and all."""
        experiment = self.bench.experiment
        if (best := experiment.best) is None:
            raise Refusal("no_best", limit=limits.HELD_OUT_FROM)
        if experiment.best_score == experiment.history.best:  # otherwise the present step is better still
            history = experiment.history.until(best.step)
            self.bench.commit("best", replace(experiment, state=best, history=history, score=history.best))

    def undo(self) -> None:
        self.bench.undo()

    # Questions

    def show(self, **settings: Any) -> None:
        """Move the controls: the prompt, the selected character and head, the interventions, the engine."""
        self.bench.amend(controls=self._controls_with(settings))

    def scrub(self, step: int | None) -> None:
        """Answer questions with an earlier step's snapshot; None returns to the present."""
        if step is not None:
            step = whole(0, self.step)(step, "step")
        self.bench.scrubbed = None if step == self.step else step

    def probabilities(self, prompt: str | None = None) -> dict[str, float]:
        """The raw softmax for the next character, over the whole vocabulary."""
        return dict(zip(self.vocabulary, self._read(prompt).probabilities.tolist(), strict=True))

    def attention(self, prompt: str | None = None) -> Array:
        """Weights, indexed [layer, head, query, key]."""
        return self._read(prompt).patterns

    def activations(self, prompt: str | None = None) -> Tensors:
        """Every value that the forward pass works out, by name."""
        return {name: value.copy() for name, value in self._read(prompt).activations.items()}

    def generate(self, prompt: str | None = None, progress: OnProgress | None = None, **settings: Any) -> str:
        """The new text only. Settings: length, temperature, top_k, top_p, seed."""
        return finish(self.generate_job(prompt, **settings), progress)

    def generate_job(self, prompt: str | None = None, **settings: Any) -> Job[str]:
        chosen = DEFAULT_SAMPLING._replace(**checked(limits.SAMPLING, settings))
        asked_of, step = self.bench.experiment, self.bench.shown.step
        prompt = self._controls_with({} if prompt is None else {"prompt": prompt}).prompt
        text = yield from sampling.generate(self.bench.predictor(), prompt, chosen)
        controls, earlier = self.bench.experiment.controls, self.bench.experiment.generated
        if controls.prompt == asked_of.controls.prompt != prompt:  # a prompt that was typed meanwhile stays
            controls = controls._replace(prompt=prompt, query=None)
        generated = (*earlier, Generated(step, prompt, chosen, text))[-limits.MAX_GENERATED :]
        self._keep(asked_of, controls=controls, sampling=chosen, generated=generated)
        return text

    def evaluate(self, text: str, progress: OnProgress | None = None) -> EvaluationResult:
        """Score a text in non-overlapping windows of `context` characters."""
        return finish(self.evaluate_job(text), progress)

    def evaluate_job(self, text: str) -> Job[EvaluationResult]:
        text, asked_of, step = scoring.clean_test_text(text), self.bench.experiment, self.bench.shown.step
        losses = yield from scoring.text_losses(self.bench.predictor(), text)
        self._keep(asked_of, evaluation=Evaluation(step, text, losses))
        return EvaluationResult(*scoring.summarise(losses))

    def solve(self, problem: str) -> solving.Solution:
        """Put a problem of your own to a puzzle model."""
        return finish(self.solve_job(problem))

    def solve_job(self, problem: str) -> Job[solving.Solution]:
        solution = yield from solving.solve(self.bench.predictor(), problem)
        self.show(prompt=solution.question + solution.answer[:-1])
        return solution

    def check_gradients(self) -> verification.GradientCheck:
        """Compare the backward pass with finite differences, in float64."""
        return finish(verification.check_gradients(self.bench.predictor()))

    # Files

    def save(self) -> str:
        """The experiment file's JSON text."""
        document = write_experiment(self.bench.experiment, self.bench.worksheet)
        self.bench.mark_saved()
        return document

    def export(self, name: str) -> bytes:
        """probabilities.csv, attention.csv, training.csv, evaluation.csv, report.txt or huggingface.zip."""
        from .exporting import export

        return export(self.bench, name, self.language)

    def _keep(self, asked_of: Experiment, **results: Any) -> None:
        """Keep a job's results, unless another experiment took the bench between its slices."""
        if self.bench.experiment.identity == asked_of.identity:
            self.bench.amend(**results)
            self.bench.workspace.unsaved = True

    def _controls_with(self, settings: dict[str, Any]) -> Controls:
        if "prompt" in settings:
            prompt = clean(settings["prompt"], limits.MAX_PROMPT, limits.CONTROLS["prompt"].label)
            settings = {"query": None} | settings | {"prompt": prompt}
        controls = self.bench.experiment.controls._replace(**checked(limits.CONTROLS, settings))
        controls.check(self.config)
        return controls

    def _read(self, prompt: str | None) -> Reading:
        controls = self._controls_with({} if prompt is None else {"prompt": prompt})
        reading = read_prompt(self.bench.predictor(), controls)
        self.bench.amend(controls=controls)
        return reading
