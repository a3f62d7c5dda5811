import { signal } from "@preact/signals";
import { remembered } from "../../app/remembered.js";
import { screen } from "../../app/store.js";
import { Action } from "../../controls/Action.jsx";
import { Explained } from "../../controls/Explained.jsx";
import { t } from "../../text/language.js";
import { startTour } from "./Tour.jsx";
import { stopWatching, watch, watched } from "./watching.js";
import "../../styles/welcome.css";

const dismissal = remembered("welcome");
const dismissed = signal(dismissal.read() !== undefined);
const NARRATION = [0.12, 0.45, 1]; // each sentence lasts until this share of the demonstration

function dismiss() {
  dismissed.value = true;
  dismissal.write("dismissed");
}

/** The two ways in. @param {{onChosen?: () => void}} props */
export function WaysIn({ onChosen }) {
  /** @param {() => unknown} start */
  const chosen = (start) => () => {
    onChosen?.();
    return start();
  };
  return (
    <>
      <Action run={chosen(watch)}>{t("watchItLearn")}</Action>
      <button type="button" onClick={chosen(startTour)}>
        {t("takeTheTour")}
      </button>
    </>
  );
}

/** One line that says what this is. */
export function Welcome() {
  if (dismissed.value || screen.value.demonstrating || screen.value.in_lesson) return null;
  return (
    <div class="welcome">
      <p>
        <Explained>{t("welcome")}</Explained>
      </p>
      <WaysIn />
      <button type="button" class="quiet" aria-label={t("dismissWelcome")} onClick={dismiss}>
        ×
      </button>
    </div>
  );
}

/** Takes the welcome's place, on every tab, while the demonstration's model is on show. */
export function Narration() {
  if (!screen.value.demonstrating) return null;
  const share = watched.value;
  const sentence = share === null ? "over" : NARRATION.findIndex((until) => share <= until);
  return (
    <div class="welcome narration">
      <p role="status">
        <Explained>{t(`watching.${sentence}`)}</Explained>
      </p>
      {share === null && <Action run={watch}>{t("watchAgain")}</Action>}
      {share === null && <Action run={() => stopWatching(true)}>{t("keepWatched")}</Action>}
      <Action run={() => stopWatching(false)}>{t("stopWatching")}</Action>
    </div>
  );
}
