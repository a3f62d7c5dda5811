import { useEffect, useRef } from "preact/hooks";
import { ignoreFailure } from "../../app/refusals.js";
import { screen } from "../../app/store.js";
import { Action, RefusalAt } from "../../controls/Action.jsx";
import { Card } from "../../controls/Card.jsx";
import { FilePicker } from "../../controls/TextBox.jsx";
import { say, t } from "../../text/language.js";
import { addLesson, course, enter, fetchCourse } from "./course.js";
import { Lesson } from "./Lesson.jsx";
import { Borne, Explanation, StudentName } from "./Worksheet.jsx";
import "../../styles/lessons.css";

/** @typedef {import("../../app/types").Course} Course */

export function LessonsTab() {
  useEffect(() => ignoreFailure(fetchCourse()), []);
  const now = course.value;
  if (!now) return null;
  return now.open && screen.value.in_lesson ? (
    <Lesson key={now.open.id} course={now} lesson={now.open} />
  ) : (
    <Contents course={now} />
  );
}

/** @param {{course: Course}} props */
function Contents({ course }) {
  const picker = useRef(/** @type {any} */ (null));
  const answers = /** @type {import("../../app/types").Answer[]} */ (Object.values(course.answers));
  return (
    <div class="stack contents">
      <div class="row spread contents-head">
        <div>
          <h2>{t("lessonHeading")}</h2>
          <p>{t("lessonAbout")}</p>
        </div>
        <StudentName course={course} />
      </div>
      <RefusalAt place="lesson" />
      <ul class="lesson-list">
        {course.lessons.map(({ id, number, title, summary, begun }) => {
          const answer = begun ? course.answers[id] : undefined;
          return (
            <li key={id} data-lesson={id}>
              <Action run={() => enter(id)}>
                <span class="lesson-number">{number ?? "+"}</span>
                <b>{say(title)}</b>
                <span class="lesson-summary">{say(summary)}</span>
                <span class="lesson-status">
                  {answer?.verdict ? <Borne confirmed={answer.confirmed} /> : t(begun ? "lessonResume" : "lessonBegin")}
                </span>
              </Action>
            </li>
          );
        })}
      </ul>
      {answers.length > 0 && (
        <Card title={t("lessonWorksheet")} id="worksheet" tools={<span class="note">{t("lessonHandIn")}</span>}>
          {answers.map((answer) => (
            <div class="halves answer" key={answer.lesson}>
              <div class="stack tight">
                <h3>{answer.title}</h3>
                <p>{t("lessonPredicted", { prediction: answer.prediction })}</p>
                <p class="note">{answer.verdict || t("lessonNoVerdict")}</p>
              </div>
              <div>
                <Explanation course={course} lesson={answer.lesson} label={t("lessonExplanation")} />
              </div>
            </div>
          ))}
        </Card>
      )}
      <p class="row note">
        {t("lessonTeachers")}
        <Action kind="link" run={() => picker.current.click()}>
          {t("lessonLoad")}
        </Action>
        <FilePicker
          id="lesson-file"
          picker={picker}
          accept=".json,application/json"
          onFile={(file) => ignoreFailure(addLesson(file, "lesson-file").then(enter))}
        />
      </p>
      <RefusalAt place="lesson-file" />
    </div>
  );
}
