import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { prompt } from "../../../app/forms.js";
import { identity, screen } from "../../../app/store.js";
import { useView } from "../../../app/views.js";
import { Problem, RefusalAt } from "../../../controls/Action.jsx";
import { Card } from "../../../controls/Card.jsx";
import { Note } from "../../../controls/Explained.jsx";
import { legible } from "../../../text/glyphs.js";
import { t } from "../../../text/language.js";
import { GeneratedTexts } from "../Generate.jsx";
import { Demonstration } from "./Demonstration.jsx";
import "../../../styles/pipeline.css";

const TURNS = 3;
const LIVE_SHARE = 0.006; // of a training run's time, for each turn

/** The latest first. They outlast a fine-tuning, so that the answers can be seen to change. @type {import("@preact/signals").Signal<string[]>} */
const questions = signal([]);
identity.subscribe(() => {
  if (screen.peek()?.undo !== "fine_tune") questions.value = [];
});

/** It becomes the prompt too, so that every figure shows the model at work on it. @param {string} question */
function put(question) {
  questions.value = [...new Set([question, ...questions.peek()])].slice(0, TURNS);
  prompt.set(question);
}

/** For a model that has been taught to answer, or that has pairs to be taught with. */
export function Chat() {
  const { source, learning } = screen.value;
  const [typed, setTyped] = useState("");
  const offered = useView("pairs.suggestions").data;
  const answers = source.asked_with === "question";
  const suggestion = offered?.questions.find((each) => !questions.value.includes(each));
  const demonstrates = offered?.outsider && (!answers || learning.earlier.length > 0);

  /** @param {Event} event */
  function onSubmit(event) {
    event.preventDefault();
    const question = typed.trim() || suggestion;
    if (question) put(question);
    setTyped("");
  }

  return (
    <Card title={t("chat.title")} id="chat">
      <div class="halves">
        <div class="stack tight">
          {offered && (demonstrates ? <Demonstration offered={offered} put={put} /> : <Note>{t("chat.about")}</Note>)}
        </div>
        <div class="stack tight">
          <form class="row asking" onSubmit={onSubmit}>
            <input
              aria-label={t("chat.question")}
              placeholder={suggestion}
              spellcheck={false}
              value={typed}
              onInput={(event) => setTyped(event.currentTarget.value)}
            />
            <button type="submit" class="primary">
              {t("chat.ask")}
            </button>
          </form>
          <div class="stack tight exchanges" aria-live="polite">
            {questions.value.map((question) => (
              <Turn key={question} question={question} isOutsider={question === offered?.outsider} />
            ))}
            {!questions.value.length && <p class="empty">{t("chat.nothing")}</p>}
          </div>
          {answers && <RefusalAt place="generate" />}
          {answers && <GeneratedTexts />}
        </div>
      </div>
    </Card>
  );
}

/** @param {{question: string, isOutsider: boolean}} props */
function Turn({ question, isOutsider }) {
  const { model_stamp: model, baseline_step: baseline, source, learning } = screen.value;
  const { data, error } = useView("pairs.exchange", { question }, [model, baseline], LIVE_SHARE);
  const start = learning.earlier.at(-1)?.end;
  const own = source.asked_with !== "question" ? "base" : start === undefined ? "scratch" : "tuned";
  return (
    <div class="exchange">
      <p class="said">{question}</p>
      <Problem error={error} />
      {!data && !error && <small>{t("working")}</small>}
      {data && (
        <div class="replies">
          {data.base !== null && (
            <Reply who={data.base_step === start ? "base" : "baseline"} step={data.base_step} text={data.base} />
          )}
          <Reply who={own} step={data.step} text={data.answer}>
            {own !== "base" && data.expected.length > 0 && <Verdict {...data} />}
          </Reply>
        </div>
      )}
      {data && (
        <small>
          {own !== "base" && t(isOutsider ? "chat.outsider" : `chat.origin.${data.origin}`)}{" "}
          {data.unknown.length > 0 && t("unknownNote", { characters: data.unknown.map(legible).join(" ") })}
        </small>
      )}
    </div>
  );
}

/** @param {{who: string, step: number | null, text: import("../../../app/types").Reply, children?: import("preact").ComponentChildren}} props */
function Reply({ who, step, text: { text, ended }, children }) {
  return (
    <div class={`generated reply-${who}`}>
      <small>{t(`chat.${who}`, { step })}</small>
      <p>
        {text}
        {!(text && ended) && <span class="given">{ended ? t("examples.empty") : "…"}</span>} {children}
      </p>
    </div>
  );
}

/** @param {import("../../../app/types").Exchange} props */
function Verdict({ answer, expected }) {
  const right = expected.includes(answer.text);
  return (
    <span class={`badge ${right ? "good" : "warm"}`}>{right ? t("right") : t("wrong", { expected: expected[0] })}</span>
  );
}
