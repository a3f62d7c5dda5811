"""What a comparison shows, in words. It claims no more than the seeds and the held-out texts allow."""

from collections.abc import Iterator, Sequence

from ..words import Words
from .groups import Group, Spread, in_bits

WINNER = Words(
    "{name} wins: its best held-out loss is {loss:.3f}, and the next, {other}, has {next:.3f}. "
    "The gap is wider than the spread of their seeds.",
    "{name}胜出：它的最佳留出损失是 {loss:.3f}，其次的{other}是 {next:.3f}。差距大于种子之间的波动。",
)
TIE = Words(
    "No winner between {names}: the difference is within the spread of their seeds.",
    "{names}之间分不出胜负：差距在种子之间的波动范围内。",
)
BEHIND = Words("Clearly behind: {names}.", "明显落后：{names}。")
ONE_SEED = Words(
    "{name} has the lowest held-out loss, {loss:.3f}, but one seed cannot tell skill from luck. "
    "Sweep with several seeds to find a winner.",
    "{name}的留出损失最低，为 {loss:.3f}，但只有一个种子，分不清是实力还是运气。用多个种子做一次扫描才能定胜负。",
)
DIVERGED = Words("Diverged, and so not ranked: {names}.", "发散，因此不参与排名：{names}。")
NOT_HELD_OUT = Words(
    "Not ranked, since no text was held out and a low training loss may be memory alone: {names}.",
    "没有留出文本，而训练损失低可能只是死记，因此不参与排名：{names}。",
)
NONE_HELD_OUT = Words(
    "No text was held out, and a low training loss may be memory alone, so these runs are not ranked.",
    "没有留出文本，而训练损失低可能只是死记，所以这些运行不排名。",
)
SEES_ANSWERS = Words(
    "Not ranked, since without a causal mask a model sees its answers: {names}.",
    "没有因果掩码的模型能看到答案，因此不参与排名：{names}。",
)
OTHER_TEXTS = Words(
    "These runs were scored on {count} different held-out texts. None is ranked against a run on another text.",
    "这些运行是在 {count} 份不同的留出文本上评分的，不同文本上的运行互不排名。",
)
ONE_TEXT = Words("Of {names}, which share one:", "在共用一份留出文本的{names}之中：")
OTHER_WINDOWS = Words(
    "Their windows differ, so they were scored on different samples of the held-out text.",
    "它们的窗口不同，所以评分用的是留出文本的不同抽样。",
)
IN_BITS = Words(
    "The tokenizers differ, so means and rankings are in bits per character. "
    "A gap under {bits} between two of them decides nothing.",
    "分词方式不同，所以平均值和排名都按每字符比特数计。两种分词方式之间不到 {bits} 的差距不算数。",
)
TOKENIZER_NOISE = 0.03  # bits: two tokenizers' windows begin at other characters, whatever the seed
MOST_NAMED = 6


def is_ranked(group: Group) -> bool:
    return group.best is not None and not group.diverged and bool(group.first.settings["causal"])


def rivals(groups: Sequence[Group]) -> list[list[Group]]:
    """For each held-out text, the groups that may be ranked on it, best first."""
    by_text: dict[str | None, list[Group]] = {}
    for group in filter(is_ranked, groups):
        by_text.setdefault(group.first.held_out_key, []).append(group)
    return [sorted(own, key=lambda group: _best(group).mean) for own in by_text.values()]


def beats(one: Group, other: Group) -> bool:
    """Both have several seeds, their ranges are apart, and the gap between the means is wider than either range."""
    mine, theirs = _best(one), _best(other)
    noise = TOKENIZER_NOISE if one.first.tokenizer_key != other.first.tokenizer_key else 0
    widest = max(mine.high - mine.low, theirs.high - theirs.low, noise)
    return min(len(one.ended), len(other.ended)) > 1 and mine.high < theirs.low and theirs.mean - mine.mean > widest


def winners(groups: Sequence[Group]) -> list[str]:
    return [first.name for first, *rest in rivals(groups) if rest and all(beats(first, other) for other in rest)]


def verdict(groups: Sequence[Group]) -> Iterator[Words]:
    if in_bits(run for group in groups for run in group.runs):
        yield IN_BITS.filled(bits=TOKENIZER_NOISE)
    texts = {group.first.held_out_key for group in groups}
    if several_texts := len(texts - {None}) > 1:
        yield OTHER_TEXTS.filled(count=len(texts - {None}))
    for ranked in rivals(groups):
        if several_texts and len(ranked) > 1:
            yield ONE_TEXT.filled(names=_listed(ranked))
        yield from _among(ranked)
    left_out = {
        DIVERGED: [group for group in groups if group.diverged],
        SEES_ANSWERS: [group for group in groups if not group.first.settings["causal"]],
        NOT_HELD_OUT: [group for group in groups if group.first.held_out_key is None and len(texts) > 1],
    }
    yield from (sentence.filled(names=_listed(own)) for sentence, own in left_out.items() if own)
    if texts == {None} and len(groups) > 1:
        yield NONE_HELD_OUT


def _among(ranked: list[Group]) -> Iterator[Words]:
    first, *rest = ranked
    if not rest:
        return
    level = [other for other in rest if not beats(first, other)]
    if not level:
        values = {"loss": _best(first).mean, "next": _best(rest[0]).mean}
        yield WINNER.filled(name=_listed([first]), other=_listed(rest[:1]), **values)
    elif any(len(group.ended) == 1 for group in (first, *level)):
        yield ONE_SEED.filled(name=_listed([first]), loss=_best(first).mean)
    else:
        yield TIE.filled(names=_listed([first, *level]))
    if level and (behind := [other for other in rest if beats(first, other)]):
        yield BEHIND.filled(names=_listed(behind))
    if len({tuple(group.first.settings[name] for name in ("window", "batch")) for group in ranked}) > 1:
        yield OTHER_WINDOWS


def _best(group: Group) -> Spread:
    assert group.best
    return group.best


def _listed(groups: Sequence[Group]) -> Words:
    names = [f"“{group.name}”" for group in groups[:MOST_NAMED]] + ["…"] * (len(groups) > MOST_NAMED)
    return Words(" and ".join(filter(None, (", ".join(names[:-1]), names[-1]))), "、".join(names))
