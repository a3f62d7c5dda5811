"""The catalogue of examples, and the models that ship trained."""

import pytest

from tools.train_examples import FOLDER, summaries
from transformer_lab import Lab
from transformer_lab.data.kinds import text_source
from transformer_lab.examples.catalogue import EXAMPLES, example_of
from transformer_lab.examples.example import SUMMARIES
from transformer_lab.training.speed import arithmetic_per_step


def test_the_summaries_are_up_to_date():
    assert (FOLDER / SUMMARIES).read_bytes() == summaries(), "run python -m tools.train_examples"


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_catalogue_says_what_opening_an_example_gives(name):
    lab, example = Lab(name), EXAMPLES[name]
    experiment = lab.state.experiment
    assert (lab.step, experiment.recipe) == (example.trained, example.recipe)
    assert example.arithmetic == lab.state.controls.steps * arithmetic_per_step(experiment.recipe, lab.config)
    assert example.unknown_in(lab.prompt + "c海€") == set(experiment.vocabulary.unknown_in("c海€"))
    assert example_of(experiment.source) is example


def test_a_text_that_differs_by_one_character_is_no_example():
    assert example_of(text_source(EXAMPLES["english"].source.corpus.replace("s", "z", 1))) is None
