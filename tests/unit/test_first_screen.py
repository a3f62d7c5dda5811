"""Every module that the first screen loads costs every start of the page about a millisecond."""

import subprocess
import sys

FIRST_SCREEN = """
import json, sys
from transformer_lab.page.bridge import handle
for name, args in [("screen.constants", {}), ("screen.whole", {}), ("drafts.boxes", {"known": ""})]:
    assert "result" in json.loads(handle(json.dumps({"ticket": 0, "name": name, "args": args}), None)[0])
print(*(name for name, module in sys.modules.items() if not hasattr(module, "__path__")))
"""
NEEDED = {
    "": "commands errors jobs leaves limits rules trust words",
    "analysis.": "architecture interventions last_token learning patching predictor prompt sampling scoring "
    "solving verification",
    "data.": "bpe clock corpus kinds lines packing pairs puzzle puzzles source splitting text vocabulary "
    "windows written",
    "examples.": "catalogue example",
    "experiment.": "agreement arrays drafts experiment kept kept_file reading saved schema strict_json sweep "
    "timeline upgrade worksheet workspace writing",
    "exports.": "report_words",
    "lab.": "adding_parts adjusting asking building editing fitting lab opening replacements run state",
    "model.": "config cost factors hooks layers loss network noise part parts.activation.relu "
    "parts.attention.standard parts.block.pre parts.feed_forward.standard parts.norm.layer "
    "parts.positions.learned weights wiring",
    "own_parts.": "collection contract part",
    "page.": "bridge conditions drafts learning_figure pickles prompt_figures screen stamps",
    "simd.": "dtypes errands host refusal replay soundness tape tracer trees views",
    "training.": "cores engine gradient_check loop optimising recipe state stepping stopwatch trainer",
}


def test_the_first_screen_loads_these_modules_and_no_others():
    """Import a new one inside the function that uses it, unless the first screen really needs it."""
    output = subprocess.run([sys.executable, "-c", FIRST_SCREEN], capture_output=True, text=True, check=True).stdout
    loaded = {name.partition(".")[2] for name in output.split() if name.startswith("transformer_lab.")}
    assert loaded == {folder + name for folder, names in NEEDED.items() for name in names.split()}
