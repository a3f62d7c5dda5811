"""The pages under docs/, for tests that hold them to what the code does."""

import re

from tools.sources import ROOT


def manual_page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def examples_in(name, language):
    """A page's code blocks in one language, joined into one program."""
    blocks = re.findall(rf"^```{language}\n(.*?)^```", manual_page(name), re.MULTILINE | re.DOTALL)
    assert blocks
    return "\n".join(blocks)
