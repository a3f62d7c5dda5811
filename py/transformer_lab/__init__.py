"""The Micro Transformer Lab: train a small character-level Transformer, and look inside it."""

from typing import TYPE_CHECKING

from .errors import Refusal
from .jobs import Stop

if TYPE_CHECKING:
    from .lab.lab import Lab
else:

    def __getattr__(name: str) -> type:
        """NumPy loads with `Lab`, and not before, so that the command line can first set its thread count."""
        if name != "Lab":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from .lab.lab import Lab

        return Lab


__all__ = ["Lab", "Refusal", "Stop"]
