"""Refusals about the lab's state."""

from ..words import Words

MESSAGES = {
    "bad_weights": Words(
        "{field} would hold NaN or infinity, so the edit was dropped. Use finite numbers.",
        "{field} 将含有 NaN 或无穷大，这次修改已被放弃。请使用有限的数。",
    ),
    "abandoned": Words("Stopped before the end. Nothing was changed.", "已中途停止，没有做任何更改。"),
    "nothing_to_undo": Words("There is nothing to undo.", "没有可以撤销的更改。"),
    "no_evaluation": Words("No test text has been scored yet. Score one first.", "还没有评估过测试文本，请先评估。"),
    "no_snapshot": Words(
        "There is no snapshot of step {step}. Pick a step on the timeline.",
        "没有第 {step} 步的快照。请在时间轴上选一步。",
    ),
    "no_best": Words(
        "No best held-out step is kept. Train on a puzzle, or on a corpus of {limit} characters or more.",
        "没有保留留出集上的最佳步。请用谜题或不少于 {limit} 个字符的语料训练。",
    ),
    "not_in_console": Words(
        "Undo is not available inside the console. Use the Undo button.", "控制台里不能撤销，请使用“撤销”按钮。"
    ),
}
