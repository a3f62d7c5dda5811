"""Refusals about a file or a table of questions and answers."""

from ..words import Words

MESSAGES = {
    "no_pairs_in_file": Words(
        "No questions and answers were found. Give a CSV or TSV file whose columns are headed “question” and "
        "“answer”, or JSON Lines.",
        "没有找到问答。请提供表头为“问题”和“答案”的 CSV 或 TSV 文件，或 JSON Lines 文件。",
    ),
    "no_pairs_typed": Words(
        "The table is empty. Type a question and its answer, or import a file.",
        "表格是空的。请输入一组问答，或导入文件。",
    ),
    "too_many_pairs": Words(
        "There are more than {limit} pairs, which is the limit. Use a part of them.",
        "问答超过了 {limit} 组的上限。请只用其中一部分。",
    ),
    "pair_lacks": Words(
        "Line {line} has no {side}. Fill it in, or delete that line.", "第 {line} 行缺少{side}。请填写，或删去这一行。"
    ),
    "pair_cells": Words(
        "Line {line} has {count} cells, where {expected} were expected. Put a text that holds the separator in "
        "double quotes, and head the columns “question” and “answer”.",
        "第 {line} 行有 {count} 格，应为 {expected} 格。"
        "含有分隔符的文字请用英文双引号括起来，并用“问题”和“答案”作表头。",
    ),
    "pair_quotes": Words(
        "Line {line} has a quoted cell that does not end where it should. Inside one, write a quotation mark twice.",
        "第 {line} 行带引号的单元格没有正确结束。单元格里的双引号请写两遍。",
    ),
    "pair_held_out": Words(
        "Line {line} gives {value} for whether it is held out. Write true or false.",
        "第 {line} 行的“留出”是 {value}。请写 true 或 false。",
    ),
    "pairs_not_json": Words(
        "The record that begins on line {line} is not a JSON object. Look for a missing quote, comma or brace, "
        "or for 'single quotes' where JSON needs double ones.",
        "从第 {line} 行开始的记录不是 JSON 对象。请检查是否缺少引号、逗号或花括号，或把双引号写成了单引号。",
    ),
    "pair_fields": Words(
        "Line {line} has the fields {fields}. It needs question and answer, prompt and completion, or messages.",
        "第 {line} 行的字段是 {fields}。需要 question 和 answer、prompt 和 completion，或者 messages。",
    ),
    "pair_not_text": Words(
        "Line {line} has a question or an answer that is not text. Make it text, or delete that line.",
        "第 {line} 行的问题或答案不是文字。请改成文字，或删去这一行。",
    ),
    "pair_several": Words(
        "Line {line} has a list of several questions or answers. Keep one, or give each pair a line of its own.",
        "第 {line} 行列出了多个问题或答案。请只保留一个，或让每组问答各占一行。",
    ),
    "pair_no_turn": Words(
        "Line {line} has no user's message with the assistant's after it. Add one, or delete that line.",
        "第 {line} 行没有“user 提问、assistant 回答”的一轮对话。请补上，或删去这一行。",
    ),
    "no_merges": Words(
        "This model has learnt no merges. Rebuild it on a text, with the BPE tokenizer.",
        "这个模型没有学过合并。请选择 BPE 分词方式，用一段文字重建。",
    ),
}
