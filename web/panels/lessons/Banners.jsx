import { handout } from "../../app/handout.js";
import { screen, tab } from "../../app/store.js";
import { Action } from "../../controls/Action.jsx";
import { say, t } from "../../text/language.js";
import { course, leave } from "./course.js";

/** Above every tab: a teacher's title and instructions, and whose experiment this is during a lesson. */
export function Banners() {
  const { title, instructions } = handout.value;
  const lesson = course.value?.open;
  return (
    <>
      {instructions ? (
        <details class="handout" open>
          <summary>{title || t("handoutInstructions")}</summary>
          <p>{instructions}</p>
        </details>
      ) : (
        title && <h2 class="handout">{title}</h2>
      )}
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
    </>
  );
}

function toLessons() {
  tab.value = "lessons";
}
