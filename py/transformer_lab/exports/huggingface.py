"""The model as a GPT-2 or a Llama, in the files that Hugging Face Transformers loads with no custom code."""

import io
import json
from typing import Any

from ..data.text import REPLACEMENTS
from ..data.vocabulary import UNK_TOKEN, Vocabulary
from ..experiment.experiment import Experiment, Snapshot
from ..model.config import ModelConfig
from .safetensors import safetensors
from .stock_models import stock_model

UNKNOWN = "<unk>"


def weights_file(experiment: Experiment, shown: Snapshot) -> bytes:
    """Any model's tensors, under the lab's own names, with what it takes to read them."""
    notes = {
        "recipe": experiment.recipe.settings,
        "vocabulary": experiment.source.vocabulary.symbols,
        "step": shown.step,
    }
    return safetensors(experiment.config.unflatten(shown.weights), {name: json.dumps(notes[name]) for name in notes})


def huggingface_zip(experiment: Experiment, shown: Snapshot) -> bytes:
    """The same model gives the same bytes, on any system and at any time."""
    import zipfile

    config, model = experiment.config, stock_model(experiment.config)
    documents = {
        "config.json": model.config(config) | _common_config(config) | {"transformer_lab_step": shown.step},
        # As in the lab, UNK is never written, and top-k is off unless it is asked for: theirs would be 50.
        "generation_config.json": {"suppress_tokens": [UNK_TOKEN], "top_k": 0},
        "tokenizer.json": _tokenizer(experiment.source.vocabulary),
        "tokenizer_config.json": _tokenizer_config(config),
    }
    files = {name: (json.dumps(fields, indent=2) + "\n").encode() for name, fields in documents.items()}
    tensors = model.tensors(config, config.unflatten(shown.weights))
    files["model.safetensors"] = safetensors(tensors, {"step": str(shown.step)})
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # a plain Unix file that all may read
            archive.writestr(entry, content)
    return buffer.getvalue()


def _common_config(config: ModelConfig) -> dict[str, Any]:
    return {
        "vocab_size": config.vocabulary,
        "tie_word_embeddings": config.tied,
        "attn_implementation": "eager",  # the fused kinds cannot give their attention weights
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
        "padding_side": "left",  # so that every prompt of a batch ends where the new text begins
        "truncation_side": "left",  # the model reads the end of a long prompt
    }
