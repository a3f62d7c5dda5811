"""Prints every figure of docs/benchmarks.md: `python -m tests.benchmarks`. Run it on a quiet machine."""

import argparse
import json
import platform
from pathlib import Path

from playwright.sync_api import sync_playwright

from check import ROOT, system_chromium
from tests.benchmarks import features, learning, native, responsiveness, steps
from tests.benchmarks.harness import Harness

SECTIONS = {
    "steps": steps.step_times,
    "start": responsiveness.start_up,
    "extras": steps.extras,
    "response": responsiveness.response_times,
    "memory": steps.memory,
    "features": features.feature_times,
    "learning": learning.results,
    "native": lambda _: native.measure(),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--page", type=Path, default=ROOT / "index.html")
    parser.add_argument("--peers", type=Path, help="other engines' results, as JSON lines")
    parser.add_argument("--text", type=Path, help="a real text on which to train `small`, such as Tiny Shakespeare")
    options = parser.parse_args()
    peers = [json.loads(line) for line in options.peers.read_text().splitlines()] if options.peers else []
    with sync_playwright() as playwright:
        harness = Harness(
            lambda: playwright.chromium.launch(executable_path=system_chromium()), options.page, peers, options.text
        )
        with harness.page() as page:
            print(f"Chromium {page.context.browser.version}, {platform.platform()}; one CPU thread, from file://")
        for name in options.only:
            print(f"\n## {name}")
            for label, figure in SECTIONS[name](harness):
                print(f"| {label} | {figure} |", flush=True)


main()
