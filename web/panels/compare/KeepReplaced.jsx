import { signal } from "@preact/signals";
import { beforeChange } from "../../app/changes.js";
import { keepReplaced } from "../../app/runs.js";
import { identity, screen } from "../../app/store.js";
import { Action } from "../../controls/Action.jsx";
import { t } from "../../text/language.js";
import "../../styles/compare.css";

/** The trained run that a rebuild has just replaced. @type {import("@preact/signals").Signal<{step: number, ago: number, keptAs?: string} | null>} */
const replaced = signal(null);
/** @type {typeof replaced.value} */
let atRisk = null;

/** Rebuilding a model that was never trained leaves the offer standing. */
function endangered() {
  const [{ step }, offered] = [screen.peek(), replaced.peek()];
  return step ? { step, ago: 1 } : offered && { ...offered, ago: offered.ago + 1 };
}

beforeChange.add((name) => {
  atRisk = name === "rebuild" ? endangered() : null;
});
identity.subscribe(() => {
  replaced.value = atRisk && screen.peek().undo === "rebuild" ? atRisk : null;
  atRisk = null;
});

/** The offer comes after the rebuild, so that it holds nothing up. Its line is always there, so that nothing moves. */
export function KeepReplaced() {
  const run = replaced.value;
  /** @param {number} ago */
  async function keep(ago) {
    const { name, step } = await keepReplaced(ago);
    replaced.value = { step, ago, keptAs: name };
  }
  return (
    <div class="note keep-replaced" role="status">
      {run?.keptAs && t("compare.replacedKept", { name: run.keptAs })}
      {run && !run.keptAs && (
        <Action kind="link" queues run={() => keep(run.ago)}>
          {t("compare.keepReplaced", { step: run.step })}
        </Action>
      )}
    </div>
  );
}
