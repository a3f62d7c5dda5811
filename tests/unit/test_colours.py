"""Blue means attention weight and nothing else."""

import colorsys
import re

from tools.sources import ROOT

WEB = ROOT / "web"


def is_blue(colour):
    red, green, blue = bytes.fromhex(colour)
    hue = colorsys.rgb_to_hsv(red, green, blue)[0] * 360
    return 190 < hue < 260 and blue - red > 32  # below that it is a cool grey


def test_only_the_scale_of_attention_weights_is_blue():
    found = [
        (path.name, line.strip())
        for path in WEB.rglob("*.*")
        if path.suffix in {".css", ".html", ".js", ".jsx"}
        for line in path.read_text("utf-8").splitlines()
        if any(map(is_blue, re.findall(r"#([0-9a-f]{6})\b", line)))
    ]
    assert [(name, line.count("#")) for name, line in found] == [("theme.js", 5)] * 2, found  # light and dark


def test_every_colour_that_a_style_names_is_defined():
    styles = "\n".join(path.read_text("utf-8") for path in WEB.rglob("*.*") if path.suffix in {".css", ".js", ".jsx"})
    assert set(re.findall(r"var\((--[\w-]+)\)", styles)) <= set(re.findall(r'(--[\w-]+)"?:', styles))
