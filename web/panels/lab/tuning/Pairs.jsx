import { useMemo, useState } from "preact/hooks";
import { change } from "../../../app/changes.js";
import { importText } from "../../../app/importing.js";
import { attempt } from "../../../app/refusals.js";
import { screen } from "../../../app/store.js";
import { useView } from "../../../app/views.js";
import { Action, RefusalAt } from "../../../controls/Action.jsx";
import { Note } from "../../../controls/Explained.jsx";
import { dropping, Importing } from "../../../controls/TextBox.jsx";
import { t } from "../../../text/language.js";
import { options, ReadyToTune, TuningOptions } from "./FineTune.jsx";
import { PairTable } from "./PairTable.jsx";
import { earlierPairs, isAsImported, joined, lacksAny, pairsBox, pairsDraft, rowsOf, unfolded } from "./rows.js";
import { Template } from "./Template.jsx";
import "../../../styles/pipeline.css";

function fineTuneOnTable() {
  const { freeze, ...settings } = options.peek().pairs;
  return attempt("pairs", () => change("pairs.fine_tune", { freeze, settings }));
}

/** Folded until it is wanted, or there are pairs to see. */
export function Pairs() {
  const { source } = screen.value;
  const drafted = pairsDraft.value !== "";
  const open = unfolded.value ?? (drafted || earlierPairs.value !== "" || source.asked_with === "question");
  return (
    <details
      class="card"
      id="pairs"
      open={open}
      onToggle={({ currentTarget }) => {
        if (currentTarget.open !== open) unfolded.value = currentTarget.open;
      }}
    >
      <summary>
        <h2>{t("pairs.title")}</h2>
        {drafted && <span class="badge warm">{t("pairs.draft")}</span>}
        {!drafted && source.asked_with === "question" && <span class="badge good">{t("applied")}</span>}
        {!open && <span class="note">{t("pairs.teaser")}</span>}
      </summary>
      {open && <Opened />}
    </details>
  );
}

function Opened() {
  const applied = useView("pairs.applied").data;
  const json = pairsDraft.value || applied;
  const rows = useMemo(() => rowsOf(json), [json]);
  const [focused, setFocused] = useState(0);
  const earlier = useMemo(() => rowsOf(earlierPairs.value), [earlierPairs.value]);
  const canBringBack = useMemo(() => lacksAny(rows, earlier), [rows, earlier]);
  const whole = [rows[focused], ...rows.slice(0, 50)].find((row) => row?.[0].trim() && row[1].trim());
  const [question, answer] = whole ?? [t("pairs.such.question"), t("pairs.such.answer")];

  function swapDraft() {
    const present = pairsDraft.peek();
    pairsDraft.value = present ? "" : earlierPairs.peek();
    if (present) earlierPairs.value = JSON.stringify(joined(earlier, rows));
  }

  return (
    <div class="stack tight">
      <div class="halves">
        <div class="stack tight" {...dropping((files) => importText(pairsBox, files))}>
          <Note>{t("pairs.about")}</Note>
          {json !== undefined && <PairTable rows={rows} onFocus={setFocused} />}
          <Importing box={pairsBox} accept=".csv,.tsv,.jsonl,.ndjson,.json,.txt" holds={isAsImported}>
            {(pairsDraft.value || (applied && canBringBack)) && (
              <button type="button" onClick={swapDraft}>
                {t(pairsDraft.value ? "discardDraft" : "earlierDraft")}
              </button>
            )}
          </Importing>
        </div>
        <div class="stack tight template">
          <h3>{t("template.title")}</h3>
          <Template question={question} answer={answer} />
        </div>
      </div>
      <div class="row">
        <Action kind="primary" run={fineTuneOnTable}>
          {t("pairs.fineTune")}
        </Action>
        {!pairsDraft.value && <ReadyToTune kind="pairs" />}
      </div>
      <RefusalAt place="pairs" />
      <TuningOptions kind="pairs" />
    </div>
  );
}
