"""The source files that a student reads, in order."""

from ..model.config import ModelConfig
from ..model.part import SLOTS, choices


def chapters(config: ModelConfig) -> list[str]:
    """The present model's own built-in parts come with the main story. The others follow it."""
    story = ("block", "attention", "feed_forward", "activation", "norm", "positions", "optimizer")
    used = [config.parts[slot] for slot in story]
    *of_network, optimiser = ([] if part.own_code else [f"model/parts/{part.slot}/{part.name}.py"] for part in used)
    names = {slot: choices(slot) for slot in SLOTS} | {"block": ("pre", "post", *choices("block")[1:])}
    paths = [
        *("model/__init__.py", "model/network.py", *(path for each in of_network for path in each)),
        *("model/layers.py", "model/loss.py", "training/loop.py", *optimiser, "training/optimising.py"),
        *("analysis/sampling.py", "training/gradient_check.py", "model/config.py", "model/wiring.py"),
        *("model/hooks.py", "model/weights.py", "model/noise.py"),
        *(f"model/parts/{slot}/{name}.py" for slot in story for name in names[slot]),
    ]
    return list(dict.fromkeys(paths))
