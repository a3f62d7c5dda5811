"""Trained examples, whose models lie in payloads of their own."""

from tests.browser.driving import lab
from transformer_lab import Lab


def test_a_packed_model_opens_as_it_does_in_python(page):
    lab(page, "open", "facts-en")
    assert lab(page, "generate", {"temperature": 0}) == Lab("facts-en").generate(temperature=0) == " valley."
    assert lab(page, "train", 1)["step"] == 1001
