"""Writing works out the last block for one token only. That must change no bit, or a seed would give other text."""

from tests.browser.driving import lab

COMPARE = """
import numpy as np
from transformer_lab.analysis.predictor import _logits_at
from transformer_lab.limits import FAMILIES

recipes = [*FAMILIES.values(), {"causal": False}, {"ff": 0}, {"residual": False}, {"layout": "lines"}, {"layers": 0}]
for recipe in recipes:
    lab.rebuild("the cat sat\\na dog ran\\n" * 9, **{"layers": 2, "context": 19, "window": 19} | recipe)
    model = lab.state.predictor()
    weights = model.weights + np.sin(np.arange(model.weights.size, dtype=np.float32)) / 9
    tokens = np.arange(19, dtype=np.int32)[None] * 5 % len(model.vocabulary)
    logits = model.engine.prepare(_logits_at, model.config)
    assert model.engine.name == "simd"
    for index in (0, 6, 18):
        whole, narrow = (logits(weights, tokens, np.array([index], np.int32), each).tobytes() for each in (False, True))
        assert whole == narrow, (recipe, index)
print(len(recipes))
"""


def test_one_token_alone_gets_the_bits_that_it_gets_among_all(open_lab):
    result = lab(open_lab(), "run", COMPARE)
    assert (result["output"].strip(), result["error"]) == ("9", "")
