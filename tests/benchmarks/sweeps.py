"""Sweeps: their time against the same runs one by one, and each ready-made question's time and answer."""

from itertools import pairwise
from statistics import mean, median

from tests.benchmarks.harness import recipe_for, timed
from tests.browser.driving import lab
from transformer_lab.comparing.questions import QUESTIONS, SEEDS

ROUNDS, RUNS, STEPS = 3, 8, 5000
ONE_BY_ONE = """(async () => {
  window.byHand = [];
  for (let seed = 0; seed < value.runs; seed++) {
    await lab.rebuild({ seed });
    byHand.push((await lab.train(value.steps)).loss);
  }
})()"""
SWEEP = """lab.sweep({ vary: { learningRate: [0.003] }, seeds: value.runs, steps: value.steps })
  .then((rows) => { window.swept = rows.map((row) => row.loss) })"""
# What each question's lesson says, as pairs of its variants: every seed of the first beats every seed of the second.
CLAIMS = {
    "rate": [(2, 0), (2, 1), (1, 0), (2, 4)],
    "shape": [(0, 2), (1, 2)],
    "parts": [(0, 3), (2, 3), (3, 1)],
    "optimizer": [(2, 0), (2, 1)],
    "family": [(2, 0), (2, 1)],
    "size": [(1, 0), (2, 1), (3, 2)],
    "data": [(1, 0), (2, 1), (3, 1)],
}


def sweep_times(harness):
    ratios, sizes = [], {"runs": RUNS, "steps": STEPS}
    with harness.page() as page:
        lab(page, "rebuild", {"corpus": recipe_for("small")["corpus"], "preset": "micro"})
        for _ in range(ROUNDS):
            page.get_by_role("tab", name="Lab").click()
            by_hand = timed(page, ONE_BY_ONE, sizes)
            page.get_by_role("tab", name="Compare").click()
            ratios.append(timed(page, SWEEP, sizes) / by_hand)
            assert page.evaluate("swept") == page.evaluate("byHand")
    figure = f"{median(ratios):.2f} ({min(ratios):.2f}–{max(ratios):.2f}); one by one {by_hand / 1000:.1f} s"
    yield f"{RUNS} `micro` runs of {STEPS:,} steps, ÷ the same one by one", figure


def question_answers(harness):
    with harness.page() as page:
        for name, question in QUESTIONS.items():
            asked = "lab.sweep({ question: value }).then((rows) => { window.rows = rows })"
            seconds, rows = timed(page, asked, name) / 1000, page.evaluate("rows")
            variants = [rows[start:end] for start, end in pairwise(range(0, len(rows) + 1, SEEDS))]
            best = [[float("inf") if row["diverged"] else row["bestHeldOutLoss"] for row in own] for own in variants]
            holds = all(max(best[better]) < min(best[worse]) for better, worse in CLAIMS[name])
            if name == "data":
                holds &= max(row["loss"] for row in variants[0]) < min(row["loss"] for row in variants[-1])
            labels = (label.en for label in question.variants)
            losses = "; ".join(
                f"{label} {mean(own):.3f} ({min(own):.3f}–{max(own):.3f})"
                for label, own in zip(labels, best, strict=True)
            )
            yield question.title.en, f"{seconds:.0f} s; {losses}; its lesson {'holds' if holds else 'DOES NOT HOLD'}"
