"""Refusals about a pair of prompts for activation patching."""

from ..words import Words

MESSAGES = {
    "patch_no_pair": Words(
        "Patching needs two prompts. Give them as clean and corrupt.",
        "激活替换需要两段输入，请用 clean 和 corrupt 给出。",
    ),
    "patch_lengths": Words(
        "The prompts are {first} and {second} {unit}s long. Patching copies from a position to the same position, "
        "so make them equally long.",
        "两段输入分别有 {first} 个和 {second} 个{unit}。替换是在相同位置之间进行的，请让它们一样长。",
    ),
    "patch_same_tokens": Words(
        "The model reads both prompts as the same {unit}s, so there is nothing to copy. "
        "Make them differ in a character that it knows.",
        "模型把两段输入读成了相同的{unit}，没有可替换的东西。请让它们在模型认识的字上有所不同。",
    ),
    "patch_same_answer": Words(
        "After both prompts the likeliest next {unit} is “{answer}”, so there is no answer to restore. "
        "Change a prompt, or train the model until it tells them apart.",
        "两段输入之后最可能的{unit}都是“{answer}”，没有可恢复的答案。请修改输入，或继续训练，直到模型能区分它们。",
    ),
    "patch_too_long": Words(
        "{name} is {count} {unit}s long, and the model sees only {limit}. Shorten it.",
        "{name}有 {count} 个{unit}，而模型只能看到 {limit} 个。请缩短它。",
    ),
    "patch_no_hook": Words(
        "Your own part does not pass {hook} through its hook, so it cannot be patched. "
        "Hook it as the built-in part does.",
        "你自己的部件没有把 {hook} 交给 hook，所以无法替换。请像内置部件那样调用 hook。",
    ),
}
