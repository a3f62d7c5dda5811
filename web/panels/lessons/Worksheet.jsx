// Each keystroke goes to Python at once, past the queue of changes, so that Save finds it even in mid-run.
import { signal } from "@preact/signals";
import { changesMade } from "../../app/changes.js";
import { ask, checkpoint, restarted } from "../../app/link.js";
import { attempt, ignoreFailure } from "../../app/refusals.js";
import { show } from "../../app/store.js";
import { RefusalAt } from "../../controls/Action.jsx";
import { t } from "../../text/language.js";
import { fetchCourse } from "./course.js";

const QUIET_MILLISECONDS = 400;
const NAME = "";

/** Text that no checkpoint holds yet, by lesson. The boxes show it in place of Python's. @type {import("@preact/signals").Signal<Map<string, {text: string, accepted: boolean}>>} */
const typed = signal(new Map());
/** @type {ReturnType<typeof setTimeout> | undefined} */
let pending;

/** @param {string} lesson @param {string} text */
async function write(lesson, text) {
  const entry = { text, accepted: false };
  typed.value = new Map(typed.peek()).set(lesson, entry);
  await attempt(`worksheet.${lesson}`, () => Promise.all([ask("lessons.write", { lesson, text }), show()]));
  entry.accepted = true;
  clearTimeout(pending);
  pending = setTimeout(() => ignoreFailure(settle()), QUIET_MILLISECONDS);
}

async function settle() {
  const safe = new Set([...typed.peek().values()].filter((entry) => entry.accepted));
  await Promise.all([checkpoint(), fetchCourse()]);
  typed.value = new Map([...typed.peek()].filter(([, entry]) => !safe.has(entry)));
  changesMade.value++;
}

restarted.subscribe(() => {
  for (const [lesson, { text }] of typed.peek()) ignoreFailure(write(lesson, text));
});

/** A box is only ever given the text that it already holds, so an input method is left alone. @param {string} lesson @param {string} kept */
const bound = (lesson, kept) => ({
  value: typed.value.get(lesson)?.text ?? kept,
  onInput: (/** @type {any} */ event) => ignoreFailure(write(lesson, event.currentTarget.value)),
});

/** @param {{course: import("./types").Course}} props */
export function StudentName({ course }) {
  return (
    <div class="inline">
      <label class="field">
        <span>{t("lessonName")}</span>
        <input id="student" autocomplete="off" maxLength={course.longest.name} {...bound(NAME, course.name)} />
      </label>
      <RefusalAt place={`worksheet.${NAME}`} />
    </div>
  );
}

/** @param {{course: import("./types").Course, lesson: string, label: string}} props */
export function Explanation({ course, lesson, label }) {
  return (
    <>
      <label class="explanation">
        <span>{label}</span>
        <textarea
          rows={4}
          maxLength={course.longest.explanation}
          placeholder={t("lessonExplainHint")}
          {...bound(lesson, course.answers[lesson]?.explanation ?? "")}
        />
      </label>
      <RefusalAt place={`worksheet.${lesson}`} />
    </>
  );
}

/** @param {{confirmed: boolean | null}} props */
export function Borne({ confirmed }) {
  const kind = confirmed === null ? "undecided" : confirmed ? "confirmed" : "surprised";
  return <span class={`badge ${confirmed ? "good" : "warm"}`}>{t(`lesson.${kind}`)}</span>;
}
