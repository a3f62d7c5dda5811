"""Refusals about one value."""

from ..words import Words

MESSAGES = {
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
}
