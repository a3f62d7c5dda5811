"""How long a user waits: for the page, for a new shape, for a keystroke, for Stop."""

from statistics import median

from tests.benchmarks.harness import NAMED_SHAPES, recipe_for, timed
from tests.browser.driving import lab, run_code

# The chips and the canvases are drawn in the same render, so a changed chip means redrawn figures.
KEYSTROKES = """async () => {
  const box = document.querySelector("#prompt"), times = [];
  for (let key = 0; key < 60; key++) {
    await new Promise((resume) => setTimeout(resume, 40 + (key * 7) % 13));
    const drawn = new Promise((resume) => {
      const watcher = new MutationObserver(() => { watcher.disconnect(); resume(); });
      watcher.observe(document.querySelector(".chips"), { childList: true });
    });
    const start = performance.now();
    box.value = "风吹过海面，海面有光。雨落在花园，花园有香。".slice(0, 10 + key % 12);
    box.dispatchEvent(new Event("input", { bubbles: true }));
    await drawn;
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b);
}"""
STOPS = """async () => {
  const times = [];
  for (let round = 0; round < 7; round++) {
    const run = lab.train(100000);
    await new Promise((resume) => setTimeout(resume, 900 + 37 * round));
    const start = performance.now();
    document.querySelector("#training .progress button").click();
    while (document.querySelector("#training .progress")) await new Promise((resume) => setTimeout(resume, 1));
    times.push(performance.now() - start);
    await run;
  }
  return times.sort((a, b) => a - b);
}"""
PREPARE = """
import time
from transformer_lab.training.trainer import upcoming
from transformer_lab.training.step import train_step
e = lab.state.experiment
factors, batch = upcoming(e.source, e.recipe, e.state, 1)
step, times = lab.state.engine.prepare(train_step, e.config, keep=3), []
for _ in range(4):
    start = time.perf_counter()
    step(*e.state[:3], factors[0], *(array[0] for array in batch))
    times.append(time.perf_counter() - start)
print((times[0] - min(times)) * 1000)
"""


def start_up(harness):
    times = []
    for _ in range(5):
        with harness.page() as page:
            times.append(page.evaluate("readyAt"))
    figure = f"{median(times):.0f} ms"
    for peer in harness.peers:
        if "ms_to_ready" in peer:
            figure += f"; {peer['peer']} {peer['ms_to_ready']} ms; {median(times) / peer['ms_to_ready']:.2f}×"
    yield "Opening the file until lab.ready", figure
    yield "index.html", f"{harness.file.stat().st_size:,} bytes"


def response_times(harness):
    def spread(times):
        return f"median {median(times):.0f} ms, worst {times[-1]:.0f} ms"

    with harness.page() as page:
        yield "Keystroke to redrawn figures", spread(page.evaluate(KEYSTROKES))
        page.evaluate("void lab.train(100000)")
        yield "The same, while training", spread(page.evaluate(KEYSTROKES))
        lab(page, "stop")
        for shape in NAMED_SHAPES:
            recipe = recipe_for(shape)
            yield f"{shape}: rebuild, to redrawn figures", f"{timed(page, 'lab.rebuild(value)', recipe):.0f} ms"
            yield f"{shape}: preparing the step", f"{float(run_code(page, PREPARE)):.0f} ms"
            page.get_by_role("tab", name="Lab").click()
            yield f"{shape}: Stop, until the page is idle", spread(page.evaluate(STOPS))
