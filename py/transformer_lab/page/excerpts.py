"""The lines of NumPy behind each stage, cut from the source that is running."""

from functools import cache
from importlib.resources import files
from textwrap import dedent

LAYERS, ATTENTION, NETWORK, ADAM = "model/layers.py", "model/attention.py", "model/network.py", "training/adam.py"
_LAYER_NORM = [(LAYERS, "centred =", "out =")]
_SOFTMAX = (LAYERS, "exps: Array =", "shares: Array =")

# A file, and how the first and the last line begin.
CUTS = {
    "embed": [(LAYERS, "token =", "return token + position")],
    "ln1": _LAYER_NORM,
    "qkv": [(ATTENTION, "q =", "v =")],
    "scores": [(ATTENTION, "# A sum of D products", "scores =")],
    "mask": [(ATTENTION, "def causal_mask", "return"), (ATTENTION, "masked =", "masked =")],
    "softmax": [(ATTENTION, "pattern =", "pattern ="), _SOFTMAX],
    "mix": [(ATTENTION, "z = pattern", "z = z *")],
    "add_attention": [(ATTENTION, "joined =", "out ="), (NETWORK, "resid_mid =", "resid_mid =")],
    "ln2": _LAYER_NORM,
    "feed_forward": [(LAYERS, "hidden =", "out =")],
    "add_feed_forward": [(NETWORK, "ff_out, ff =", "resid_post =")],
    "ln_final": _LAYER_NORM,
    "logits": [(NETWORK, "logits = linear", "logits = linear"), _SOFTMAX],
    "update": [(ADAM, "norm =", "return"), (ADAM, "first =", "return")],
}


@cache
def excerpt(name: str) -> str:
    return "\n\n".join(_cut(*cut) for cut in CUTS[name])


def _cut(path: str, first: str, last: str) -> str:
    lines = files("transformer_lab").joinpath(path).read_text(encoding="utf-8").splitlines()
    start = next(at for at, line in enumerate(lines) if line.lstrip().startswith(first))
    end = next(at for at in range(start, len(lines)) if lines[at].lstrip().startswith(last))
    return f"# {path}:{start + 1}\n" + dedent("\n".join(lines[start : end + 1]))
