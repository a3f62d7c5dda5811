import { useEffect } from "preact/hooks";
import { rebuildFromDraft, tune } from "../../app/actions.js";
import { draft } from "../../app/drafts.js";
import { controlSetting, nextSeed, recipe } from "../../app/forms.js";
import { refusals, report } from "../../app/refusals.js";
import { constants, screen } from "../../app/store.js";
import { useSeen, useView } from "../../app/views.js";
import { Action, Problem } from "../../controls/Action.jsx";
import { Segments, Setting, Settings } from "../../controls/Fields.jsx";
import { duration, t } from "../../text/language.js";
import { Cores } from "../frame/Engine.jsx";

const engine = controlSetting("rebuild", "engine");

function goToTraining() {
  scrollTo(0, 0);
  /** @type {HTMLElement | null} */ (document.querySelector("#training .primary"))?.focus();
}

/** What the next rebuild will make. @param {{described: ReturnType<typeof useView<"texts.draft">>}} props about the draft */
export function ModelForm({ described }) {
  const { recipe: table, controls, presets, tunable } = constants.value;
  const now = screen.value;
  const options = recipe.typed.value;
  const { ref, seen } = useSeen();
  const drafted = draft.value !== null;
  const plan = useView(seen ? "texts.plan" : null, { options }, [drafted, described.data, now.controls.engine]);
  useEffect(() => report("rebuild"), [options, draft.value]);

  const names = Object.keys(table).filter((name) => name !== "seed");
  // A puzzle's problems have one length, whatever the size of the model.
  const kept = drafted ? {} : now.source.fixed_settings;
  /** @param {string} name @returns {Record<string, unknown>} */
  const preset = (name) => ({ ...presets[name], ...kept, pinned: options.pinned });
  const chosen = Object.keys(presets).find((name) => names.every((key) => preset(name)[key] === options[key])) ?? "";
  const suggested = described.data?.suggested;
  const tuned = Object.fromEntries(tunable.map((name) => [name, options[name]]));

  return (
    <div class="stack tight" ref={ref}>
      <Segments
        label={t("modelSize")}
        options={Object.keys(presets).map((name) => [name, t(`preset.${name}`)])}
        value={chosen}
        onChange={(name) => recipe.set(preset(name))}
      />
      {suggested && suggested !== chosen && (
        <p class="notice">
          <span>{t("suggestion", { preset: t(`preset.${suggested}`) })}</span>
          <button type="button" onClick={() => recipe.set(preset(suggested))}>
            {t("useSuggestion")}
          </button>
        </p>
      )}
      <details>
        <summary>{t("moreSettings")}</summary>
        <div class="stack tight">
          <Settings controls={table} form={recipe} names={names} />
          <p class="note">{t("scheduleNote")}</p>
          {tunable.some((name) => tuned[name] !== now.recipe[name]) && (
            <Action run={() => tune(tuned)}>{t("tune")}</Action>
          )}
        </div>
      </details>
      <div class="fields wide">
        <Setting control={controls.next_seed} value={nextSeed.typed.value} onChange={nextSeed.set} />
        <Setting control={controls.engine} value={engine.typed.value} onChange={engine.set} />
        <Cores />
      </div>
      <p class="note">{t("originSeed", { seed: String(now.recipe.seed) })}</p>
      <div class="row">
        <Action kind="primary" run={() => rebuildFromDraft(options)}>
          {t("rebuild")}
        </Action>
        {plan.data && !described.error && (
          <span class="note">
            {t("plan", { parameters: plan.data.parameters, time: duration(plan.data.step_seconds * 1000) })}
          </span>
        )}
      </div>
      <Problem error={refusals.value.rebuild ?? (draft.value ? described.error : undefined) ?? plan.error} />
      {now.undo === "rebuild" && !drafted && (
        <p class="note" role="status">
          {t("rebuilt")}{" "}
          <button type="button" class="link" onClick={goToTraining}>
            {t("goTrain")}
          </button>
        </p>
      )}
    </div>
  );
}
