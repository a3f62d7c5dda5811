"""Refusals about the experiment's file."""

from ..words import Words

MESSAGES = {
    "array": Words(
        "{field} must be base64 float32 numbers of shape {shape}.", "{field} 应为形状 {shape} 的 base64 float32 数组。"
    ),
    "array_range": Words(
        "{field} holds NaN, infinity or a number out of range.", "{field} 含有 NaN、无穷大或超出范围的数。"
    ),
    "inconsistent": Words("{field} does not agree with {other}.", "{field} 与 {other} 不一致。"),
    "file_too_large": Words(
        "This file is larger than the limit of {limit} MiB. Choose a smaller one.",
        "文件超过了 {limit} MiB 的上限，请选择小一些的文件。",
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
}
