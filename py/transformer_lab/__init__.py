"""The Micro Transformer Lab: train a small Transformer, and look inside it."""

from importlib import import_module

TYPE_CHECKING = False  # without importing `typing`
if TYPE_CHECKING:
    from .errors import Refusal
    from .jobs import Stop
    from .lab.lab import Lab
else:

    def __getattr__(name: str) -> type:
        """Each loads when first used, so that the command line can first set NumPy's threads and catch Ctrl-C."""
        homes = {"Lab": ".lab.lab", "Refusal": ".errors", "Stop": ".jobs"}
        if name not in homes:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(homes[name], __name__), name)


__all__ = ["Lab", "Refusal", "Stop"]
