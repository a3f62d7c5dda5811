import { rebuildFromDraft } from "../../../app/actions.js";
import { draft } from "../../../app/drafts.js";
import { recipe } from "../../../app/forms.js";
import { refusals } from "../../../app/refusals.js";
import { screen } from "../../../app/store.js";
import { useView } from "../../../app/views.js";
import { Action, Problem } from "../../../controls/Action.jsx";
import { duration, t } from "../../../text/language.js";

function goToTraining() {
  scrollTo(0, 0);
  /** @type {HTMLElement | null} */ (document.querySelector("#training .primary"))?.focus();
}

/**
 * The foot of the card. Whatever arrives late comes after the button, so that it never moves from under the pointer.
 * @param {{described: ReturnType<typeof useView<"planning.draft">>, sizes: ReturnType<typeof import("./sizes.js").useSizes>, seen: boolean}} props
 */
export function Rebuild({ described, sizes, seen }) {
  const now = screen.value;
  const options = recipe.typed.value;
  const suggested = described.data?.suggested;
  const drafted = draft.value !== null;
  const plan = useView(seen ? "planning.plan" : null, { options }, [
    drafted,
    described.data,
    now.controls.engine,
    now.parts_stamp,
  ]);
  return (
    <div class="stack tight rebuild">
      <div class="row">
        <Action kind="primary" run={() => rebuildFromDraft(options)}>
          {t("rebuild")}
        </Action>
        {plan.data && !described.error && (
          <span class="note">
            {t("plan", { parameters: plan.data.parameters, time: duration(plan.data.step_seconds * 1000) })}
          </span>
        )}
        {now.undo === "rebuild" && !drafted && (
          <span class="note" role="status">
            {t("rebuilt")}{" "}
            <button type="button" class="link" onClick={goToTraining}>
              {t("goTrain")}
            </button>
          </span>
        )}
      </div>
      {suggested && suggested !== sizes.chosen && (
        <p class="notice">
          <span>{t("suggestion", { preset: t(`preset.${suggested}`) })}</span>
          <button type="button" onClick={() => sizes.choose(suggested)}>
            {t("useSuggestion")}
          </button>
        </p>
      )}
      <Problem error={refusals.value.rebuild ?? (draft.value ? described.error : undefined) ?? plan.error} />
    </div>
  );
}
