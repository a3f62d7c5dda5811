"""A bar under the cell while long work runs. It is plain HTML, so it needs no widget extension."""

import time
from importlib import import_module

from ..jobs import Job, Result, finish
from ..lab.lab import Lab
from ..words import Words

SECONDS_BETWEEN_REDRAWS = 0.25
TRAINED = Words("step {step}, batch loss {loss:.4f}", "第 {step} 步，批次损失 {loss:.4f}")


def finish_with_bar(lab: Lab, job: Job[Result]) -> Result:
    """Training leaves its last line behind. Other work shows a bar only while it lasts, and only if it is slow."""
    ipython = import_module("IPython")  # the notebook's own, and no dependency of ours
    if not hasattr(ipython.get_ipython(), "kernel"):  # a program that has only imported it
        return finish(job)
    display = ipython.display.DisplayHandle()
    start, drawn_at, latest, shown = lab.step, time.monotonic(), (0, 1), False

    def draw() -> None:
        nonlocal drawn_at, shown
        done, total = latest
        note = "" if lab.step == start else " · " + TRAINED.say(lab.language, step=lab.step, loss=lab.losses[-1])
        text = f"{done:,} / {total:,}{note}"
        bar = f'<progress value="{done}" max="{total}" style="vertical-align: middle"></progress> {text}'
        (display.update if shown else display.display)({"text/html": bar, "text/plain": text}, raw=True)
        drawn_at, shown = time.monotonic(), True

    def on_progress(done: int, total: int) -> None:
        nonlocal latest
        latest = done, total
        if time.monotonic() - drawn_at >= SECONDS_BETWEEN_REDRAWS:
            draw()

    try:
        return finish(job, on_progress)
    finally:
        if lab.step != start:
            draw()
        elif shown:
            display.update({"text/plain": ""}, raw=True)
