"""The wording of every refusal, by its code. Each module here has the `MESSAGES` of one subject."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from ..words import Words


@cache
def all_messages() -> dict[str, Words]:
    modules = (import_module(f".{module.name}", __name__) for module in iter_modules(__path__))
    return {code: words for module in modules for code, words in module.MESSAGES.items()}
