import { useEffect, useState } from "preact/hooks";
import {
  allowOwnText,
  consent,
  deleteEntry,
  listEntries,
  restoreEntry,
  storageFailed,
  writes,
} from "../../app/stash.js";
import { Action } from "../../controls/Action.jsx";
import { Dialog } from "../../controls/Dialog.jsx";
import { Check } from "../../controls/Fields.jsx";
import { t } from "../../text/language.js";

/** @param {{onClose: () => void}} props */
export function Stash({ onClose }) {
  const [entries, setEntries] = useState(/** @type {import("../../app/stash.js").Entry[] | null} */ (null));
  useEffect(() => void listEntries().then(setEntries), [writes.value]);
  return (
    <Dialog title={t("stash")} onClose={onClose}>
      <p class="note">{t("stashAbout")}</p>
      <Check label={t("stashAllow")} checked={consent.value === true} onChange={allowOwnText} />
      {storageFailed.value && <p class="refusal">{t("stashFailed")}</p>}
      {entries?.length === 0 && <p class="empty">{t("stashEmpty")}</p>}
      <ul class="stash">
        {entries?.map(({ id, time, step, preview, hasDraft }) => (
          <li key={id}>
            <span>
              <b>{preview}</b>
              <small>
                {t("stashEntry", { time: new Date(time).toLocaleString(document.documentElement.lang), step })}
                {hasDraft && ` · ${t("withDraft")}`}
              </small>
            </span>
            <Action run={() => restoreEntry(id).finally(onClose)}>{t("restore")}</Action>
            <button type="button" onClick={() => deleteEntry(id)}>
              {t("delete")}
            </button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
