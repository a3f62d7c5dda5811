"""The model as a GPT-2, in the files that Hugging Face Transformers loads with no custom code."""

import io
import json
from typing import Any

import numpy as np

from ..data.text import REPLACEMENTS
from ..data.vocabulary import UNK_TOKEN, Vocabulary
from ..model.config import Array, ModelConfig, Tensors, part, within
from ..model.layers import LAYER_NORM_EPSILON

UNKNOWN = "<unk>"


def huggingface_zip(config: ModelConfig, weights: Array, vocabulary: Vocabulary) -> bytes:
    """The same model gives the same bytes, on any system and at any time."""
    import zipfile

    documents = {
        "config.json": _config(config),
        "generation_config.json": {"suppress_tokens": [UNK_TOKEN]},  # as in the lab, UNK is never written
        "tokenizer.json": _tokenizer(vocabulary),
        "tokenizer_config.json": _tokenizer_config(config),
    }
    files = {name: (json.dumps(fields, indent=2) + "\n").encode() for name, fields in documents.items()}
    files["model.safetensors"] = _safetensors(gpt2_tensors(config, config.unflatten(weights)))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # a plain Unix file that all may read
            archive.writestr(entry, content)
    return buffer.getvalue()


def gpt2_tensors(config: ModelConfig, w: Tensors) -> Tensors:
    """Our tensors under GPT-2's names. Its blocks hold matrices as (inputs, outputs) too; its head does not."""
    body = {"wte.weight": w["embed.token"], "wpe.weight": w["embed.position"]}
    for layer in range(config.layers):
        body |= within(f"h.{layer}", _block(part(f"blocks.{layer}", w), config.width))
    body |= {"ln_f.weight": w["ln_final.gain"], "ln_f.bias": w["ln_final.bias"]}
    return within("transformer", body) | {"lm_head.weight": w["unembed"].T}


def _block(w: Tensors, width: int) -> Tensors:
    layers = {  # (weight, bias); our attention has no biases
        "ln_1": (w["ln1.gain"], w["ln1.bias"]),
        "attn.c_attn": (np.hstack([w["attn.query"], w["attn.key"], w["attn.value"]]), np.zeros(3 * width)),
        "attn.c_proj": (w["attn.output"], np.zeros(width)),
        "ln_2": (w["ln2.gain"], w["ln2.bias"]),
        "mlp.c_fc": (w["ff.up"], w["ff.up_bias"]),
        "mlp.c_proj": (w["ff.down"], w["ff.down_bias"]),
    }
    tensors: Tensors = {}
    for name, (weight, bias) in layers.items():
        tensors |= within(name, {"weight": weight, "bias": bias})
    return tensors


def _safetensors(tensors: Tensors) -> bytes:
    """Eight bytes that give the header's length, the JSON header, then all the numbers end to end."""
    header: dict[str, Any] = {"__metadata__": {"format": "pt"}}
    numbers = bytearray()
    for name, tensor in tensors.items():
        start = len(numbers)
        numbers += tensor.astype("<f4").tobytes()
        header[name] = {"dtype": "F32", "shape": tensor.shape, "data_offsets": (start, len(numbers))}
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)  # aligns the numbers, for readers that map the file into memory
    return len(text).to_bytes(8, "little") + text + numbers


def _config(config: ModelConfig) -> dict[str, Any]:
    return {
        "model_type": "gpt2",
        "architectures": ["GPT2LMHeadModel"],
        "vocab_size": config.vocabulary,
        "n_positions": config.context,
        "n_layer": config.layers,
        "n_embd": config.width,
        "n_head": config.heads,
        "n_inner": config.ff,
        "activation_function": "relu",
        "layer_norm_epsilon": LAYER_NORM_EPSILON,
        "tie_word_embeddings": False,
        "attn_implementation": "eager",  # the fused kinds cannot give their attention weights
        "embd_pdrop": 0.0,
        "attn_pdrop": 0.0,
        "resid_pdrop": 0.0,
        "bos_token_id": None,
        "eos_token_id": None,
    }


def _tokenizer(vocabulary: Vocabulary) -> dict[str, Any]:
    """Clean the text as `data.text.clean` does, cut it into code points, and look each one up."""
    replacements = [{"type": "Replace", "pattern": {"String": old}, "content": new} for old, new in REPLACEMENTS]
    tokens = {symbol: token for token, symbol in enumerate([UNKNOWN, *vocabulary.characters])}
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Sequence", "normalizers": [*replacements, {"type": "NFC"}]},
        "pre_tokenizer": {"type": "Split", "pattern": {"Regex": r"[\s\S]"}, "behavior": "Isolated", "invert": False},
        "model": {"type": "WordLevel", "vocab": tokens, "unk_token": UNKNOWN},
        "decoder": {"type": "Fuse"},
    }


def _tokenizer_config(config: ModelConfig) -> dict[str, Any]:
    return {
        "tokenizer_class": "PreTrainedTokenizerFast",
        "unk_token": UNKNOWN,
        "pad_token": UNKNOWN,
        "split_special_tokens": True,  # a text that spells out "<unk>" is five characters
        "clean_up_tokenization_spaces": False,
        "model_input_names": ["input_ids", "attention_mask"],  # GPT-2 would add token type ids to its embeddings
        "model_max_length": config.context,
        "truncation_side": "left",  # the model reads the end of a long prompt
    }
