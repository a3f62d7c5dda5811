"""A list, such as of names or poems: each line is an example, with a start and an end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..errors import Refusal
from ..model.loss import Batch
from ..words import Words
from .corpus import FromText
from .packing import LONGEST_WINDOW, Examples, Packed
from .source import DEFAULT_DATA, Source
from .vocabulary import END, START, characters_in

ABOUT = Words(
    "{count} lines, each an example; {held_out} are held out.", "{count} 行，每行一个样本，留出 {held_out} 行。"
)
FEWEST_LISTED = 30  # lines
# A line of running text that is wrapped, or one of a play's, leads on to the next.
RUNS_ON = tuple(",;:，；：、-{([")


def lines_of(text: str) -> list[str]:
    return list(filter(None, text.split("\n")))


def looks_like_a_list(text: str, after_a_list: bool = False) -> bool:
    """Many lines, nearly all of them short, not indented and complete in themselves. After a list, a few will do."""
    lines = text[:100_000].split("\n")
    odd = sum(not line or len(line) >= LONGEST_WINDOW or line[0] in " \t" or line.endswith(RUNS_ON) for line in lines)
    wrapped = sum(len(line) > 50 and line[-1].isalpha() for line in lines)
    return len(lines) >= (2 if after_a_list else FEWEST_LISTED) and odd + wrapped < len(lines) / 10


def layout_after(present: Source, text: str) -> str:
    """A list that follows a list is read as one too, or the model would unlearn where an example starts and ends."""
    is_list = present.settings.layout == "lines" and looks_like_a_list(text, after_a_list=True)
    return "lines" if is_list else DEFAULT_DATA.layout


@dataclass(frozen=True, eq=False)
class Lines(Packed, FromText):
    asked_with = "examples"

    @cached_property
    def keys(self) -> list[str]:
        return lines_of(self.text)

    @cached_property
    def characters(self) -> str:
        return characters_in(self.text).replace("\n", "")

    @property
    def special(self) -> tuple[str, ...]:
        return START, END

    @property
    def about(self) -> Words:
        return ABOUT.filled(**self.counts)

    @property
    def held_out_text(self) -> str:
        return "\n".join(self.keys[index] for index in self.scored_indices)

    @cached_property
    def training_text(self) -> str:
        return "\n".join(["", *(self.keys[index] for index in self.training_indices), ""])

    def encoded(self, indices: Sequence[int]) -> Examples:
        return self._examples([self.keys[index] for index in indices])

    def _examples(self, lines: list[str]) -> Examples:
        targets, ends = self.vocabulary.encode_each(lines)
        targets[ends] = self.vocabulary.numbers[END]
        return Examples.of(targets, ends, self.vocabulary.numbers[START], np.ones(len(targets), bool))

    def _sample(self, length: int, wanted: int) -> Batch:
        """Counted in characters, so that every tokenizer is scored on the same lines."""
        scored = self._scored
        characters = np.cumsum(self.vocabulary.lengths[scored.targets])[scored.starts + scored.lengths - 1]
        chosen = replace(scored, lengths=scored.lengths[: np.searchsorted(characters, wanted) + 1])
        return chosen.in_pieces(length).in_order(length)

    @property
    def needed_window(self) -> int:
        """Where long lines may be split, a few of them do not make every window long."""
        return self._usual_length if self.settings.long_lines == "split" else super().needed_window

    @property
    def _usual_length(self) -> int:
        return int(np.sort(self.lengths)[len(self.lengths) * 9 // 10])

    def check_window(self, length: int) -> None:
        if self.settings.long_lines == "refuse" and (needed := self.needed_window) > length:
            could_fit = needed <= LONGEST_WINDOW
            raise Refusal(
                "line_past_window" if could_fit else "line_past_limit",
                count=int((self.lengths > (length if could_fit else LONGEST_WINDOW)).sum()),
                line=self.text.split("\n").index(self.keys[self.lengths.argmax()]) + 1,
                needed=needed,
                window=length,
                limit=LONGEST_WINDOW,
                details=needed if could_fit else min(self._usual_length, LONGEST_WINDOW),  # the window to offer
            )

    def test_windows(self, text: str, context: int) -> Batch:
        if not text:
            raise Refusal("test_too_short")
        return self._examples(lines_of(text)).in_pieces(context).in_order(context)

    def unreadable_in(self, text: str) -> list[str]:
        return super().unreadable_in(text.replace("\n", ""))

    @property
    def first_prompt(self) -> str:
        return self.vocabulary.beginning(self.keys[0], 3)

    @property
    def sample_prompt(self) -> str:
        return ""

    def can_read(self, _prompt: str) -> bool:
        return True  # even an empty one has the start token

    def framed(self, prompt: str) -> tuple[tuple[str, ...], str, tuple[str, ...]]:
        return (START,), prompt.rpartition("\n")[2], ()  # no example sees another

    @cached_property
    def longest_writing(self) -> int:
        return 2 * max(map(len, self.keys))
