import { useState } from "preact/hooks";
import { kill } from "../../app/changes.js";
import { timeline } from "../../app/forms.js";
import { connection, restarted, status } from "../../app/link.js";
import { refusals, report } from "../../app/refusals.js";
import { allowOwnText, consent, storageFailed, withheld } from "../../app/stash.js";
import { screen, tab } from "../../app/store.js";
import { RefusalAt } from "../../controls/Action.jsx";
import { t } from "../../text/language.js";
import { WaitingFile } from "./WaitingFile.jsx";

/** @param {{text: string, choices?: [string, () => void][]}} props */
export function Notice({ text, choices = [] }) {
  return (
    <p class="notice">
      <span>{text}</span>
      {choices.map(([label, choose]) => (
        <button type="button" onClick={choose}>
          {label}
        </button>
      ))}
    </p>
  );
}

/** What concerns the whole page. It stays in view wherever the user has scrolled to. */
export function Notices() {
  const [seenRestart, setSeenRestart] = useState(/** @type {unknown} */ (null));
  const [seenFailure, setSeenFailure] = useState(false);
  const restart = restarted.value;
  const { step, shown_step: shownStep } = screen.value;
  return (
    <div class="notices" aria-live="polite">
      <WaitingFile />
      {connection.heldUp.value && <Notice text={t("heldUp")} choices={[[t("restartPython"), kill]]} />}
      {status.value === "restarting" && <Notice text={t("restarting")} />}
      {status.value === "failed" && (
        <Notice text={t("restartFailed")} choices={[[t("tryAgain"), () => connection.restart("died")]]} />
      )}
      {status.value === "running" && restart && restart !== seenRestart && (
        <Notice text={t(`restarted.${restart.reason}`)} choices={[[t("close"), () => setSeenRestart(restart)]]} />
      )}
      {refusals.value.bar && (
        <RefusalAt place="bar">
          <button type="button" onClick={() => report("bar")}>
            {t("close")}
          </button>
        </RefusalAt>
      )}
      {storageFailed.value && !seenFailure && (
        <Notice text={t("stashFailed")} choices={[[t("close"), () => setSeenFailure(true)]]} />
      )}
      {withheld.value && consent.value === undefined && !storageFailed.value && (
        <Notice
          text={t("stashAsk")}
          choices={[
            [t("stashYes"), () => allowOwnText(true)],
            [t("stashNo"), () => allowOwnText(false)],
          ]}
        />
      )}
      {shownStep !== step && tab.value !== "lab" && (
        <Notice
          text={t("pastStep", { shown: shownStep, step })}
          choices={[[t("toPresent"), () => timeline.set(step)]]}
        />
      )}
    </div>
  );
}
