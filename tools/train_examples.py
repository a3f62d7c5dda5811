"""Trains the bundled models: `python -m tools.train_examples`, then `python build.py` to embed them.

The training happens in the built page, so that anyone who repeats it there gets the same bits.
"""

from playwright.sync_api import sync_playwright

from check import ROOT, system_chromium
from transformer_lab.examples.catalogue import EXAMPLES, TRAINED_STEPS, read_file

TRAIN = """async ([corpus, steps]) => {
  await lab.rebuild({ corpus });
  await lab.train(steps);
  return lab.save();
}"""


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=system_chromium())
        for name in (name for name, example in EXAMPLES.items() if example.trained):
            page = browser.new_page()
            page.goto((ROOT / "index.html").as_uri())
            document = page.evaluate(TRAIN, [read_file(f"{name}.txt"), TRAINED_STEPS])
            (ROOT / "py" / "transformer_lab" / "examples" / f"{name}.json").write_bytes(document.encode())


if __name__ == "__main__":
    main()
