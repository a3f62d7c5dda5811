"""Everything that the lab says, it says in two languages."""

from collections.abc import Iterable
from typing import NamedTuple


class Words(NamedTuple):
    """The same thing said in English and in Chinese."""

    en: str
    zh: str

    def in_language(self, language: str) -> str:
        return self.zh if language == "zh" else self.en

    def say(self, language: str, **values: object) -> str:
        """Fill in a template of our own. Never use it on a user's text: a template can look up attributes."""
        spelled = {name: _spelled(value, language) for name, value in values.items()}
        return self.in_language(language).format_map(spelled)

    def filled(self, **values: object) -> "Words":
        """As `say`, in both languages."""
        return Words(self.say("en", **values), self.say("zh", **values))

    @staticmethod
    def alike(text: str) -> "Words":
        """A name or a number, which is the same in both."""
        return Words(text, text)

    @staticmethod
    def joined(parts: Iterable["Words"], between: str = "\n") -> "Words":
        listed = list(parts)
        return Words(between.join(part.en for part in listed), between.join(part.zh for part in listed))


def _spelled(value: object, language: str) -> object:
    if isinstance(value, Words):
        return value.in_language(language)
    return f"{value:,}" if type(value) is int else value
