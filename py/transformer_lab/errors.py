"""Refusals: a code with values, which `messages` words in both languages."""

from functools import partial

from .messages import all_messages
from .words import Words


class Refusal(ValueError):  # noqa: N818
    """The lab would not do what was asked. The message gives the cause and the remedy."""

    def __init__(self, code: str, **values: object) -> None:
        self.code, self.values = code, values
        super().__init__(self.message("en"))

    def __reduce__(self) -> tuple[object, ...]:
        return partial(Refusal, self.code, **self.values), ()  # so that it can cross from another process

    @property
    def words(self) -> Words:
        return Words(self.message("en"), self.message("zh"))

    def message(self, language: str) -> str:
        return all_messages()[self.code].say(language, **self.values)
