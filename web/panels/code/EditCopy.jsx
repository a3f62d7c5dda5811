import { ignoreFailure } from "../../app/refusals.js";
import { t } from "../../text/language.js";
import { openPart } from "./editing.js";

/**
 * Opens a part's code in the Code tab. With no `name`, that of the part which the model has in the slot.
 * @param {{slot: string, name?: string | null, own?: boolean}} props a user's `own` part is edited, not copied
 */
export function EditCopy({ slot, name = null, own }) {
  return (
    <button type="button" class="edit-copy" onClick={() => ignoreFailure(openPart(slot, name))}>
      {t(own ? "parts.edit" : "parts.editCopy")}
    </button>
  );
}
