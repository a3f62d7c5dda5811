"""A long prompt, large type, and one figure filling the screen."""

import pytest
from playwright.sync_api import expect

from check import ROOT
from tests.browser.driving import button, figure, lab, words
from tests.browser.test_everywhere import SERIOUS, STICKING_OUT
from tests.browser.test_lettering import NOTE_LETTERING

FIRST_SCREEN = ("#prompt", ".chips", ".attention", ".next", "#training")
OVERFLOW = "(element) => element.scrollHeight - element.clientHeight"


def test_a_long_prompt_keeps_its_text_weights_and_labels(open_lab):
    page, text = open_lab(init_script=NOTE_LETTERING), words(2000)
    lab(page, "rebuild", {"corpus": text, "context": 64})
    page.locator("#prompt").fill(text[:200])
    expect(page.locator(".chip")).to_have_count(64)
    assert [page.locator(part).evaluate(OVERFLOW) for part in ("#prompt", ".chips")] == [0, 0]
    for part in FIRST_SCREEN:
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    shown = [float(weight) for weight in page.locator(".chip > span + small").all_inner_texts()]
    assert shown == pytest.approx(lab(page, "attention")[0][0][-1], abs=0.0051)
    expect(page.locator(".chip-key span")).to_have_text("key")
    expect(page.locator(".chip:has(:checked) i")).to_have_text("query")

    for position, part in ((64, text[190:200]), (2, text[136:146])):  # the close-up follows the query
        page.get_by_role("radio", name=f"Position {position}:").click()
        expect(page.locator(".chip.masked")).to_have_count(64 - position)
        written = figure(page, "attention").locator("canvas").evaluate("(canvas) => textsOn(canvas).join('')")
        assert written.count(part.replace(" ", "␣")) == 2  # along both axes


def test_the_projector_view_magnifies_and_a_figure_fills_the_screen(page):
    page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text("utf-8"))
    heading = page.get_by_role("heading", name="Attention")
    ordinary = heading.bounding_box()["height"]
    button(page, "Projector view").click()
    for width, height, zoom in ((1920, 1080, 1.4), (1366, 768, 1.25)):
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function("(zoom) => Math.abs(document.body.currentCSSZoom - zoom) < 0.01", arg=zoom)
        assert heading.bounding_box()["height"] == pytest.approx(ordinary * zoom, rel=0.04)
        for part in FIRST_SCREEN:
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        assert page.evaluate(STICKING_OUT) == []
    figure(page, "attention").locator("canvas").click()  # its middle is in the fifth of nine rows
    expect(page.get_by_role("radio", name="Position 5")).to_be_checked()

    button(page, "Fill the screen with “Attention”").click()
    large = page.locator("dialog canvas")
    assert page.locator("dialog").bounding_box() == pytest.approx({"x": 0, "y": 0, "width": 1366, "height": 768}, abs=1)
    box = large.bounding_box()
    assert box["height"] > 500
    assert large.evaluate("(canvas) => canvas.width") == pytest.approx(box["width"], abs=2)  # and sharp
    large.click(position={"x": box["width"] / 2, "y": box["height"] * 0.87})
    expect(page.locator("dialog").get_by_role("status")).to_contain_text("有 (9) looks at")
    expect(page.locator(".chip.masked")).to_have_count(0)
    assert page.evaluate(SERIOUS) == []
    page.keyboard.press("Escape")
    expect(button(page, "Fill the screen with “Attention”")).to_be_focused()
