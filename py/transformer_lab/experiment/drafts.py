"""What the user has typed but not applied."""

from typing import Any, NamedTuple

CONSOLE = "console"  # among the texts
EARLIER_PAIRS = "earlier_pairs"  # among the texts: the pairs that were last used, and those discarded since


class Drafts(NamedTuple):
    corpus: str | None = None  # None while the box shows the applied corpus
    set_aside: tuple[str, ...] = ()  # corpus drafts that others displaced, the latest last
    settings: dict[str, Any] = {}  # noqa: RUF012  # where the model form differs from the recipe
    texts: dict[str, str] = {}  # noqa: RUF012  # every other box and editor, by its name

    def with_corpus(self, corpus: str | None) -> "Drafts":
        """Replace the whole draft, and keep the one that it displaces."""
        return self._replace(corpus=corpus).setting_aside(self.corpus)

    def setting_aside(self, text: str | None) -> "Drafts":
        others = (each for each in self.set_aside if each != text)
        kept = tuple(each for each in (*others, text) if each and each != self.corpus)
        return self._replace(set_aside=kept)

    def with_earlier_corpus(self) -> "Drafts":
        """Bring back the draft last set aside. The present one goes to the far end, so each comes round in turn."""
        if not self.set_aside:
            return self
        *others, latest = self.set_aside
        return self._replace(corpus=latest, set_aside=tuple(filter(None, (self.corpus, *others))))

    def overlaid(self, other: "Drafts") -> "Drafts":
        """With whatever the other has typed. Only a corpus can be set aside, so any other text typed here stays."""
        drafts = self if other.corpus is None else self.with_corpus(other.corpus)
        texts = other.texts | {name: text for name, text in self.texts.items() if text.strip()}
        if (earlier := other.texts.get(CONSOLE, "")) not in texts.get(CONSOLE, ""):
            texts[CONSOLE] = earlier if texts[CONSOLE] in earlier else f"{texts[CONSOLE]}\n\n{earlier}"
        return drafts._replace(settings=other.settings or self.settings, texts=texts)

    def reverted(self, before: "Drafts", after: "Drafts") -> "Drafts":
        """Take back what one change did to the drafts, but nothing that has been typed since."""
        drafts = self
        if before.settings != after.settings == self.settings:
            drafts = drafts._replace(settings=before.settings)
        texts = dict(self.texts)
        for name in {*before.texts, *after.texts}:
            if before.texts.get(name) != after.texts.get(name) == texts.get(name):
                texts.pop(name, None)
                texts |= {name: before.texts[name]} if name in before.texts else {}
        drafts = drafts._replace(texts=texts)
        if before.corpus != after.corpus:
            if self.corpus == after.corpus:
                drafts = drafts._replace(corpus=before.corpus)
            drafts = drafts.setting_aside(before.corpus)
        return drafts
