"""What the tuned presets and the larger examples reach, and how soon. `--text` names Tiny Shakespeare."""

import re
import sysconfig
from dataclasses import replace
from pathlib import Path

from tests.benchmarks.harness import timed
from tests.browser.driving import lab
from tools.train_examples import rebuild_options
from transformer_lab.examples.catalogue import EXAMPLES
from transformer_lab.examples.example import read_file
from transformer_lab.examples.stories import Mention, read_rules

SEEDS, STORIES, CODE_LENGTH = range(3), 100, 1_000_000


def trained(page, steps=None):
    """`train`'s result, and its seconds. With no steps, as offered."""
    took = timed(page, "lab.train(value ?? undefined).then((end) => { window.end = end })", steps)
    return page.evaluate("end"), took / 1000


def quick(harness):
    return _against(harness, "quick", "small", 1500, SEEDS)


def deep(harness):
    return _against(harness, "deep", "large", 3000, [0])


def _against(harness, preset, usual, steps, seeds):
    if not harness.text:
        return
    text = harness.text.read_text("utf-8")
    if harness.before:
        with replace(harness, file=harness.before).page() as page:
            lab(page, "rebuild", {"corpus": text, "preset": usual})
            end, before = trained(page, steps)
        yield f"{usual} in the earlier page, {steps:,} steps", f"held-out {end['heldOutLoss']:.3f} in {before:.1f} s"
    for seed in seeds:
        with harness.page() as page:
            lab(page, "rebuild", {"corpus": text, "preset": preset, "heldOut": "end", "seed": seed})
            _, seconds = trained(page)
            whole = lab(page, "evaluate", text[-(len(text) // 10) :][:200_000])["loss"]
        ratio = f", {seconds / before:.2f}×" if harness.before else ""
        yield f"{preset}, seed {seed}", f"whole last tenth {whole:.3f} in {seconds:.1f} s{ratio}"


def other_texts(harness):
    """Python's standard library, and whatever `--other-texts` names."""
    library = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    texts = {"source code": "".join(file.read_text("utf-8") for file in library)[:CODE_LENGTH]}
    with harness.page() as page:
        for name, text in (texts | {file.name: file.read_text("utf-8") for file in harness.other_texts}).items():
            for preset, steps in (("quick", None), ("small", 500)):
                lab(page, "rebuild", {"corpus": text, "preset": preset})
                end, seconds = trained(page, steps)
                yield (
                    f"{preset} on {name}, {end['step']} steps",
                    f"held-out {end['heldOutLoss']:.3f} in {seconds:.1f} s",
                )


def grok(harness):
    with harness.page() as page:
        lab(page, "open", "grok")
        for options in [{"seed": seed} for seed in SEEDS] + [{"seed": seed, "weightDecay": 0} for seed in SEEDS]:
            lab(page, "rebuild", options)
            end, seconds = trained(page)
            scores = page.evaluate("lab.save().then((file) => JSON.parse(file).history[0].scores)")
            memorised = next((step for step, *_, training in scores if training == 1), None)
            risen, solved = (next((step for step, _, right, *_ in scores if right > bar), None) for bar in (0.1, 0.95))
            steps = f"training 100% at step {memorised}; held-out over 10% at {risen}, over 95% at {solved}"
            yield f"grok, {options}", f"held-out {end['accuracy']:.1%} in {seconds:.1f} s; {steps}"


def facts(harness):
    with harness.page() as page:
        for example in (EXAMPLES["facts-en"], EXAMPLES["facts-zh"]):
            for seed in SEEDS:
                lab(page, "open", example.name)
                lab(page, "fineTune", {"seed": seed})
                end, seconds = trained(page)
                answers = " ".join(f"{question} {lab(page, 'ask', question)}" for question in example.questions)
                lab(page, "open", example.name)
                lab(page, "rebuild", rebuild_options(example) | {"seed": seed})
                lab(page, "fineTune", {"seed": seed})
                scratch = lab(page, "train")["accuracy"]
                figures = f"{end['accuracy']:.1%} in {seconds:.1f} s; from random weights {scratch:.1%}"
                yield f"{example.name}, seed {seed}", f"{figures}. {answers}"


def storytellers(harness):
    with harness.page() as page:
        for language in ("en", "zh"):
            took = timed(page, "lab.open(value)", f"storyteller-{language}")
            stories = lab(page, "examples", {"count": STORIES})
            new = sum(story["origin"] == "new" for story in stories)
            kept = sum(keeps_its_names(story["text"], language) for story in stories)
            figures = f"of {STORIES} stories {new} are new, and {kept} keep their names; opens in {took:.0f} ms"
            yield f"storyteller-{language}", figures


def keeps_its_names(story, language):
    """As in the grammar: two names, and the first of them still there in the last third."""
    found = re.findall("|".join(_names(language)), story)
    return len(set(found)) == 2 and found[0] in story[-len(story) // 3 :]


def _names(language):
    ending = read_rules(read_file(f"stories-{language}.txt"))["ending" if language == "en" else "结尾"]
    hero = next(part for part in ending[0] if isinstance(part, Mention))
    return [rf"\b{row[0]}\b" if language == "en" else row[0] for row in hero.rows]
