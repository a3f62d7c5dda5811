// Figures on data that is slow to come by in the page: many runs, long tokens, the longest prompt.
import { attentionMatrix } from "../../web/figures/attention.js";
import { probabilityBars } from "../../web/figures/bars.js";
import { curveChart, runLook } from "../../web/figures/curves.js";
import { embeddingMap } from "../../web/figures/embeddings.js";
import { logitLens } from "../../web/figures/lens.js";
import { samplingStages } from "../../web/figures/sampling.js";
import { LIGHT } from "../../web/figures/theme.js";
import { fixed, language, percent } from "../../web/text/language.js";

const WORDS = ["Once", "␣upon", "␣a", "␣time", ",", "␣the", "␣extraordinarily", "␣small", "␣cat", "从前有一只", "⏎"];
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const tokens = (count) => times(count, (index) => WORDS[index % WORDS.length]);

function reading(labels, query = labels.length - 1) {
  const count = labels.length;
  const weights = Float32Array.from(
    times(count ** 2, (at) => (at % count <= at / count ? 1 / Math.ceil((at + 1) / count) : 0)),
  );
  return { labels, query, causal: true, trained_positions: count - 2, weights, scores: weights };
}

function runs(count, log) {
  const x = times(60, (step) => step * 250);
  const series = times(count, (run) => {
    const y = x.map((step) => (run === 2 && step > 5000 ? Number.NaN : 1.5 + run / 9 + 90 / (30 + step / 20)));
    return {
      name: "held-out",
      run: `learning rate 0.00${run + 1}`,
      look: runLook(run),
      x,
      y,
      low: y.map((v) => v - 0.04),
      high: y.map((v) => v + 0.04),
    };
  });
  return {
    x: { name: "step", title: "steps", log },
    y: { title: "loss (nats)", log },
    series,
    levels: [3.3, 3.31, 2.2].map((y, index) => ({ name: `level ${index}`, y })),
    boundaries: [9000, 14500].map((at) => ({ name: "fine-tuning", x: at })),
  };
}

const chart = curveChart((data) => data);
const shares = times(11, (rank) => 0.5 ** (rank + 1));
const SPECIMENS = {
  "4 runs": [chart, runs(4, false)],
  "4 runs, log axes": [chart, runs(4, true)],
  "27 runs": [chart, runs(27, false)],
  "8 tokens": [attentionMatrix, reading(tokens(8))],
  "22 tokens": [attentionMatrix, reading(tokens(22))],
  "256 tokens": [attentionMatrix, reading(tokens(256), 100)],
  "64 characters": [attentionMatrix, reading([..."风吹过海面，海面有光。".repeat(6)].slice(0, 64))],
  bars: [probabilityBars, tokens(10).map((label, rank) => ({ label, now: shares[rank], baseline: 0.99 }))],
  lens: [
    logitLens,
    {
      first: 3,
      query: 5,
      labels: tokens(12),
      depths: times(5, (depth) => [depth % 2 ? "attention" : "feed_forward", depth]),
      guesses: times(5, () => tokens(12)),
      shares: times(5, () => times(12, (at) => at / 12)),
    },
  ],
  sampling: [
    samplingStages,
    {
      labels: tokens(10),
      others: 900,
      settings: { temperature: 0.8, top_k: 40, top_p: 0.95 },
      distributions: times(4, () => ({ shares, kept: 1200 })),
    },
  ],
  map: [
    embeddingMap,
    { kind: "token", labels: tokens(40), marked: 5, points: times(40, (at) => [9 * Math.cos(at), Math.sin(at * 1.7)]) },
  ],
};

window.specimens = {
  fixed,
  percent,
  names: Object.keys(SPECIMENS),
  table: (name) => SPECIMENS[name][0].table(SPECIMENS[name][1]),
  draw(name, width, height, tongue = "en") {
    language.value = tongue;
    const [drawing, data] = SPECIMENS[name];
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    return { canvas, data, marks: drawing.draw(canvas.getContext("2d"), data, { width, height }, LIGHT) };
  },
};
