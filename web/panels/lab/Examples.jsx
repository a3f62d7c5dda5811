import { useState } from "preact/hooks";
import { sampling } from "../../app/forms.js";
import { constants, screen } from "../../app/store.js";
import { useView } from "../../app/views.js";
import { Action, Problem, RefusalAt } from "../../controls/Action.jsx";
import { Card } from "../../controls/Card.jsx";
import { Note } from "../../controls/Explained.jsx";
import { Settings } from "../../controls/Fields.jsx";
import { t } from "../../text/language.js";
import { conditionsOf, GeneratedTexts, withNextSeed } from "./Generate.jsx";
import "../../styles/pipeline.css";

const ORIGINS = ["new", "training", "held_out"];
const SETTINGS = ["temperature", "top_k", "top_p", "seed"]; // an example ends by itself, so it has no length

/** The Generate card of a model of lines. */
export function Examples() {
  const [beginning, setBeginning] = useState("");
  const [asked, setAsked] = useState(/** @type {{args: Record<string, any>, step: number} | null} */ (null));
  const view = useView(asked && "lab.examples", asked?.args, [asked]);
  const writing = asked !== null && view.stale && !view.stopped;

  /** @param {Record<string, any>} chosen */
  function write(chosen) {
    view.resume();
    const settings = Object.fromEntries(SETTINGS.map((name) => [name, chosen[name]]));
    setAsked({ args: { prompt: beginning, ...settings }, step: screen.peek().shown_step });
  }
  function another() {
    sampling.set(withNextSeed());
    write(sampling.typed.peek());
  }

  return (
    <Card title={t("generate")} id="generate">
      <div class="halves">
        <div class="stack tight">
          <Note>{t("examples.about")}</Note>
          <label class="field">
            <span>{t("examples.beginning")}</span>
            <input
              value={beginning}
              placeholder={t("examples.anything")}
              spellcheck={false}
              onInput={(event) => setBeginning(event.currentTarget.value)}
              onKeyDown={(event) => event.key === "Enter" && !event.isComposing && write(sampling.typed.peek())}
            />
          </label>
          <Settings controls={constants.value.sampling} form={sampling} names={SETTINGS} />
          <div class="row">
            <Action kind="primary" run={() => write(sampling.typed.peek())}>
              {t("generate")}
            </Action>
            {asked && <Action run={another}>{t("examples.another")}</Action>}
            {view.progress && (
              <span class="progress">
                <button type="button" onClick={view.stop}>
                  {t("stop")}
                </button>
                <progress aria-label={t("progress")} value={view.progress[0]} max={view.progress[1]} />
              </span>
            )}
          </div>
          {view.error && !view.stale ? <Problem error={view.error} /> : <RefusalAt place="generate" />}
        </div>
        <div class="stack tight" aria-live="polite" aria-busy={writing}>
          {asked && view.data && !view.stale ? (
            <Dozen examples={view.data} conditions={conditionsOf(asked.step, asked.args)} />
          ) : (
            <p class="empty dozen-room">{t(writing ? "working" : "examples.nothing")}</p>
          )}
          <GeneratedTexts />
        </div>
      </div>
    </Card>
  );
}

/** @param {{examples: import("../../app/types").WrittenExample[], conditions: string}} props */
function Dozen({ examples, conditions }) {
  const longest = Math.max(...examples.map(({ text }) => text.length));
  return (
    <div class="generated stack tight">
      <small>{conditions}</small>
      <ul class={`dozen${longest > 14 ? " long" : ""}`}>
        {examples.map(({ text, origin }) => (
          <li>
            <p>{text || "–"}</p>
            <Origin of={origin}>{t(`examples.${origin}`)}</Origin>
          </li>
        ))}
      </ul>
      <div class="row" role="status">
        {[...new Set([...ORIGINS, ...examples.map(({ origin }) => origin)])].map((name) => (
          <Origin of={name}>
            {t(`examples.count.${name}`, { count: examples.filter(({ origin }) => origin === name).length })}
          </Origin>
        ))}
      </div>
    </div>
  );
}

/** @param {{of: string, children: string}} props */
const Origin = ({ of, children }) => <span class={`badge origin-${of}`}>{children}</span>;
