import { stop } from "../../app/changes.js";
import { waitingFile } from "../../app/importing.js";
import { Notice } from "../../controls/Notice.jsx";
import { t } from "../../text/language.js";

function giveUp() {
  waitingFile.value = null;
}

export function WaitingFile() {
  if (!waitingFile.value) return null;
  return (
    <Notice
      text={t("fileWaits", { name: waitingFile.value.name })}
      choices={[
        [t("stopAndOpen"), stop],
        [t("doNotOpen"), giveUp],
      ]}
    />
  );
}
