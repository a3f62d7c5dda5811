// While users' code runs, Python answers nothing else. Every tab says so, and offers the way out.
import { computed, effect, signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { kill, runningCode } from "../../app/changes.js";
import { Notice } from "../../controls/Notice.jsx";
import { t } from "../../text/language.js";

const NOTICEABLE = 300;

/** The one whose own Stop button is on the screen. */
const offered = signal("");
export const codeRuns = computed(() => Boolean(runningCode.value));

/** Beside the button that starts the named change. @param {{of: string}} props */
export function StopCode({ of }) {
  const shown = runningCode.value === of;
  useEffect(() => {
    if (!shown) return;
    offered.value = of;
    return () => {
      offered.value = "";
    };
  }, [shown]);
  if (!shown) return null;
  return (
    <>
      <button type="button" onClick={kill}>
        {t("stop")}
      </button>
      <span class="note">{t(`running.${of}`)}</span>
    </>
  );
}

// A tab that has nothing to show until Python answers says this instead (styles/code.css).
effect(() => document.documentElement.style.setProperty("--working", JSON.stringify(t("working"))));

export function RunningNotice() {
  const name = runningCode.value;
  const [noticeable, setNoticeable] = useState(false);
  useEffect(() => {
    setNoticeable(false);
    const timer = name ? setTimeout(setNoticeable, NOTICEABLE, true) : undefined;
    return () => clearTimeout(timer);
  }, [name]);
  if (!name || !noticeable || offered.value === name) return null;
  return <Notice text={`${t(`running.${name}`)} ${t("othersWait")}`} choices={[[t("stop"), kill]]} />;
}
