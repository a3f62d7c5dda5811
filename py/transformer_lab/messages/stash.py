"""Refusals about the stash."""

from ..words import Words

MESSAGES = {
    "damaged_stash": Words(
        "This stash entry is damaged, so nothing was restored. Try another entry, or open a saved file.",
        "这条暂存已损坏，没有恢复任何内容。请试试别的条目，或打开保存过的文件。",
    ),
}
