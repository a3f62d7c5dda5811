"""What a user does in the page, as the tests spell it."""

import base64
import csv
import io
import json
import random
from pathlib import Path

import numpy as np
from playwright.sync_api import expect

expect.set_options(timeout=30_000)

SEA, GARDEN = "风吹过海面，海面有", "雨落在花园，花园有"
OWN_TEXT = "the quick brown fox jumps over the lazy dog.\n" * 3 + "pack my box with five dozen jugs."


def words(length, seed=0):
    """A text of random words, long enough to be held out if you ask for that."""
    choose = random.Random(seed)
    stock = ["".join(choose.choices("abcdefghijklmnop", k=choose.randint(2, 7))) for _ in range(600)]
    return " ".join(choose.choices(stock, k=length // 3))[: length - 1] + "."


def lab(page, command, *arguments):
    return page.evaluate("([command, values]) => lab[command](...values)", [command, list(arguments)])


def refusal(page, call):
    """The message with which a scripted call, given as JavaScript, is rejected."""
    return page.evaluate(f"{call}.then(() => null, (error) => error.message)")


def saved(page):
    return json.loads(lab(page, "save"))


def array(field):
    return np.frombuffer(base64.b64decode(field["float32"]), "<f4").reshape(field["shape"])


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def idle(page):
    expect(page.locator("header").get_by_role("button", name="Open")).to_have_attribute("aria-disabled", "false")


def click(page, name):
    """Click a button that changes the experiment, and wait for the change."""
    button(page, name).click()
    idle(page)


def start_long_run(page, steps=100_000):
    page.get_by_label("Steps", exact=True).fill(str(steps))
    button(page, "Train").click()
    expect(page.locator("#training")).to_contain_text("left")


def choose_file(page, opener, content, name="text.txt"):
    with page.expect_file_chooser() as chooser:
        opener.click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


def import_corpus(page, content):
    choose_file(page, button(page.locator("#corpus"), "Import a file…"), content)


def download(page, *clicks):
    with page.expect_download() as waiting:
        for name in clicks:
            button(page, name).click()
    return Path(waiting.value.path()).read_bytes()


def csv_rows(content):
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def figure(page, name):
    return page.locator(f"[data-figure={name}]")


def table_of(page, name):
    """A figure's numbers, read from its table, without the header."""
    figure(page, name).get_by_role("button", name="as a table").click()
    rows = page.locator("dialog tbody tr").evaluate_all(
        "(rows) => rows.map((r) => [...r.cells].map((c) => c.textContent))"
    )
    page.keyboard.press("Escape")
    return rows


def pixels(page, name):
    return figure(page, name).locator("canvas").evaluate("(canvas) => canvas.toDataURL()")


def run_code(page, code):
    page.get_by_role("tab", name="Code").click()
    page.locator("#console-code").fill(code)
    click(page, "Run")
    return page.get_by_role("region", name="Output").inner_text()
