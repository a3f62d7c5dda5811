"""Refusals about exporting a model."""

from ..words import Words

MESSAGES = {
    "no_stock_model": Words(
        "Hugging Face has no stock model like this one. The nearest is {nearest}, which does not allow {settings}. "
        "Rebuild in the GPT-2 or Llama family, or export the weights alone as model.safetensors.",
        "Hugging Face 没有与这个模型对应的现成结构。最接近的是 {nearest}，但它不允许 {settings}。"
        "请按 GPT-2 或 Llama 家族重建，或者只把权重导出为 model.safetensors。",
    ),
}
