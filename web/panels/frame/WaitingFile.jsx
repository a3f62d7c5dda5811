import { stop } from "../../app/changes.js";
import { waitingFile } from "../../app/importing.js";
import { t } from "../../text/language.js";

function giveUp() {
  waitingFile.value = null;
}

export function WaitingFile() {
  if (!waitingFile.value) return null;
  return (
    <p class="notice">
      <span>{t("fileWaits", { name: waitingFile.value.name })}</span>
      <button type="button" onClick={stop}>
        {t("stopAndOpen")}
      </button>
      <button type="button" onClick={giveUp}>
        {t("doNotOpen")}
      </button>
    </p>
  );
}
