"""Refusals about figures in a notebook."""

from ..words import Words

MESSAGES = {
    "unknown_figure_option": Words(
        "This figure has no option {name}. It takes: {known}.", "这张图没有 {name} 这个选项。可用的有：{known}。"
    ),
    "figure_lacks": Words(
        "This model has nothing to draw for {name}={value}. Check the spelling, or leave the option out.",
        "这个模型没有 {name}={value} 可画。请检查拼写，或去掉这个选项。",
    ),
    "only_in_notebook": Words(
        "lab.figure draws in a Jupyter notebook. Here, move the page's own figures with lab.show.",
        "lab.figure 用于在 Jupyter 笔记本中作图。在这里，请用 lab.show 来调整页面上的图。",
    ),
}
