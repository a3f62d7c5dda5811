"""Opens the built page as a user does: from file://, with no network. LAB_PAGE names another file than index.html."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from check import ROOT, system_chromium


@pytest.fixture(scope="session")
def page_file():
    return Path(os.environ.get("LAB_PAGE", ROOT / "index.html")).resolve()


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium-headless-shell") or system_chromium()  # it opens a page with a third less work
    with sync_playwright() as playwright:
        # V8 would optimise Python's interpreter four or five times over in each new page, on the other tests' core.
        yield playwright.chromium.launch(executable_path=chromium, args=["--js-flags=--no-wasm-deopt"])


@pytest.fixture
def page_errors():
    """Uncaught errors in the test's pages. Any that are left at its end fail it."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def open_lab(browser, page_file, page_errors):
    """open_lab(file, ready=, init_script=, context=, **options of Browser.new_context) gives a Playwright page.

    Each page gets a browser profile of its own; pass `context=page.context` for another tab in the same one.
    """
    contexts, requests = [], []

    def open_lab(file=page_file, *, ready=True, init_script=None, context=None, **options):
        if context is None:
            defaults = {"locale": "en-US", "viewport": {"width": 1366, "height": 768}, "offline": True}
            context = browser.new_context(**defaults | options)
            contexts.append(context)
        page, url = context.new_page(), Path(file).as_uri()

        def note_request(request):
            if request.url.partition("#")[0] != url and not request.url.startswith(("blob:", "data:")):
                requests.append(request.url)

        def note_blocked_request(message):
            if "Content Security Policy" in message.text:
                requests.append(message.text)

        page.on("request", note_request)
        page.on("console", note_blocked_request)
        page.on("pageerror", lambda error: page_errors.append(error.stack or error.message))
        if init_script:
            page.add_init_script(init_script)
        page.goto(url)
        if ready:
            page.evaluate("async () => { await lab.ready }")
        return page

    yield open_lab
    for context in contexts:
        context.close()
    assert requests == []


@pytest.fixture
def page(open_lab):
    """The lab, ready, in English at 1366×768."""
    return open_lab()
