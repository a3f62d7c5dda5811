import { ignoreFailure } from "../../app/refusals.js";
import { constants, screen } from "../../app/store.js";
import { t } from "../../text/language.js";
import { openPart } from "./editing.js";

/**
 * Opens a part's code in the Code tab. With no `name`, that of the part which the model has in the slot.
 * @param {{slot: string, name?: string | null, own?: boolean, title?: string}} props a user's `own` part is edited, not copied
 */
export function EditCopy({ slot, name = null, own, title }) {
  const isOwn = own ?? !constants.value.recipe[slot].choices?.includes(name ?? screen.value.recipe[slot]);
  return (
    <button type="button" class="edit-copy" onClick={() => ignoreFailure(openPart(slot, name))}>
      {t(isOwn ? "parts.edit" : "parts.editCopy")}
      {title && <small> {title}</small>}
    </button>
  );
}
