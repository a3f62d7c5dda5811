"""The model as a GPT-2 or a Llama, in the files that Hugging Face Transformers loads with no custom code."""

import io
import json
from typing import Any

from ..experiment.experiment import Experiment, Snapshot
from ..model.config import ModelConfig
from .safetensors import safetensors
from .stock_models import stock_model
from .tokenizer_files import special_ids, tokenizer_files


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
    special = special_ids(experiment.vocabulary)
    documents = {
        "config.json": model.config(config) | _common_config(config) | special | {"transformer_lab_step": shown.step},
        # As in the lab, UNK is never written, and top-k is off unless it is asked for: theirs would be 50.
        "generation_config.json": {"suppress_tokens": experiment.vocabulary.unwritten, "top_k": 0}
        | {name: token for name, token in special.items() if token is not None},
        **tokenizer_files(experiment.source, config.context),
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
    }
