import { useLayoutEffect, useRef } from "preact/hooks";
import { openExample } from "../../app/actions.js";
import { prompt, select } from "../../app/forms.js";
import { screen } from "../../app/store.js";
import { Action, RefusalAt } from "../../controls/Action.jsx";
import { typing } from "../../controls/Fields.jsx";
import { describeCell, isMasked } from "../../figures/attention.js";
import { theme } from "../../figures/theme.js";
import { legible } from "../../text/glyphs.js";
import { fixed, t } from "../../text/language.js";

const MOST_CHIPS_WITH_NUMBERS = 32;
const FIRST_PROMPT = "风吹过海面，海面有";
const SECOND_PROMPT = "雨落在花园，花园有";

export function Prompt() {
  const { reading, parameters, source, shown_step: step, controls } = screen.value;
  const firstUse = [FIRST_PROMPT, SECOND_PROMPT].includes(controls.prompt);
  const handlers = typing(prompt.set, (text) => {
    prompt.typed.value = text;
  });
  return (
    <section class="card prompt">
      <div class="prompt-line">
        <label for="prompt">{t("prompt")}</label>
        <textarea
          id="prompt"
          rows={prompt.typed.value.includes("\n") ? 2 : 1}
          spellcheck={false}
          placeholder={t("promptHint")}
          value={prompt.typed.value}
          {...handlers}
        />
        <div class="prompt-side">
          <span class="note">{t("modelLine", { parameters, vocabulary: source.vocabulary, step })}</span>
          {firstUse && (
            <span class="row">
              {controls.prompt === FIRST_PROMPT && (
                <button type="button" class="link" onClick={() => prompt.set(SECOND_PROMPT)}>
                  {t("tryPrompt")}
                </button>
              )}
              <Action kind="link" run={() => openExample("english")}>
                {t("tryEnglish")}
              </Action>
            </span>
          )}
        </div>
      </div>
      <RefusalAt place="prompt" />
      <div class="chip-line">{reading && <Chips reading={reading} />}</div>
      {reading && <Remarks reading={reading} />}
    </section>
  );
}

/** The characters that count, each with what the chosen one gives it. @param {{reading: import("../../app/types").Reading}} props */
function Chips({ reading }) {
  const { labels, query, weights, scores } = reading;
  const withNumbers = labels.length <= MOST_CHIPS_WITH_NUMBERS;
  const list = useRef(/** @type {any} */ (null));
  useLayoutEffect(() => {
    const chip = list.current.querySelector(":checked").parentElement;
    const { scrollTop, clientHeight } = list.current;
    list.current.scrollTop = Math.min(
      chip.offsetTop,
      Math.max(scrollTop, chip.offsetTop + chip.offsetHeight + 2 - clientHeight),
    );
  }, [query, labels.length]);
  return (
    <>
      <div class="chip-key" aria-hidden="true">
        <span>{t("query")}</span>
        {withNumbers && <small>{t("weight")}</small>}
        {withNumbers && <small>{t("score")}</small>}
      </div>
      <div class={`chips${withNumbers ? "" : " compact"}`} role="radiogroup" aria-label={t("chips")} ref={list}>
        {reading.ignored > 0 && <s class="ignored">…{reading.ignored_tail}</s>}
        {labels.map(legible).map((label, key) => {
          const index = query * labels.length + key;
          const masked = isMasked(reading, query, key);
          const kinds = { chip: true, masked, long: label.length > 2, untrained: key >= reading.trained_positions };
          const shade = {
            background: theme.value.weight(weights[index]),
            color: weights[index] > 0.58 ? theme.value.paper : undefined,
          };
          return (
            <label
              class={Object.entries(kinds)
                .flatMap(([kind, is]) => (is ? kind : []))
                .join(" ")}
              title={describeCell(reading, query, key)}
            >
              <input
                type="radio"
                name="query"
                aria-label={t("chip", { position: key + 1, label })}
                checked={key === query}
                onChange={() => select({ query: key })}
              />
              <span style={masked ? undefined : shade}>{label}</span>
              {withNumbers && <small>{masked ? "–" : fixed(weights[index], 2)}</small>}
              {withNumbers && <small>{fixed(scores[index], 1)}</small>}
            </label>
          );
        })}
      </div>
    </>
  );
}

/** @param {{reading: import("../../app/types").Reading}} props */
function Remarks({ reading: { labels, ignored, unknown, trained_positions: trained } }) {
  const characters = [...new Set(Object.values(unknown))].map(legible).join(" ");
  const remarks = [
    ignored > 0 && t("ignored", { context: labels.length, ignored }),
    characters && t("unknownNote", { characters }),
    labels.length > trained && t("untrainedNote", { first: trained + 1 }),
  ].filter(Boolean);
  return remarks.length ? <p class="note remarks">{remarks.join(" ")}</p> : null;
}
