"""Undo need not read a long text again, and yet old texts leave Python's memory."""

import gc
import weakref

from tests.unit.fake_page import FakePage


def test_only_the_newest_entry_keeps_its_source_in_python():
    page, sources = FakePage(), []
    for word in ("first", "second", "third"):
        page.ask("lab.rebuild", corpus=f"the {word} text to be undone. " * 9)
        sources.append(weakref.ref(page.state.experiment.source))
    gc.collect()
    assert [source() is not None for source in sources] == [False, True, True]
    page.ask("lab.undo")
    assert page.state.experiment.source is sources[1]()
