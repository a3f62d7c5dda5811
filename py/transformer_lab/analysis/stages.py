"""The forward pass of one character, stage by stage: its vectors, and one component worked out in full.

Every result is the network's own activation. The working beside it is spelled from that stage's inputs.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from ..experiment.experiment import Controls
from ..model.config import Array, part
from ..model.layers import LAYER_NORM_EPSILON
from .predictor import Interventions, Predictor
from .prompt import read_prompt
from .sampling import likeliest_first
from .working import Line, dot, filled, number, summed

CANDIDATES = 12  # of the next character


class Strip(NamedTuple):
    symbol: str
    meaning: str  # the page has the words for it
    values: Array
    axis: str = "width"  # or "head", "hidden", "position", "candidate"; "input" is a width that is summed over


class Stage(NamedTuple):
    strips: list[Strip]  # the last is the stage's output
    component: int  # along the output's axis
    lines: list[Line]
    one_scale: bool = False  # the strips are added, so their colours should compare


class Walk:
    """The selected character's way through the selected layer and head. Subscripts count from 1, as the page does."""

    def __init__(self, predictor: Predictor, controls: Controls, chosen: Mapping[str, int]) -> None:
        """`chosen` names the component to work out on each axis. By default it is the largest."""
        self.reading = read_prompt(predictor, controls)
        self.candidates = likeliest_first(self.reading.probabilities)[:CANDIDATES]
        self._controls, self._config, self._chosen, self._at = controls, predictor.config, chosen, self.reading.query
        self._all, self._all_weights = self.reading.activations, predictor.config.unflatten(predictor.weights)
        self._block = part(f"blocks.{controls.layer}", self._all)
        self._weights = part(f"blocks.{controls.layer}", self._all_weights)

    def embed(self) -> Stage:
        token, position = self._all["embed.token"][self._at], self._all["embed.position"][self._at]
        x = self._all["blocks.0.resid_pre"][self._at]
        return self._added(Strip("e", "token", token), Strip("p", "position", position), Strip("x", "stream", x))

    def ln1(self) -> Stage:
        return self._layer_norm(f"blocks.{self._controls.layer}.ln1", "x", self._block["resid_pre"])

    def qkv(self) -> Stage:
        h, vectors = self._own("ln1.out"), {name: self._of_head(name[0]) for name in ("query", "key", "value")}
        i, sub = self._component("head", np.abs(vectors["query"]))
        column = self._controls.head * len(vectors["query"]) + i  # each head has its own columns
        strips, lines = [], []
        for name, vector in vectors.items():
            formula = f"Σ_{{n}} h_{{n}} × W^{{{name[0].upper()}}}_{{n,{i + 1}}}"
            numbers = dot(h, self._weights[f"attn.{name}"][:, column])
            lines.append(Line(name[0] + sub, formula, numbers, number(vector[i])))
            strips.append(Strip(name[0], name, vector, "head"))
        matrix = Strip(f"W^{{Q}}_{{n,{i + 1}}}", "column", self._weights["attn.query"][:, column], "input")
        return Stage([Strip("h", "normed", h), matrix, *strips], i, lines)

    def scores(self) -> Stage:
        q, scores = self._of_head("q"), self._of_head("scores")
        j, sub = self._component("position", self._of_head("pattern"))
        k = self._block["attn.k"][self._controls.head, j]
        formula = f"(Σ_{{n}} q_{{n}} × k_{{{j + 1},n}}) / √D"
        strips = [
            Strip("q", "query", q, "head"),
            Strip("k" + sub, "thatKey", k, "head"),
            Strip("q × k" + sub, "products", q * k, "head"),
            Strip("s", "scores", scores, "position"),
        ]
        return Stage(strips, j, [Line("s" + sub, formula, f"({dot(q, k)}) / √{len(q)}", number(scores[j]))])

    def mask(self) -> Stage:
        scores, mask = self._of_head("scores"), self._mask()
        return self._added(
            Strip("s", "scores", scores, "position"),
            Strip("M", "mask", mask, "position"),
            Strip("s′", "masked", scores + mask, "position"),
        )

    def softmax(self) -> Stage:
        masked, shares = self._of_head("scores") + self._mask(), self._of_head("pattern")
        j, _ = self._component("position", shares)
        exps, lines = _softmax_working("s′", "a", masked, j, str(j + 1), shares[j])
        strips = [("s′", "masked", masked), ("exp(s′ − max)", "exps", exps), ("a", "weights", shares)]
        return Stage([Strip(*strip, "position") for strip in strips], j, lines)

    def mix(self) -> Stage:
        controls, shares = self._controls, self._of_head("pattern")
        z = self._own("attn.z").reshape(self._config.heads, -1)[controls.head]
        i, sub = self._component("head", np.abs(z))
        values = self._block["attn.v"][controls.head, :, i]
        zeroed = controls.zeroed_place(self._config) == (controls.layer, controls.head)
        form = "0 × ({})" if zeroed else "{}"
        formula = f"Σ_{{j}} a_{{j}} × v_{{j,{i + 1}}}"
        strips = [
            Strip("a", "weights", shares, "position"),
            Strip(f"v_{{j,{i + 1}}}", "values", values, "position"),
            Strip("a × v", "products", shares * values, "position"),
            Strip("z", "zeroed" if zeroed else "mixed", z, "head"),
        ]
        return Stage(strips, i, [Line("z" + sub, form.format(formula), form.format(dot(shares, values)), number(z[i]))])

    def add_attention(self) -> Stage:
        z, out = self._own("attn.z"), self._own("attn.out")
        before, after = Strip("x", "stream", self._own("resid_pre")), Strip("x′", "after", self._own("resid_mid"))
        strips, i, lines, _ = self._added(before, Strip("o", "attention", out), after)
        numbers = dot(z, self._weights["attn.output"][:, i])
        projection = Line(f"o_{{{i + 1}}}", f"Σ_{{n}} z_{{n}} × W^{{O}}_{{n,{i + 1}}}", numbers, number(out[i]))
        return Stage([Strip("z", "joined", z, "input"), *strips], i, [projection, *lines], one_scale=True)

    def ln2(self) -> Stage:
        return self._layer_norm(f"blocks.{self._controls.layer}.ln2", "x′", self._block["resid_mid"])

    def feed_forward(self) -> Stage:
        h, hidden, out = self._own("ln2.out"), self._own("ff.hidden"), self._own("ff.out")
        w = part("ff", self._weights)
        i, sub = self._component("width", np.abs(out))
        unit = int(np.abs(hidden * w["down"][:, i]).argmax())  # the one that adds most to this component
        widening = f"max(0, Σ_{{n}} h_{{n}} × W^{{up}}_{{n,{unit + 1}}} + b^{{up}}_{{{unit + 1}}})"
        widened = f"max(0, {dot(h, w['up'][:, unit])} + {filled('{}', w['up_bias'][unit])})"
        narrowed = dot(hidden, w["down"][:, i]) + filled(" + {}", w["down_bias"][i])
        strips = [
            Strip("h", "normed", h, "input"),
            Strip("h W^{up} + b^{up}", "widened", h @ w["up"] + w["up_bias"], "hidden"),
            Strip("u", "relu", hidden, "hidden"),
            Strip("f", "feedForward", out),
        ]
        lines = [
            Line(f"u_{{{unit + 1}}}", widening, widened, number(hidden[unit])),
            Line("f" + sub, f"Σ_{{n}} u_{{n}} × W^{{down}}_{{n,{i + 1}}} + b^{{down}}{sub}", narrowed, number(out[i])),
        ]
        return Stage(strips, i, lines)

    def add_feed_forward(self) -> Stage:
        return self._added(
            Strip("x′", "stream", self._own("resid_mid")),
            Strip("f", "feedForward", self._own("ff.out")),
            Strip("x″", "after", self._own("resid_post")),
        )

    def ln_final(self) -> Stage:
        return self._layer_norm("ln_final", "x″", self._all[f"blocks.{self._config.layers - 1}.resid_post"])

    def logits(self) -> Stage:
        h, logits = self._all["ln_final.out"][self._at], self._all["logits"][self._at]
        shares = self.reading.probabilities
        rank, _ = self._component("candidate", shares[self.candidates])
        token = int(self.candidates[rank])
        column = self._all_weights["unembed"][:, token]
        strips = [
            Strip("h", "normed", h),
            Strip("W^{U}_{n,c}", "unembed", column),
            Strip("y", "logits", logits[self.candidates], "candidate"),
            Strip("p", "probabilities", shares[self.candidates], "candidate"),
        ]
        logit = Line("y_{c}", "Σ_{n} h_{n} × W^{U}_{n,c}", dot(h, column), number(logits[token]))
        return Stage(strips, rank, [logit, *_softmax_working("y", "p", logits, token, "c", shares[token])[1]])

    def _own(self, name: str) -> Array:
        vector: Array = self._block[name][self._at]
        return vector

    def _of_head(self, name: str) -> Array:
        vector: Array = self._block[f"attn.{name}"][self._controls.head, self._at]
        return vector

    def _mask(self) -> Array:
        length = len(self.reading.tokens)
        mask = Interventions.of(self._controls).arrays(self._config, length, length).mask
        assert mask is not None
        row: Array = mask[self._at]
        return row

    def _component(self, axis: str, sizes: Array) -> tuple[int, str]:
        index = min(self._chosen.get(axis, int(sizes.argmax())), len(sizes) - 1)
        return index, f"_{{{index + 1}}}"

    def _added(self, left: Strip, right: Strip, total: Strip) -> Stage:
        i, sub = self._component(total.axis, np.abs(total.values))
        numbers = filled("{} + {}", left.values[i], right.values[i])
        line = Line(total.symbol + sub, f"{left.symbol}{sub} + {right.symbol}{sub}", numbers, number(total.values[i]))
        strips = [left, right._replace(symbol=f"+ {right.symbol}"), total._replace(symbol=f"= {total.symbol}")]
        return Stage(strips, i, [line], one_scale=True)

    def _layer_norm(self, name: str, symbol: str, stream: Array) -> Stage:
        x, cache, w = stream[self._at], part(name, self._all), part(name, self._all_weights)
        out, std, mean = cache["out"][self._at], 1 / cache["inverse_std"][self._at, 0], x.mean()
        i, sub = self._component("width", np.abs(out))
        centred, each = x - mean, f"{symbol}_{{n}}"
        spread = f"√(({summed('{}²', centred * centred, centred)}) / {len(x)} + {number(LAYER_NORM_EPSILON)})"
        scaled = filled("({} − {}) / {} × {} + {}", x[i], mean, std, w["gain"][i], w["bias"][i])
        strips = [
            Strip(symbol, "stream", x),
            Strip(f"({symbol} − μ) / σ", "normalised", cache["normalised"][self._at]),
            Strip("× γ", "gain", w["gain"]),
            Strip("+ β", "bias", w["bias"]),
            Strip("= h", "normed", out),
        ]
        lines = [
            Line("μ", f"Σ_{{n}} {each} / C", f"({summed('{}', x, x)}) / {len(x)}", number(mean)),
            Line("σ", f"√(Σ_{{n}} ({each} − μ)² / C + ε)", spread, number(std)),
            Line("h" + sub, f"({symbol}{sub} − μ) / σ × γ{sub} + β{sub}", scaled, number(out[i])),
        ]
        return Stage(strips, i, lines, one_scale=True)


def _softmax_working(
    score: str, share: str, scores: Array, index: int, subscript: str, result: float
) -> tuple[Array, list[Line]]:
    top, sub = scores.max(), f"_{{{subscript}}}"
    exps = np.exp(scores.astype(np.float64) - top)
    numbers = filled("exp({} − {}) / {}", scores[index], top, exps.sum(), digits=5)
    return exps, [
        Line("Z", f"Σ_{{j}} exp({score}_{{j}} − max)", summed("{}", exps, exps), number(exps.sum(), 5)),
        Line(share + sub, f"exp({score}{sub} − max) / Z", numbers, number(result)),
    ]


STAGES: dict[str, Callable[[Walk], Stage]] = {
    stage.__name__: stage
    for stage in (
        *(Walk.embed, Walk.ln1, Walk.qkv, Walk.scores, Walk.mask, Walk.softmax, Walk.mix, Walk.add_attention),
        *(Walk.ln2, Walk.feed_forward, Walk.add_feed_forward, Walk.ln_final, Walk.logits),
    )
}
