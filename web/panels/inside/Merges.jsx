import { useEffect, useMemo, useState } from "preact/hooks";
import { screen } from "../../app/store.js";
import { Card } from "../../controls/Card.jsx";
import { Segments } from "../../controls/Fields.jsx";
import { Figure } from "../../controls/Figure.jsx";
import { Numbers } from "../../controls/Numbers.jsx";
import { flowHeight } from "../../figures/flow.js";
import { mergedPassage, shrinkingText, spellMerge } from "../../figures/merges.js";
import { count, fixed, t } from "../../text/language.js";
import { Fetched } from "./Fetched.jsx";
import "../../styles/pipeline.css";

const [SLOWEST, QUICKEST] = [700, 30]; // milliseconds for a merge: the first ones are the ones to watch

/** For a model that has merges. A lesson may give a `passage`, and the number of merges `made` at first. @param {{passage?: string, made?: number}} props */
export function Merges({ passage, made }) {
  const [of, setOf] = useState("corpus");
  const picker = passage === undefined && (
    <Segments
      label={t("merges.of")}
      options={["corpus", "prompt"].map((name) => [name, t(name)])}
      value={of}
      onChange={setOf}
    />
  );
  const args = { passage: passage ?? (of === "prompt" ? screen.value.controls.prompt : null), made };
  return (
    <Card title={t("merges.title")} id="merges" tools={picker}>
      <Fetched name="tokens.merges" args={args} deps={[]} room={340}>
        {(data) => <Replay all={data} />}
      </Fetched>
    </Card>
  );
}

/** @param {{all: import("../../app/types").Merges}} props */
function Replay({ all }) {
  const total = all.merges.length;
  const [made, setMade] = useState(all.made);
  const [playing, setPlaying] = useState(false);
  const data = useMemo(() => ({ ...all, made }), [all, made]);
  useEffect(() => {
    if (!playing) return;
    if (made === total) return setPlaying(false);
    const timer = setTimeout(setMade, Math.max(QUICKEST, SLOWEST * 0.94 ** made), made + 1);
    return () => clearTimeout(timer);
  }, [playing, made]);

  /** @param {number} number */
  function goTo(number) {
    setPlaying(false);
    setMade(Math.min(Math.max(number, 0), total));
  }
  function play() {
    if (made === total) setMade(0);
    setPlaying(!playing);
  }

  const progress = t("merges.made", { made, total });
  const controls = (
    <div class="row replay">
      <button type="button" class="primary" onClick={play}>
        {t(playing ? "merges.pause" : made === total ? "merges.replay" : "merges.play")}
      </button>
      <button type="button" data-repeats aria-label={t("merges.back")} onClick={() => goTo(made - 1)}>
        −1
      </button>
      <button type="button" data-repeats aria-label={t("merges.on")} onClick={() => goTo(made + 1)}>
        +1
      </button>
      <input
        type="range"
        max={total}
        value={made}
        aria-label={t("merges.slider")}
        aria-valuetext={progress}
        onInput={(event) => goTo(event.currentTarget.valueAsNumber)}
      />
      <span class="note">{progress}</span>
    </div>
  );
  return (
    <div class="stack tight">
      {controls}
      <div class="merges">
        <div class="stack tight">
          <Numbers
            quiet={playing}
            numbers={[
              made ? [spellMerge(all, made), t("merges.uses", { uses: all.uses[made - 1] })] : ["–", t("merges.none")],
            ]}
          />
          <Figure
            name="merges"
            title={t("merges.passage")}
            caption={t("merges.how")}
            conditions={[progress]}
            controls={controls}
            drawing={mergedPassage}
            data={data}
            height={(width) => flowHeight(all.labels, width)}
          />
        </div>
        <div class="stack tight">
          <Numbers
            quiet
            numbers={[
              [count(all.vocabulary[made]), t("merges.vocabulary")],
              [count(all.length[made]), t("merges.length")],
              [fixed(all.characters_each[made], 2), t("merges.each")],
            ]}
          />
          <Figure
            name="shrinking"
            title={t("merges.trade")}
            caption={t("merges.tradeHow")}
            conditions={[progress]}
            controls={controls}
            drawing={shrinkingText}
            data={data}
            onPick={goTo}
          />
        </div>
      </div>
    </div>
  );
}
