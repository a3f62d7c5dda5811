import { useEffect, useState } from "preact/hooks";
import { kill, stop } from "../app/changes.js";
import { Refusal } from "../app/link.js";
import { ignoreFailure, refusals } from "../app/refusals.js";
import { activity, busy } from "../app/store.js";
import { duration, say, t } from "../text/language.js";

const PATIENCE = 3000;

/** @typedef {import("preact").ComponentChildren} Children */

/**
 * A button that changes the experiment. It rests while another change runs, unless it `queues`, but keeps the keyboard's focus.
 * @param {{run: () => unknown, kind?: string, disabled?: boolean, queues?: boolean, title?: string, children: Children}} props
 */
export function Action({ run, kind, disabled, queues, title, children }) {
  const resting = disabled || (busy.value && !queues);
  return (
    <button
      type="button"
      class={kind}
      title={title}
      aria-disabled={resting}
      onClick={() => resting || ignoreFailure(run())}
    >
      {children}
    </button>
  );
}

/** The refusal at a place, if there is one. Its children offer the remedy. @param {{place: string, children?: Children}} props */
export function RefusalAt({ place, children }) {
  return <Problem error={refusals.value[place]}>{children}</Problem>;
}

/** @param {{error?: Error, children?: Children}} props */
export function Problem({ error, children }) {
  if (!error) return null;
  const reason = error.message.trim().split("\n").at(-1);
  return (
    <p class="refusal" role="alert">
      {error instanceof Refusal ? say(error.words) : t("unexpected", { reason })} {children}
    </p>
  );
}

/** Progress, time left and Stop, while the named command runs. @param {{of: string}} props */
export function Progress({ of }) {
  const now = activity.value?.name === of ? activity.value : null;
  const [stuck, setStuck] = useState(false);
  useEffect(() => {
    setStuck(false);
    const timer = now?.stopping ? setTimeout(setStuck, PATIENCE, true) : undefined;
    return () => clearTimeout(timer);
  }, [now?.stopping]);
  if (!now) return null;
  const { done, total, secondsLeft } = now;
  return (
    <span class="progress">
      <button type="button" onClick={stuck ? kill : stop}>
        {t(stuck ? "forceStop" : "stop")}
      </button>
      <span class="meter">
        <progress aria-label={t("progress")} max={total || 1} value={done} />
        <small>
          {secondsLeft === undefined ? t("working") : t("timeLeft", { done, total, time: duration(secondsLeft) })}
        </small>
      </span>
    </span>
  );
}
