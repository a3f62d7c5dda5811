"""The exported tokenizer and chat template, in stock `tokenizers` and Transformers."""

import random

import pytest
import torch
from tokenizers import Tokenizer

from transformer_lab import Lab

TEXT = "Momo the otter  swims, in 2024's river...\n\t风吹过海面，海面有光。 <end> <unk> UNK Café\n" * 12
PAIRS = [{"question": "who swims?", "answer": "the otter"}, {"question": "海面有<end>?", "answer": "光"}]


@pytest.mark.parametrize("tokenizer", ["characters", "bpe"])
@pytest.mark.parametrize("tuned", [False, True])
def test_unseen_text_gets_the_same_ids(exported, tmp_path, tokenizer, tuned):
    lab, choose = Lab(), random.Random(0)
    lab.rebuild(TEXT, tokenizer=tokenizer)
    if tuned:
        lab.fine_tune(pairs=PAIRS)
    theirs, stock = exported(lab)[1], Tokenizer.from_file(str(tmp_path / "tokenizer.json"))
    pieces = [*TEXT[:90], *TEXT.split(), *"  ?☃😀zZ", "<answer>"]
    for text in ("".join(choose.choices(pieces, k=30)) for _ in range(200)):
        ours = lab.state.experiment.vocabulary.encode(text).tolist()
        assert stock.encode(text).ids == theirs(text)["input_ids"] == ours
    assert stock.decode(stock.encode(TEXT).ids) == TEXT


def test_a_model_of_lines_starts_and_stops_there_too(exported):
    lab = Lab()
    lab.rebuild("anna\nanne\nannie\nbob\n" * 9, layout="lines", learning_rate=0.01)
    lab.train(60)
    model, tokenizer = exported(lab)
    with torch.no_grad():
        shares = model(**tokenizer("an", return_tensors="pt")).logits[0, -1].softmax(-1)
    assert shares.tolist() == pytest.approx(list(lab.probabilities("an").values()), abs=1e-4)
    written = model.generate(**tokenizer("", return_tensors="pt"), max_new_tokens=20, do_sample=False)[0]
    assert tokenizer.decode(written, skip_special_tokens=True) == lab.generate("", temperature=0)
    assert written[-1] == lab.vocabulary.index("<end>")


@pytest.mark.parametrize("kind", ["characters", "bpe"])
def test_the_chat_template_gives_the_labs_answers(exported, kind):
    lab = Lab()
    lab.rebuild(TEXT, tokenizer=kind)
    lab.fine_tune(pairs=PAIRS, learning_rate=0.01, horizon=100)
    lab.train()
    (model, tokenizer), source = exported(lab), lab.state.experiment.source

    def ids(*texts, **options):
        messages = [{"role": role, "content": text} for role, text in zip(("user", "assistant"), texts, strict=False)]
        return tokenizer.apply_chat_template(messages, **options)["input_ids"]

    for index, (question, answer) in enumerate(pair.values() for pair in PAIRS):
        asked = ids(question, add_generation_prompt=True, return_tensors="pt")
        written = model.generate(asked, max_new_tokens=12, do_sample=False)[0, asked.shape[1] :]
        assert tokenizer.decode(written, skip_special_tokens=True).strip() == lab.ask(question) == answer
        assert ids(question, answer)[1:] == source.encoded([index]).targets.tolist()
    assert lab.vocabulary.index("<end>") not in ids(f"a{tokenizer.eos_token}b")
