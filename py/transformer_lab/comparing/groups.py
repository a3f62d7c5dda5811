"""Runs that differ only in their seed are one group, with a mean and a range."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..experiment.kept import KeptRun, Result
from ..limits import DATA, RECIPE
from ..model.config import Array
from ..words import Words

SEED = Words("{label} · seed {seed}", "{label} · 种子 {seed}")
_SEED_SUFFIX = re.compile(r" · (?:seed|种子) \d+$")
LABELS = {name: setting.label for name, setting in (RECIPE | DATA).items()} | {
    "data": Words("Data", "数据"),
    "code": Words("Own parts' code", "自写部件的代码"),
    "history": Words("Fine-tuning and other changes", "微调及其他改动"),
    "steps": Words("Steps", "步数"),
}
SIZES = {"layers", "width", "heads", "ff"}
FEWEST_FOR_A_TREND = 3


class Spread(NamedTuple):
    mean: float
    low: float
    high: float


class Band(NamedTuple):
    x: Array
    mean: Array
    low: Array
    high: Array


class Group(NamedTuple):
    name: str
    runs: list[KeptRun]
    scale: float  # from its losses to the unit of the comparison

    @property
    def first(self) -> Result:
        return self.runs[0].result

    @property
    def seeds(self) -> list[Result]:
        """A result for each seed, so the same run under two names adds no certainty."""
        results = sorted((run.result for run in self.runs), key=lambda result: result.step)
        return list({result.settings["seed"]: result for result in results}.values())

    @property
    def diverged(self) -> int:
        return sum(result.diverged for result in self.seeds)

    @property
    def ended(self) -> list[Result]:
        """The runs that have gone as far as they will."""
        return [result for result in self.seeds if result.diverged or result.step == result.planned]

    @property
    def best(self) -> Spread | None:
        """Of the best held-out losses. A run that diverged has no part in it."""
        return spread(each.best.loss * self.scale for each in self.ended if each.best and not each.diverged)

    def band(self, which: str, axis: int) -> Band:
        """Its "training" or "held_out" curve: at each step, over the runs that have come that far."""
        curves = [getattr(result, which) for result in self.seeds]
        longest = max(curves, key=lambda curve: curve[0, -1] if curve.size else -1)
        if not (steps := longest[0]).size:
            return Band(steps, steps, steps, steps)

        def along(row: int) -> Array:
            return np.array([np.interp(steps, curve[0], curve[row], right=np.nan) for curve in curves if curve.size])

        losses = along(-1) * self.scale
        # A mean of times would jump back where a slow run ends.
        x = np.maximum.accumulate(np.nanmean(along(axis), axis=0))
        return Band(x, np.nanmean(losses, axis=0), np.nanmin(losses, axis=0), np.nanmax(losses, axis=0))


def spread(values: Iterable[float]) -> Spread | None:
    listed = list(values)
    return Spread(sum(listed) / len(listed), min(listed), max(listed)) if listed else None


def stem(name: str) -> str:
    """A run's name without its seed."""
    return _SEED_SUFFIX.sub("", name)


def conditions(result: Result) -> dict[str, Any]:
    """All that was chosen for a run, but for its seed. `LABELS` names each."""
    chosen = result.settings | result.origins | {"steps": result.planned}
    return {name: value for name, value in chosen.items() if name != "seed"}


def in_bits(runs: Iterable[KeptRun]) -> bool:
    """A loss for each token means nothing to a model with other tokens."""
    return len({run.result.tokenizer_key for run in runs}) > 1


def grouped(runs: Sequence[KeptRun]) -> list[Group]:
    members: dict[object, list[KeptRun]] = {}
    for run in runs:
        members.setdefault(tuple(conditions(run.result).values()), []).append(run)
    bits, stems = in_bits(runs), Counter(each for own in members.values() for each in {stem(run.name) for run in own})

    def name(own: list[KeptRun]) -> str:
        return " / ".join(dict.fromkeys(stem(run.name) if stems[stem(run.name)] == 1 else run.name for run in own))

    return [Group(name(own), own, own[0].result.bits_per_nat if bits else 1.0) for own in members.values()]


def differing(groups: Sequence[Group]) -> list[str]:
    chosen = [conditions(group.first) for group in groups]
    return [name for name in LABELS if name != "seed" and len({each[name] for each in chosen}) > 1]


def trend(groups: Sequence[Group]) -> str | None:
    """The one number that the groups differ in, if their losses can be drawn against it."""
    names = differing(groups)
    if len(groups) < FEWEST_FOR_A_TREND or len({group.first.held_out_key for group in groups}) > 1:
        return None
    if groups[0].first.held_out_key is None or not all(group.first.settings["causal"] for group in groups):
        return None
    if len(names) == 1 and type(conditions(groups[0].first)[names[0]]) in (int, float):
        return names[0]
    sizes = [group.first.parameters for group in groups]
    return "parameters" if SIZES.issuperset(names) and max(sizes) > 2 * min(sizes) else None
