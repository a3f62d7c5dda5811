"""Refusals about disturbing a forward pass."""

from ..words import Words

MESSAGES = {
    "no_attention": Words(
        "A model with no layers has no attention: it predicts from the last token alone. Rebuild with a layer or more.",
        "层数为 0 的模型没有注意力，它只根据最后一个词元来预测。请至少用一层重建。",
    ),
    "bad_hooks": Words(
        'hooks must be a dict from names to functions, such as {{"blocks.0.resid_mid": fn}}.',
        'hooks 应为从名称到函数的字典，例如 {{"blocks.0.resid_mid": fn}}。',
    ),
    "unknown_hook": Words(
        "This model has no activation named {name}. The keys of activations() are the names that it has.",
        "这个模型没有名为 {name} 的激活值。activations() 的键就是可用的名称。",
    ),
    "bad_hook_result": Words(
        "The hook on {name} must return numbers of shape {shape}, or None, but it returned {found}.",
        "{name} 上的钩子应返回形状为 {shape} 的数组或 None，实际返回的是 {found}。",
    ),
}
