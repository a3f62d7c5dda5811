import { useEffect } from "preact/hooks";
import { handout, isHandout } from "../../app/handout.js";
import { ignoreFailure } from "../../app/refusals.js";
import { screen, tab } from "../../app/store.js";
import { Action } from "../../controls/Action.jsx";
import { say, t } from "../../text/language.js";
import { ClassTable } from "./ClassTable.jsx";
import { course, fetchCourse, leave } from "./course.js";
import { StudentName } from "./Worksheet.jsx";

/** Above every tab: a teacher's title and instructions, and whose experiment this is during a lesson. */
export function Banners() {
  const lesson = course.value?.open;
  return (
    <>
      {isHandout.value && <TeachersWords />}
      {screen.value.in_lesson && tab.value !== "lessons" && (
        <p class="notice in-lesson">
          <span>{t("lessonBorrowed", { title: lesson ? say(lesson.title) : "…" })}</span>
          <button type="button" class="link" onClick={toLessons}>
            {t("lessonBack")}
          </button>
          <Action kind="link" run={leave}>
            {t("lessonLeave")}
          </Action>
        </p>
      )}
      <ClassTable />
    </>
  );
}

function TeachersWords() {
  const { title, instructions } = handout.value;
  useEffect(() => ignoreFailure(fetchCourse()), []);
  return (
    <div class="handout">
      {instructions ? (
        <details open>
          <summary>{title || t("handoutInstructions")}</summary>
          <p>{instructions}</p>
        </details>
      ) : (
        title && <h2>{title}</h2>
      )}
      {course.value && <StudentName course={course.value} />}
    </div>
  );
}

function toLessons() {
  tab.value = "lessons";
}
