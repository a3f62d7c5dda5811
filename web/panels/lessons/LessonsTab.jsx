import { useEffect } from "preact/hooks";
import { openExercise } from "../../app/handout.js";
import { ignoreFailure } from "../../app/refusals.js";
import { screen } from "../../app/store.js";
import { course, fetchCourse } from "./course.js";
import { Exercise } from "./Exercise.jsx";
import { Lesson } from "./Lesson.jsx";
import { Path } from "./Path.jsx";
import "../../styles/lessons.css";
import "../../styles/course.css";

export function LessonsTab() {
  useEffect(() => ignoreFailure(fetchCourse()), []);
  const [now, exercise] = [course.value, openExercise.value];
  if (!now) return null;
  if (now.open && screen.value.in_lesson) return <Lesson key={now.open.id} course={now} lesson={now.open} />;
  return exercise ? <Exercise key={exercise} course={now} id={exercise} /> : <Path course={now} />;
}
