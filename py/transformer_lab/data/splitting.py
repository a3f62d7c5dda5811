"""Which data is held out, and which is trained on. Neither depends on the seed, the model or the tokenizer."""

import math
import zlib
from collections.abc import Sequence
from itertools import pairwise

from ..limits import MAX_TOKEN_LENGTH, MIN_CORPUS

Span = tuple[int, int]
BLOCK, SHORTEST_BLOCK = 260, 100  # characters; a block is meant to hold the longest window
FEWEST_BLOCKS, MOST_BLOCKS = 4, 100
GOLDEN = (math.sqrt(5) - 1) / 2


def held_out_spans(length: int, how: str) -> list[Span]:
    """A tenth of a text: its end, or a block from the middle of each of many equal parts."""
    total = max(length // 10, MAX_TOKEN_LENGTH + 1)  # so that it has a token to predict
    if how != "spread":
        return [(length - total, length)] if how == "end" else []
    blocks = _block_count(total)
    size = total // blocks
    middles = ((2 * block + 1) * length // (2 * blocks) for block in range(blocks))
    return [(middle - size // 2, middle - size // 2 + size) for middle in middles]


def _block_count(total: int) -> int:
    return max(min(total // BLOCK, MOST_BLOCKS), min(total // SHORTEST_BLOCK, FEWEST_BLOCKS), 1)


def in_blocks(held_out: list[Span]) -> list[Span]:
    """A text's end, in as many blocks as would be spread through it."""
    if len(held_out) > 1:
        return held_out
    [(start, end)] = held_out
    blocks = _block_count(end - start)
    return list(pairwise(start + block * (end - start) // blocks for block in range(blocks + 1)))


def training_spans(length: int, held_out: list[Span], share: float) -> list[Span]:
    """What lies between the held-out spans. A smaller share takes some of those stretches, from all over the text."""
    between = [(start, end) for (_, start), (end, _) in pairwise([(0, 0), *held_out, (length, length)]) if start < end]
    wanted, chosen = max(round(share * sum(end - start for start, end in between)), MIN_CORPUS), []
    for index in sorted(range(len(between)), key=lambda index: index * GOLDEN % 1):
        start, end = between[index]
        if wanted > 0:
            chosen.append((start, min(end, start + wanted)))
        wanted -= end - start
    return sorted(chosen)


def scrambled(keys: Sequence[str]) -> list[str]:
    """Each once, in an order that looks random and depends on nothing but the keys themselves."""
    return sorted(set(keys), key=lambda key: (zlib.crc32(key.encode()) * 0x9E3779B1 % 2**32, key))


def held_out_keys(keys: Sequence[str], how: str, always: bool) -> set[str]:
    """A tenth of the distinct examples, so that duplicates stay on one side."""
    distinct = scrambled(keys) if how == "spread" else list(dict.fromkeys(keys))
    count = 0 if how == "none" else max(len(distinct) // 10, always and len(distinct) > 1)
    return set(distinct[len(distinct) - count :])


def training_keys(keys: Sequence[str], held_out: set[str], share: float) -> set[str]:
    rest = set(keys) - held_out
    return rest if share == 1 else set(scrambled(list(rest))[: math.ceil(share * len(rest))])
