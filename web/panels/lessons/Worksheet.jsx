import { keep } from "../../app/link.js";
import { RefusalAt } from "../../controls/Action.jsx";
import { Card } from "../../controls/Card.jsx";
import { Explained } from "../../controls/Explained.jsx";
import { Python } from "../../controls/Python.jsx";
import { t } from "../../text/language.js";
import { worksheetBox } from "./typing.js";

/** @typedef {import("../../app/types").Course} Course */

const NAME = "";

/** @param {string} lesson @param {string} kept */
function bound(lesson, kept) {
  const { value, write } = worksheetBox(`worksheet.${lesson}`, kept, (text) => keep("lessons.write", { lesson, text }));
  return { value, onInput: (/** @type {any} */ event) => write(event.currentTarget.value) };
}

/** @param {{course: Course}} props */
export function StudentName({ course }) {
  return (
    <div class="inline student">
      <label class="field">
        <span>{t("lessonName")}</span>
        <input id="student" autocomplete="off" maxLength={course.longest.name} {...bound(NAME, course.name)} />
      </label>
      <RefusalAt place={`worksheet.${NAME}`} />
    </div>
  );
}

/** @param {{course: Course, lesson: string, label: string}} props */
export function Explanation({ course, lesson, label }) {
  return (
    <>
      <label class="explanation">
        <span>
          <Explained>{label}</Explained>
        </span>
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

/** @param {{passed: boolean | null}} props */
export function Passed({ passed }) {
  const kind = passed === null ? "unchecked" : passed ? "passed" : "failed";
  return <span class={`badge ${passed ? "good" : "warm"}`}>{t(`exercise.${kind}`)}</span>;
}

/** @param {{course: Course}} props */
export function Worksheet({ course }) {
  const answers = Object.values(course.answers);
  const attempts = Object.values(course.attempts).filter(({ code }) => code);
  if (!answers.length && !attempts.length) return null;
  return (
    <Card title={t("lessonWorksheet")} id="worksheet" tools={<span class="note">{t("lessonHandIn")}</span>}>
      {answers.map(({ lesson, title, question, prediction, verdict, explain }) => (
        <div class="halves answer" key={lesson}>
          <div class="stack tight">
            <h3>{title}</h3>
            <p>{question}</p>
            <p>{t("lessonPredicted", { prediction })}</p>
            <p class="note">{verdict || t("lessonNoVerdict")}</p>
          </div>
          <div>
            <Explanation course={course} lesson={lesson} label={explain || t("lessonExplanation")} />
          </div>
        </div>
      ))}
      {attempts.map(({ exercise, title, code, passed, result, hints }) => (
        <div class="halves answer" key={exercise}>
          <div class="stack tight">
            <div class="row">
              <h3>{title}</h3>
              <Passed passed={passed} />
            </div>
            <p class="note">{result}</p>
            {hints > 0 && <p class="note">{t("exerciseHintsUsed", { hints })}</p>}
          </div>
          <Python code={code ?? ""} label={title} />
        </div>
      ))}
    </Card>
  );
}
