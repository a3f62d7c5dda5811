"""A part fills one slot of the model. It is one file: parts/SLOT/NAME.py, or a user's text of the same form."""

import linecache
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from ..simd.source import execute

# Each slot's usual choices, the default first. Any other file in its folder is offered after these.
SLOTS = {
    "norm": ("layer", "rms", "none"),
    "positions": ("learned", "sinusoidal", "rotary", "none"),
    "attention": ("standard",),
    "activation": ("relu", "gelu", "swiglu"),
    "feed_forward": ("standard", "gated"),
    "block": ("standard",),
    "optimizer": ("adam", "sgd", "muon"),
}
NORM_PLACES = ("pre", "post")  # the standard block comes in these two forms
PROSE_BEGINS = "\n\n# What the page says about this part.\n"


@dataclass(frozen=True)
class Part:
    """Two parts are equal only if their code is, so a recording of one never stands in for another."""

    slot: str
    name: str
    own_code: str | None = None  # None for a built-in part. Nothing runs it until `module` is asked for.

    @cached_property
    def module(self) -> Any:
        """Its functions and constants. parts/SLOT/__init__.py says which it must have."""
        if self.own_code is None:
            return import_module(f".parts.{self.slot}.{self.name}", __package__)
        module = ModuleType(self.name)
        module.__file__ = path = f"<{self.slot} {self.name} {hash(self.own_code) % 16**6:06x}>"
        linecache.cache[path] = (0, None, self.own_code.splitlines(keepends=True), path)  # for tracebacks and excerpts
        execute(self.own_code, path, vars(module))
        return module

    def declares(self, name: str, otherwise: Any = None) -> Any:
        """Something that a part may leave out, such as `weights`."""
        return getattr(self.module, name, otherwise)

    @property
    def code(self) -> str:
        """The text to begin an edited copy from."""
        if self.own_code is not None:
            return self.own_code
        return Path(self.module.__file__).read_text(encoding="utf-8").partition(PROSE_BEGINS)[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return Part, (self.slot, self.name, self.own_code)  # a module cannot be pickled


built_in = cache(Part)


def choices(slot: str) -> tuple[str, ...]:
    """The values of a slot's setting, found without importing any part."""
    files = {path.stem for path in (Path(__file__).parent / "parts" / slot).glob("[a-z]*.py")}
    return (*SLOTS[slot], *sorted(files - {*SLOTS[slot], *(NORM_PLACES if slot == "block" else ())}))
