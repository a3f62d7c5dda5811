"""Each example's data and recipe."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from ..data.corpus import clean_corpus
from ..data.kinds import puzzle_source, text_source
from ..data.source import Source
from ..limits import PRESETS

TRAINED_STEPS = 1200


class Example(NamedTuple):
    source: Callable[[], Source]
    settings: dict[str, Any]  # where the recipe differs from `micro`
    prompt: str
    steps: int = 200  # what the Train button offers
    trained: bool = False  # ships as NAME.json, after TRAINED_STEPS steps
    # For activation patching: two prompts of equally many tokens. Unless its source has a name, both are in its text.
    patch_pair: tuple[str, str] | None = None


def read_file(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _trained(name: str, prompt: str) -> Example:
    return Example(lambda: text_source(clean_corpus(read_file(f"{name}.txt"))), {}, prompt, trained=True)


def _stories(language: str, prompt: str) -> Example:
    @cache
    def source() -> Source:
        from .stories import write_stories

        return text_source(clean_corpus(write_stories(language)), generated=True)

    return Example(source, PRESETS["small"], prompt, steps=1500)


def _puzzle(name: str, prompt: str, steps: int, **settings: Any) -> Example:
    return Example(lambda: puzzle_source(name), puzzle_source(name).fixed_settings | settings, prompt, steps)


_SETTLING = {"layers": 2, "heads": 4, "schedule": "cosine", "warmup": 100, "horizon": 1000, "floor": 0.03}
# Narrow, and slow to warm up, so that one head becomes the induction head before the other can share the work.
_ONE_INDUCTION_HEAD = {"layers": 2, "width": 24, "heads": 2, "schedule": "cosine", "warmup": 300, "horizon": 2000}
EXAMPLES = {
    "default": _trained("default", "风吹过海面，海面有")._replace(
        patch_pair=("风吹过海面，海面有", "雨落在花园，花园有")
    ),
    "english": _trained("english", "sun on the sea, the ")._replace(
        patch_pair=("sun on the sea, the ", "dew on the bud, the ")
    ),
    "stories-zh": _stories("zh", "从前，"),
    "stories-en": _stories("en", "Once upon a time, "),
    "reverse": _puzzle("reverse", "31415926=6295141", 300, width=32, ff=64, batch=32),
    "sort": _puzzle("sort", "271828=12278", 1000, width=32, ff=64, batch=32, learning_rate=0.005, **_SETTLING),
    "add": _puzzle("add", "47+38=58", 1000, width=48, ff=128, batch=48, learning_rate=0.004, **_SETTLING),
    "repeat": _puzzle("repeat", "qwertyuiqwert", 1000, ff=32, batch=16, **_ONE_INDUCTION_HEAD)._replace(
        patch_pair=("qwertyuiqwert", "qwertzuiqwert")
    ),
}
