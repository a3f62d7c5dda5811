"""Refusals: a code with values, worded in both languages by one table."""

from functools import partial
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


def _spelled(value: object, language: str) -> object:
    if isinstance(value, Words):
        return value.in_language(language)
    return f"{value:,}" if type(value) is int else value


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
        return MESSAGES[self.code].say(language, **self.values)


MESSAGES = {
    # One value
    "whole_number": Words(
        "{field} must be a whole number from {low} to {high}, not {value}.",
        "{field}应为 {low} 到 {high} 之间的整数，而不是 {value}。",
    ),
    "number": Words(
        "{field} must be a number from {low} to {high}, not {value}.",
        "{field}应为 {low} 到 {high} 之间的数，而不是 {value}。",
    ),
    "flag": Words("{field} must be true or false, not {value}.", "{field}应为 true 或 false，而不是 {value}。"),
    "choice": Words("{field} must be one of {choices}, not {value}.", "{field}应为 {choices} 之一，而不是 {value}。"),
    "text": Words("{field} must be text, not {value}.", "{field}应为文本，而不是 {value}。"),
    "too_long": Words(
        "{field} is longer than the limit of {limit} characters. Shorten it.",
        "{field}超过了 {limit} 个字符的上限，请删短一些。",
    ),
    "broken_character": Words(
        "{field} holds half of a character (a lone surrogate) at position {position}. Delete or retype it.",
        "{field}的第 {position} 个字符不完整（孤立的代理码），请删除或重新输入。",
    ),
    "list": Words(
        "{field} must be a list of {low} to {high} items, not {value}.",
        "{field}应为含 {low} 到 {high} 项的列表，而不是 {value}。",
    ),
    "record": Words("{field} must be a set of named fields, not {value}.", "{field}应为一组字段，而不是 {value}。"),
    "missing_field": Words("The field {field} is missing.", "缺少字段 {field}。"),
    "unknown_field": Words(
        "{field} is not a field that the lab knows. Known here: {known}.",
        "无法识别字段 {field}。这里可用的有：{known}。",
    ),
    "repeated_field": Words("The field {field} appears twice.", "字段 {field} 出现了两次。"),
    "array": Words(
        "{field} must be base64 float32 numbers of shape {shape}.", "{field} 应为形状 {shape} 的 base64 float32 数组。"
    ),
    "array_range": Words(
        "{field} holds NaN, infinity or a number out of range.", "{field} 含有 NaN、无穷大或超出范围的数。"
    ),
    "inconsistent": Words("{field} does not agree with {other}.", "{field} 与 {other} 不一致。"),
    # Files
    "file_too_large": Words(
        "This file is larger than the limit of {limit} MiB. Choose a smaller one.",
        "文件超过了 {limit} MiB 的上限，请选择小一些的文件。",
    ),
    "wrong_encoding": Words(
        "This file is not {encoding} text. Choose its encoding (GB18030, Big5, UTF-16), or save it again as UTF-8.",
        "这个文件不是 {encoding} 文本。请选择它的编码（GB18030、Big5、UTF-16），或将它另存为 UTF-8。",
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
    "unknown_encoding": Words(
        "{encoding} is not a known encoding. Try utf-8, gb18030, big5 or utf-16.",
        "无法识别编码 {encoding}。可以试试 utf-8、gb18030、big5 或 utf-16。",
    ),
    "not_json": Words(
        "This file is cut off or is not JSON (line {line}, column {column}). Choose a complete .json file.",
        "这个文件不完整或不是 JSON（第 {line} 行，第 {column} 列）。请选择完整的 .json 文件。",
    ),
    "json_not_utf8": Words(
        "This file is not UTF-8 JSON. Choose a .json file, saved as UTF-8.",
        "这个文件不是 UTF-8 编码的 JSON。请选择以 UTF-8 保存的 .json 文件。",
    ),
    "json_too_complex": Words(
        "Near {field}, this file is nested more deeply or has more entries than any file of the lab. Choose another.",
        "这个文件在 {field} 附近嵌套过深或条目过多，不是本实验室的文件。请另选一个。",
    ),
    "not_an_experiment": Words(
        "This is not an experiment file: its “format” field is missing or wrong. Choose a file made with Save.",
        "这不是实验文件：format 字段缺失或不对。请选择用“保存”得到的文件。",
    ),
    "newer_file": Words(
        "This experiment has format version {version}; this lab reads up to {newest}. Open it in a newer lab.",
        "这个实验的格式版本是 {version}，本实验室最高支持 {newest}。请用更新的版本打开。",
    ),
    "decomposed_text": Words(
        "The characters in {field} have been split into parts (Unicode NFD), as some editors do when they save.",
        "{field} 中的字符被分解了（Unicode NFD），有些编辑器保存文件时会这样做。",
    ),
    "damaged_file": Words(
        "This experiment file is damaged. {reason} Open another copy of it.",
        "这个实验文件已损坏。{reason}请打开另一份副本。",
    ),
    # Corpus and model
    "corpus_too_short": Words(
        "The corpus is too short: {length} characters, and it needs at least {limit}. Add more text.",
        "语料太短：只有 {length} 个字符，至少需要 {limit} 个。请多加一些文字。",
    ),
    "corpus_too_uniform": Words(
        "The corpus needs at least 2 distinct characters. Add more varied text.",
        "语料至少需要 2 种不同的字符。请加入别的文字。",
    ),
    "corpus_too_varied": Words(
        "The corpus has {count} distinct characters; the limit is {limit}. Use a part of it.",
        "语料有 {count} 种不同的字符，上限是 {limit} 种。请只用其中一部分。",
    ),
    "corpus_and_puzzle": Words("Give a corpus or a puzzle, not both.", "语料和谜题只能二选一。"),
    "heads_do_not_divide": Words(
        "Heads ({heads}) must divide the width ({width}). Change the heads or the width.",
        "注意力头数（{heads}）必须能整除宽度（{width}）。请修改头数或宽度。",
    ),
    "window_past_context": Words(
        "The window ({window}) is longer than the context ({context}). Shorten the window or lengthen the context.",
        "训练窗口（{window}）比上下文（{context}）还长。请缩短窗口或加长上下文。",
    ),
    "window_past_corpus": Words(
        "The window ({window}) must be shorter than the corpus ({length} characters). Shorten the window or add text.",
        "训练窗口（{window}）必须比语料（{length} 个字符）短。请缩短窗口或增加文字。",
    ),
    "puzzle_window": Words(
        "This puzzle's problems need a window of {window}. Set the window to {window}.",
        "这个谜题需要长度为 {window} 的训练窗口。请把窗口设为 {window}。",
    ),
    "warmup_past_horizon": Words(
        "The warm-up ({warmup}) must end before the horizon ({horizon}). Shorten the warm-up.",
        "预热步数（{warmup}）必须小于衰减终点（{horizon}）。请缩短预热。",
    ),
    "too_many_parameters": Words(
        "This model would have {count} parameters; the limit is {limit}. Lower the width, layers or feed-forward.",
        "这个模型将有 {count} 个参数，上限是 {limit} 个。请减小宽度、层数或前馈宽度。",
    ),
    "too_much_memory": Words(
        "Training would need about {needed} MiB of memory; the limit is {limit} MiB. Lower the batch or the window.",
        "训练约需 {needed} MiB 内存，上限是 {limit} MiB。请减小批大小或训练窗口。",
    ),
    # Commands
    "too_many_steps": Words(
        "An experiment trains for at most {limit} steps, and this one has {left} left. Train fewer steps, or rebuild.",
        "一个实验最多训练 {limit} 步，现在还剩 {left} 步。请减少步数，或重建模型。",
    ),
    "too_many_runs": Words(
        "The log of {limit} runs is full. Train on with the last run's settings, or rebuild.",
        "训练日志已满（{limit} 次）。请沿用上一次的设置继续训练，或重建模型。",
    ),
    "diverged": Words(
        "Training diverged, so the run stopped at step {step}, the last good one. Lower the learning rate.",
        "训练发散了，已停在最后一个正常的第 {step} 步。请调低学习率。",
    ),
    "overflow": Words(
        "These weights are so large that the model's numbers overflow. Undo, or rebuild.",
        "权重过大，模型的计算溢出了。请撤销或重建。",
    ),
    "bad_weights": Words(
        "{field} would hold NaN or infinity, so the edit was dropped. Use finite numbers.",
        "{field} 将含有 NaN 或无穷大，这次修改已被放弃。请使用有限的数。",
    ),
    "empty_prompt": Words("The prompt is empty. Type at least one character.", "输入为空，请至少输入一个字符。"),
    "test_too_short": Words(
        "The test text is too short. Give at least 2 characters.", "测试文本太短，请至少输入 2 个字符。"
    ),
    "unknown_characters": Words(
        "The model has never seen these characters ({count}): {characters}. Remove them from the test text.",
        "模型没有见过这些字符（{count} 种）：{characters}。请把它们从测试文本中删去。",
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
    "not_a_puzzle": Words("This experiment is not a puzzle. Open one first.", "当前实验不是谜题，请先打开一个。"),
    "bad_problem": Words(
        "That is not a problem of this puzzle. Type {form}, such as {example}.",
        "这不是本谜题的题目。请输入{form}，例如 {example}。",
    ),
    "not_in_console": Words(
        "Undo is not available inside the console. Use the Undo button.", "控制台里不能撤销，请使用“撤销”按钮。"
    ),
    # Lessons and handouts
    "not_a_lesson": Words(
        "This is not a lesson file: its “format” field must be “{format}”.",
        "这不是课程文件：format 字段应为“{format}”。",
    ),
    "damaged_lesson": Words("This lesson file has a mistake. {reason}", "这个课程文件有误。{reason}"),
    "lesson_name": Words(
        "{field} must be a name of up to 40 small letters, digits, - or _, starting with a letter, not {value}.",
        "{field} 应为以字母开头的名字（最多 40 个小写字母、数字、- 或 _），而不是 {value}。",
    ),
    "lesson_measures": Words(
        "{field} must be a set of at most {limit} named measures.", "{field} 应为一组有名字的测量，最多 {limit} 项。"
    ),
    "lesson_value": Words(
        "{field} uses the value {name}, which has not been measured by then.", "{field} 用到了此时还没测量的值 {name}。"
    ),
    "lesson_id_taken": Words(
        "A built-in lesson has the id “{id}”. Give yours another.", "内置课程已经用了“{id}”这个 id，请另取一个。"
    ),
    "lesson_needs": Words(
        "First use “{switch}”, under “What if…”, with the other switches off.",
        "请先在“如果……”一栏里使用“{switch}”，并关掉其他开关。",
    ),
    "lesson_moved_on": Words(
        "The lesson is not at that step now. Open it in the Lessons tab.", "课程现在不在这一步。请到“课程”页打开它。"
    ),
    "prediction_locked": Words("The run has begun, so the prediction stands.", "实验已经开始，预测不能再改。"),
    "damaged_handout": Words(
        "The teacher's experiment in this page is damaged, so the ordinary lab has opened. Ask for another copy.",
        "这个网页里老师准备的实验已损坏，现在打开的是普通的实验室。请向老师再要一份。",
    ),
    # The command line
    "usage": Words("{reason} (--help lists the options.)", "命令写法有误：{reason}（--help 会列出所有选项。）"),
    "in_file": Words("{file}: {reason}", "{file}：{reason}"),
    "no_such_file": Words("There is no such file or folder. Check the path.", "没有这个文件或文件夹，请检查路径。"),
    "no_permission": Words(
        "Permission was denied. Change the permissions, or use another path.", "没有权限。请修改权限，或换一个路径。"
    ),
    "not_a_file": Words("This is a folder or a device. Name a file.", "这是文件夹或设备，请指定一个文件。"),
    "not_a_folder": Words("This is a file. Name a folder.", "这是一个文件，请指定文件夹。"),
    "disk_full": Words("The disk is full. Free some space, or write elsewhere.", "磁盘已满。请清理空间，或写到别处。"),
    "broken_pipe": Words("The output was closed before all of it was written.", "输出还没写完就被关闭了。"),
    "system_error": Words("The system refused: {reason}.", "系统拒绝了这个操作：{reason}。"),
    "unexpected": Words("The command failed unexpectedly: {error}", "命令意外出错：{error}"),
    "file_exists": Words(
        "This file already exists. Choose another name, or add --force to replace it.",
        "这个文件已存在。请换一个名字，或加上 --force 来替换它。",
    ),
    "kept_elsewhere": Words(
        "Another program wrote or locked this file meanwhile, so it was left alone. The result is in {file}.",
        "其间有别的程序写入或锁定了这个文件，因此没有改动它。结果保存在 {file}。",
    ),
    "needs_out": Words("Say where to write the result, with --out.", "请用 --out 指定结果写到哪里。"),
    "one_source": Words(
        "Give exactly one of a corpus file, --example NAME and --resume FILE.",
        "语料文件、--example 和 --resume 三者必须且只能给出一个。",
    ),
    "fixed_on_resume": Words(
        "{option} cannot change once a model is built. With --resume, only these can: {tunable}.",
        "模型建好后不能再改 {option}。使用 --resume 时只能修改：{tunable}。",
    ),
    "interrupted": Words("Interrupted.", "已中断。"),
    "stopped": Words(
        "Stopped at step {step}, with {left} to go, and saved in {file}. Go on with --resume.",
        "已停在第 {step} 步（还剩 {left} 步），并保存到 {file}。可用 --resume 继续。",
    ),
    "steps_kept": Words("{reason} The finished steps were saved.", "{reason}已完成的步数已保存。"),
    "test_not_used": Words(
        "{name} does not use a test text. Leave it out, or put --out before a file to write.",
        "{name} 用不到测试文本。请去掉它；如果那是要写入的文件，请在前面加上 --out。",
    ),
    "nothing_to_collect": Words("No files were found there. Check the folder.", "没有找到任何文件，请检查文件夹。"),
    "no_page": Words(
        "This copy of the lab has no index.html. Install it again, or run build.py.",
        "这份实验室缺少 index.html。请重新安装，或运行 build.py。",
    ),
    "no_browser": Words("No browser was found. Open {file} yourself.", "没有找到浏览器，请自行打开 {file}。"),
}
