"""Own parts, the editor, sweeps, fine-tuning and patching in Firefox and WebKit."""

import json

import pytest
from selenium.webdriver.support.wait import WebDriverWait

from tests.cross_browser.test_other_browsers import driver, find, settle, wait_for_text  # noqa: F401
from tests.student_parts import STUDENT_PARTS
from transformer_lab.examples.catalogue import EXAMPLES


def open_tab(browser, name, selector):
    """Gives the first element of this kind that the tab shows."""
    find(browser, f"#tab-{name}").click()
    return WebDriverWait(browser, 30).until(lambda _: find(browser, f"#panel {selector}"))


def test_an_own_part_is_checked_and_compared_in_a_sweep(driver):  # noqa: F811
    slot, code = STUDENT_PARTS["Mish"]
    part = {"slot": slot, "name": "mish", "code": code}
    assert settle(driver, f"lab.addPart({json.dumps(part)})")["engine"] == "simd"
    relu, mish = settle(driver, "lab.sweep({vary: {activation: ['relu', 'mish']}, steps: 50})")
    assert relu["loss"] != mish["loss"]
    assert (relu["diverged"], mish["diverged"]) == (False, False)
    open_tab(driver, "compare", "canvas")
    wait_for_text(driver, "#panel table", "mish")


def test_the_editor_takes_typing(driver):  # noqa: F811
    editor = open_tab(driver, "code", ".cm-content[contenteditable=true]")
    driver.execute_script("arguments[0].scrollIntoView({ block: 'center' })", editor)
    editor.click()
    editor.send_keys("4217")
    wait_for_text(driver, ".cm-line", "4217")


def test_the_facts_model_is_patched_and_learns_to_answer(driver):  # noqa: F811
    example = EXAMPLES["facts-en"]
    settle(driver, "lab.open('facts-en')")
    clean, corrupt = example.patch_pair
    patched = settle(driver, f"lab.patch({json.dumps({'clean': clean, 'corrupt': corrupt})})")
    assert patched["residual"][-1][-1] == pytest.approx(1, abs=1e-3)
    assert settle(driver, "lab.fineTune({}).then(() => lab.train())")["accuracy"] >= 0.85
    assert settle(driver, f"lab.ask({json.dumps(example.questions[0])})").startswith("It lives in the ")
