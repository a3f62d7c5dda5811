// Each keystroke goes to Python at once, past the queue of changes, so that Save finds it even in mid-run.
import { signal } from "@preact/signals";
import { keep } from "../../app/link.js";
import { attempt, ignoreFailure } from "../../app/refusals.js";
import { show } from "../../app/store.js";
import { RefusalAt } from "../../controls/Action.jsx";
import { t } from "../../text/language.js";
import { fetchCourse } from "./course.js";

const NAME = "";

/** Text that the course does not show yet, by lesson. @type {import("@preact/signals").Signal<Map<string, {text: string}>>} */
const typed = signal(new Map());

/** @param {string} lesson @param {string} text */
async function write(lesson, text) {
  const entry = { text };
  typed.value = new Map(typed.peek()).set(lesson, entry);
  await attempt(`worksheet.${lesson}`, () =>
    Promise.all([keep("lessons.write", { lesson, text }), show(), fetchCourse()]),
  );
  typed.value = new Map([...typed.peek()].filter(([, other]) => other !== entry));
}

/** A box is only ever given the text that it already holds, so an input method is left alone. @param {string} lesson @param {string} kept */
const bound = (lesson, kept) => ({
  value: typed.value.get(lesson)?.text ?? kept,
  onInput: (/** @type {any} */ event) => ignoreFailure(write(lesson, event.currentTarget.value)),
});

/** @param {{course: import("../../app/types").Course}} props */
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

/** @param {{course: import("../../app/types").Course, lesson: string, label: string}} props */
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
