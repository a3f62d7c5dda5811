"""The stash: written automatically, restored only on request, and private by default."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import OWN_TEXT, button, click, download, idle, lab, saved, start_long_run

DENIED = "Object.defineProperty(window, 'indexedDB', { get() { throw new DOMException('', 'SecurityError'); } })"
FULL = "IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError'); }"
EVERYTHING_STORED = """async () => {
  const done = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
  const database = await done(indexedDB.open("micro-transformer-lab"));
  const values = await done(database.transaction("stash").objectStore("stash").getAll());
  return JSON.stringify(values, (_, value) => (value instanceof Uint8Array ? new TextDecoder().decode(value) : value));
}"""


def entries(page):
    button(page, "Stash").click()
    return page.get_by_role("dialog").get_by_role("listitem")


def test_each_experiment_of_each_tab_is_kept_and_restored_on_request(page, open_lab):
    second = open_lab(context=page.context)
    lab(page, "train", 11)
    first_state = lab(page, "save")
    lab(page, "rebuild", {})  # at once, before the stash's pause is over
    lab(second, "train", 22)
    fresh = open_lab(context=page.context)
    assert saved(fresh)["state"]["step"] == 1200
    for tab in (page, second):
        expect(entries(tab).first).to_be_visible()
    listed = entries(fresh)
    expect(listed).to_have_count(3)
    button(listed.filter(has_text="step 1,222"), "Delete").click()
    expect(listed).to_have_count(2)
    button(listed.filter(has_text="step 1,211"), "Restore").click()
    expect(fresh.get_by_role("dialog")).to_have_count(0)
    assert lab(fresh, "save") == first_state


def test_a_long_run_is_stashed_while_it_lasts(page):
    lab(page, "rebuild", {"preset": "small"})
    start_long_run(page)
    expect(entries(page).filter(has_not_text="step 0")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(button(page, "Stop")).to_be_visible()


def test_own_text_is_stored_only_after_a_yes_that_is_asked_once(page, open_lab):
    lab(page, "generate", {"prompt": "my secret prompt"})
    page.locator("#corpus-draft").fill("my secret draft")
    expect(page.get_by_text("Keep your own text")).to_be_visible()
    lab(page, "rebuild", {"corpus": OWN_TEXT})
    lab(page, "train", 5)
    page.wait_for_timeout(1500)
    stored = page.evaluate(EVERYTHING_STORED)
    assert "风吹" in stored
    assert "secret" not in stored
    assert "quick" not in stored

    button(page, "Yes, stash it").click()
    expect(entries(page).filter(has_text="the quick")).to_have_count(1)
    later = open_lab(context=page.context)
    button(entries(later).filter(has_text="with a draft"), "Restore").click()
    expect(later.locator("#corpus-draft")).to_have_value("my secret draft")
    assert saved(later)["source"]["corpus"] == OWN_TEXT
    expect(entries(later).filter(has_text="the quick")).to_have_count(2)
    expect(later.get_by_text("Keep your own text")).to_have_count(0)


def test_a_no_is_respected(page):
    lab(page, "rebuild", {"corpus": OWN_TEXT})
    button(page, "No, I will save files").click()
    click(page, "Train")
    page.wait_for_timeout(1500)
    assert "quick" not in page.evaluate(EVERYTHING_STORED)
    expect(page.get_by_text("Keep your own text")).to_have_count(0)


@pytest.mark.parametrize("fault", [DENIED, FULL], ids=["denied", "full"])
def test_failing_storage_is_reported_and_save_still_works(open_lab, fault):
    page = open_lab(init_script=fault)
    button(page, "Train").click()
    expect(page.get_by_text("denied or full")).to_be_visible()
    idle(page)
    assert download(page, "Save").decode() == lab(page, "save")


def test_a_no_in_one_tab_holds_in_another(page, open_lab):
    lab(page, "rebuild", {"corpus": OWN_TEXT})
    button(page, "Yes, stash it").click()
    expect(entries(page)).to_have_count(1)
    second = open_lab(context=page.context)
    page.get_by_label("Stash my own text too").uncheck()
    lab(second, "rebuild", {"corpus": "a secret that nobody else should read " * 2})
    second.wait_for_timeout(1500)
    assert "secret" not in page.evaluate(EVERYTHING_STORED)


def test_a_yes_during_a_lesson_stashes_the_users_own_experiment(page):
    lab(page, "rebuild", {"corpus": OWN_TEXT})
    page.get_by_role("tab", name="Lessons").click()
    page.get_by_text("Where attention looks").click()
    page.get_by_role("radio").first.check()
    click(page, "Lock it in and begin")
    button(page, "Yes, stash it").click()
    expect(entries(page).filter(has_text="the quick")).to_have_count(1)


def test_a_draft_that_is_displaced_comes_back(page):
    box = page.locator("#corpus-draft")
    box.fill("first draft")
    button(page, "Yes, stash it").click()
    expect(entries(page)).to_have_count(1)
    page.keyboard.press("Escape")
    lab(page, "open", "english")
    box.fill("second draft")
    button(entries(page).filter(has_text="风吹"), "Restore").click()
    expect(box).to_have_value("first draft")
    click(page, "Undo")
    expect(box).to_have_value("second draft")
    button(page, "Discard draft").click()
    button(page, "Bring back the previous draft").click()
    expect(box).to_have_value("second draft")
