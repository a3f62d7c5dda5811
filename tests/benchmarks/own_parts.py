"""Users' parts at the `small` shape: the time to check one, and a step with it against a step without."""

from statistics import median

from tests.benchmarks.harness import recipe_for, timed
from tests.browser.driving import lab
from tests.student_parts import STUDENT_PARTS, UNRECORDABLE
from transformer_lab.model.part import SLOTS, built_in

ROUNDS = 7
# Takes turns between two trainers, so that a change in the machine's speed meets both alike.
RATIO = """
import time
from dataclasses import replace
from transformer_lab.experiment.experiment import Experiment
from transformer_lab.training.engine import Engine
from transformer_lab.training.trainer import Trainer

def stepper(recipe):
    new = Experiment.untrained(lab.state.experiment.source, recipe)
    return Trainer(new.source, recipe, new.state, new.history, Engine("simd", 1), 1000).steps()

def seconds(steps):
    start = time.perf_counter()
    for _ in range({steps}):
        next(steps)
    return time.perf_counter() - start

usual = lab.state.experiment.recipe
both = stepper(usual), stepper(replace(usual, {slot}="mine").with_parts(lab.state.offered_parts))
times = [[seconds(steps) for steps in both] for _ in range({rounds} + 1)][1:]
print(*(own / plain for plain, own in times))
"""


def own_part_times(harness):
    names = {slot: names[0] for slot, names in SLOTS.items()} | {"block": "pre"}
    copies = {f"A copy of the {slot}": (slot, built_in(slot, name).code) for slot, name in names.items()}
    with harness.page() as page:
        lab(page, "rebuild", recipe_for("small"))
        for label, (slot, code) in (copies | STUDENT_PARTS | {"Unrecordable": ("activation", UNRECORDABLE)}).items():
            part = {"slot": slot, "name": "mine", "code": code}
            check = timed(page, "lab.addPart(value).then((added) => { window.added = added })", part)
            engine = page.evaluate("added.engine")
            ran = lab(page, "run", RATIO.format(slot=slot, rounds=ROUNDS, steps=8 if engine == "simd" else 2))
            assert not ran["error"], ran["error"]
            ratio = median(map(float, ran["output"].split()))
            yield label, f"checked in {check:,.0f} ms; {ratio:.2f}× the built-in step, on {engine}"
