"""Refusals about turning a file's bytes into text."""

from ..words import Words

MESSAGES = {
    "wrong_encoding": Words(
        "This file is not {encoding} text. Choose its encoding ({others}), or save it again as UTF-8.",
        "这个文件不是 {encoding} 文本。请选择它的编码（{others}），或将它另存为 UTF-8。",
    ),
    "nul_in_text": Words(
        "This file is not {encoding} text: it holds NUL characters, as UTF-16 and binary files do. "
        "Choose its encoding, or remove them.",
        "这个文件不是 {encoding} 文本：其中有 NUL 字符，UTF-16 和二进制文件才会这样。请选择它的编码，或删去这些字符。",
    ),
    "not_plain_text": Words(
        "This is a PDF or an office document, not UTF-8 text. Copy its text, or save it as a UTF-8 .txt file.",
        "这是 PDF 或办公文档，不是 UTF-8 文本。请复制其中的文字，或另存为 UTF-8 的 .txt 文件。",
    ),
    "experiment_for_text": Words(
        "This is a saved experiment, not a text. Name a text file; to train the experiment on, use --resume.",
        "这是保存的实验，不是文本。请指定文本文件；要接着训练这个实验，请用 --resume。",
    ),
    "lesson_for_text": Words(
        "This is a lesson file, not a text. Load it in the page's Lessons tab.",
        "这是课程文件，不是文本。请在页面的“课程”标签页中载入它。",
    ),
    "unknown_encoding": Words(
        "{encoding} is not a known encoding. Try one of {others}.",
        "无法识别编码 {encoding}。可以试试 {others}。",
    ),
    "file_name_for_text": Words(
        "{name} is a file's name, but its contents are needed. In Python, pass "
        'Path(name).read_text(encoding="utf-8"); in the page, import the file.',
        "{name} 是文件名，这里需要的是文件的内容。在 Python 中请传入 "
        'Path(name).read_text(encoding="utf-8")；在页面中请导入这个文件。',
    ),
}
