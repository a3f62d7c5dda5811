import { signal } from "@preact/signals";
import { beforeChange } from "../../app/changes.js";
import { keepReplaced } from "../../app/runs.js";
import { identity, screen } from "../../app/store.js";
import { Action } from "../../controls/Action.jsx";
import { t } from "../../text/language.js";
import "../../styles/compare.css";

/** The trained run that a rebuild has just replaced. @type {import("@preact/signals").Signal<{step: number, keptAs?: string} | null>} */
const replaced = signal(null);
let stepAtRisk = 0;

beforeChange.add((name) => {
  stepAtRisk = name === "rebuild" ? screen.peek().step : 0;
});
identity.subscribe(() => {
  replaced.value = stepAtRisk && screen.peek().undo === "rebuild" ? { step: stepAtRisk } : null;
  stepAtRisk = 0;
});

/** The offer comes after the rebuild, so that it holds nothing up. Its line is always there, so that nothing moves. */
export function KeepReplaced() {
  const run = replaced.value;
  async function keep() {
    const { name, step } = await keepReplaced();
    replaced.value = { step, keptAs: name };
  }
  return (
    <div class="note keep-replaced" role="status">
      {run?.keptAs && t("compare.replacedKept", { name: run.keptAs })}
      {run && !run.keptAs && (
        <Action kind="link" queues run={keep}>
          {t("compare.keepReplaced", { step: run.step })}
        </Action>
      )}
    </div>
  );
}
