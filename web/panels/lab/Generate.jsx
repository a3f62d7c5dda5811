import { generate } from "../../app/actions.js";
import { sampling } from "../../app/forms.js";
import { constants, screen } from "../../app/store.js";
import { useView } from "../../app/views.js";
import { Action, Progress, RefusalAt } from "../../controls/Action.jsx";
import { Card } from "../../controls/Card.jsx";
import { Note } from "../../controls/Explained.jsx";
import { Settings } from "../../controls/Fields.jsx";
import { t } from "../../text/language.js";

/** @typedef {import("../../app/types").Passage} Passage */

/** The same seed would give the same text again. */
const another = () => generate({ ...sampling.typed.peek(), seed: (Number(sampling.typed.peek().seed) + 1) % 2 ** 32 });

export function Generate() {
  const texts = useView("texts.generated", {}, [screen.value.generated_stamp]).data;
  return (
    <Card title={t("generate")} id="generate">
      <div class="halves">
        <div class="stack tight">
          <Note>{t("generateAbout")}</Note>
          <Settings controls={constants.value.sampling} form={sampling} />
          <div class="row">
            <Action kind="primary" run={() => generate(sampling.typed.value)}>
              {t("generate")}
            </Action>
            {texts && texts.length > 0 && <Action run={another}>{t("another")}</Action>}
            <Progress of="generate" />
          </div>
          <RefusalAt place="generate" />
        </div>
        <div class="stack tight" aria-live="polite">
          {texts?.length ? (
            texts.map((/** @type {any} */ text) => <Generated {...text} />)
          ) : (
            <p class="empty">{t("nothingGenerated")}</p>
          )}
        </div>
      </div>
    </Card>
  );
}

/** @param {{step: number, prompt: string, sampling: Record<string, number>, passages: Passage[]}} props */
function Generated({ step, prompt, sampling: conditions, passages }) {
  const exact = Object.fromEntries(Object.entries(conditions).map(([name, value]) => [name, String(value)]));
  return (
    <div class="generated">
      <small class="row spread">
        {t("conditions", { ...exact, step })}
        <CopiedKey passages={passages} />
      </small>
      <p>
        <Passages prompt={prompt} passages={passages} />
      </p>
    </div>
  );
}

/** @param {{prompt: string, passages: Passage[], oneLine?: boolean}} props */
export function Passages({ prompt, passages, oneLine }) {
  /** @param {string} text */
  const laid = (text) => (oneLine ? text.replaceAll("\n", "⏎") : text);
  return (
    <>
      <span class="given">{laid(prompt)}</span>
      {passages.map(([text, copied]) => (copied ? <mark>{laid(text)}</mark> : laid(text)))}
    </>
  );
}

/** @param {{passages: Passage[]}} props */
export function CopiedKey({ passages }) {
  return passages.some(([, copied]) => copied) ? <span class="copied-key">{t("copied")}</span> : null;
}
