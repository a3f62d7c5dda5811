"""Training speed and memory, through `lab.train` with the figures live."""

from statistics import median

from tests.benchmarks.harness import NAMED_SHAPES, recipe_for, timed
from tests.browser.driving import lab, run_code

ODD_SHAPES = ("3,54,3,150,37,7,211", "2,42,7,101,29,5,38", "1,90,5,203,51,3,2533")
ROUND_MILLISECONDS, ROUNDS = 6000, 3
BARE_STEPS = """
import time
from transformer_lab.training.trainer import Trainer
e = lab.bench.experiment
start = time.perf_counter()
for _ in Trainer(e.source, e.recipe, e.state, e.history, lab.bench.engine, {count}).steps(): pass
print((time.perf_counter() - start) * 1000)
"""
HEAP = "import pyodide_js; print(pyodide_js._module.HEAP8.length / 1e6)"


def warmed_up(page, shape, milliseconds):
    """Rebuild at a shape, and give the number of steps that takes about this long."""
    lab(page, "rebuild", recipe_for(shape))
    count = 2
    while (spent := timed(page, "lab.train(value)", count)) < 700:
        count *= 3
    return min(100_000, round(count * milliseconds / spent))


def step_times(harness):
    listed = [peer["shape"] for peer in harness.peers if "shape" in peer]
    for shape in dict.fromkeys([*NAMED_SHAPES, *ODD_SHAPES, *listed]):
        with harness.page() as page:
            count = warmed_up(page, shape, ROUND_MILLISECONDS)
            ours = median(timed(page, "lab.train(value)", count) for _ in range(ROUNDS)) / count
        figure = f"{ours:.3g} ms a step, in runs of {count:,}"
        if rivals := [(peer["ms_per_step"], peer["peer"]) for peer in harness.peers if peer.get("shape") == shape]:
            fastest, name = min(rivals)
            figure += f"; {name} {fastest:.3g} ms; {ours / fastest:.2f}×"
        yield shape, figure
    with harness.page() as page:
        page.get_by_label("Engine").select_option("numpy")
        count = warmed_up(page, "small", 3000)
        yield "small, plain NumPy engine", f"{timed(page, 'lab.train(value)', count) / count:.3g} ms a step"


def extras(harness):
    """A whole run against the same steps in a bare loop in the same worker."""
    for shape in NAMED_SHAPES:
        with harness.page() as page:
            count, ratios = warmed_up(page, shape, ROUND_MILLISECONDS), []
            for _ in range(ROUNDS):
                bare = float(run_code(page, BARE_STEPS.format(count=count)))
                page.get_by_role("tab", name="Lab").click()
                ratios.append(timed(page, "lab.train(value)", count) / bare)
            yield f"{shape}: scoring, samples, snapshots, figures and slicing", f"{median(ratios) - 1:+.1%}"


def memory(harness):
    def heap(page):
        size = float(run_code(page, HEAP))
        page.get_by_role("tab", name="Lab").click()
        return f"{size:.0f}"

    def watch(shape, rounds, action):
        with harness.page() as page:
            recipe, sizes = recipe_for(shape), []
            lab(page, "rebuild", recipe)
            for _ in range(rounds):
                page.evaluate(f"async (recipe) => {{ {action} }}", recipe)
                sizes.append(heap(page))
        return " → ".join(sizes) + " MB"

    yield "20,000 steps of 2,42,7,101,29,5,38, by quarters", watch(ODD_SHAPES[1], 4, "await lab.train(5000)")
    rebuilds = "for (let i = 0; i < 10; i++) { await lab.rebuild({ ...recipe, ff: 512 - i }); await lab.train(1); }"
    yield "50 rebuilds near nanogpt, by tens", watch("nanogpt", 5, rebuilds)
    yield (
        "nanogpt, 15 runs of 40 steps, by fives",
        watch("nanogpt", 3, "for (let i = 0; i < 5; i++) await lab.train(40)"),
    )
