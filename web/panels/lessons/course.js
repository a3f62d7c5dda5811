// The lessons as Python last described them, and the commands on them.
import { signal } from "@preact/signals";
import { train } from "../../app/actions.js";
import { change, changesMade } from "../../app/changes.js";
import { readFile } from "../../app/files.js";
import { ask, restarted } from "../../app/link.js";
import { attempt, ignoreFailure } from "../../app/refusals.js";
import { screen } from "../../app/store.js";
import { language } from "../../text/language.js";

/** @type {import("@preact/signals").Signal<import("../../app/types").Course | null>} */
export const course = signal(null);
/** A step is several changes in a row; this spans the gaps between them. */
export const stepRunning = signal(false);

export async function fetchCourse() {
  course.value = await ask("lessons.course");
}

// Nothing is read until the lessons are first shown. From then on, any change may have touched them.
for (const event of [changesMade, restarted]) event.subscribe(() => course.peek() && ignoreFailure(fetchCourse()));

/** @type {typeof change} */
const command = async (name, args, data) => {
  const result = await change(name, args, data);
  await fetchCourse();
  return result;
};

/** For what builds on a language's example, or writes on the worksheet. */
const spoken = () => ({ language: language.peek() });

/** @param {string} lesson */
export const enter = (lesson) =>
  attempt("lesson", () => command("lessons.enter", { lesson, ...spoken() })).then(() => scrollTo(0, 0));
export const leave = () => attempt("bar", () => command("lessons.leave"));
export const startAgain = () => attempt("lesson", () => command("lessons.start_again", spoken()));
/** @param {string} choice */
export const predict = (choice) => attempt("lesson", () => command("lessons.predict", { choice, ...spoken() }));
export const advance = () => attempt("lesson", () => command("lessons.advance", spoken()));
export const measure = () => attempt("lesson", () => command("lessons.measure"));

/** A teacher's lesson file. @param {Blob} file @param {string} place of a refusal @returns {Promise<string>} its id */
export const addLesson = (file, place) =>
  attempt(place, async () => command("lessons.add", {}, await readFile(file, "lesson")));

/** A run that is stopped is not measured: the learner chooses whether to go on with it. */
export async function runStep() {
  stepRunning.value = true;
  try {
    await attempt("lesson", async () => {
      const steps = await command("lessons.prepare");
      const { identity } = screen.peek();
      const stopped = steps > 0 && (await train(steps)).remaining > 0;
      if (!stopped && identity === screen.peek().identity) await command("lessons.measure");
    });
  } finally {
    stepRunning.value = false;
  }
}
