"""The Micro Transformer Lab: train a small character-level Transformer, and look inside it."""

from .errors import Refusal
from .jobs import Stop
from .lab.commands import Lab

__all__ = ["Lab", "Refusal", "Stop"]
