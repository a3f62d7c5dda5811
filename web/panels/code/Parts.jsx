// The user's own parts, and the built-in ones to start from.
import { change } from "../../app/changes.js";
import { attempt, ignoreFailure } from "../../app/refusals.js";
import { constants, screen } from "../../app/store.js";
import { useView } from "../../app/views.js";
import { Action } from "../../controls/Action.jsx";
import { Note } from "../../controls/Explained.jsx";
import { say, t } from "../../text/language.js";
import { editing, openPart } from "./editing.js";
import { PartEditor } from "./PartEditor.jsx";

const SLOTS = ["activation", "norm", "positions", "attention", "feed_forward", "block", "optimizer"];

function BringBack() {
  const name = useView("parts.last_removed", {}, [screen.value.parts_stamp]).data;
  if (!name) return null;
  return (
    <p class="note">
      <Action kind="link" run={() => attempt("bar", () => change("parts.bring_back"))}>
        {t("parts.bringBack", { name })}
      </Action>
    </p>
  );
}

export function Parts() {
  const parts = useView("parts.listed", {}, [screen.value.parts_stamp]).data;
  const open = editing.value;
  if (open) return <PartEditor key={open.visit} part={open} parts={parts} />;
  if (!parts) return <p class="empty">{t("working")}</p>;
  return (
    <>
      <Note>{t("parts.about")}</Note>
      <BringBack />
      <dl class="part-list">
        {SLOTS.map((slot) => (
          <div>
            <dt>{say(constants.value.recipe[slot].label)}</dt>
            <dd class="row">
              {parts
                .filter((part) => part.slot === slot)
                .map(({ name, title, own, use }) => (
                  <button type="button" class={own ? "own" : ""} onClick={() => ignoreFailure(openPart(slot, name))}>
                    {say(title)}
                    {own && <small>{t("parts.yours")}</small>}
                    {use && <small>{t(`parts.use.${use}`)}</small>}
                  </button>
                ))}
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}
