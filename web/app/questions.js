// A question that the user must answer before a command can go on. panels/frame/Question.jsx shows it.
import { signal } from "@preact/signals";

/**
 * @typedef {object} Question
 * @property {string} title @property {import("preact").ComponentChildren} body
 * @property {Record<string, string>} choices the label of each answer
 * @property {(choice?: string) => void} answer
 */

/** @type {import("@preact/signals").Signal<Question | null>} */
export const question = signal(null);

/** @param {Omit<Question, "answer">} asked @returns {Promise<string | undefined>} undefined if the user backs out */
export function askUser(asked) {
  question.peek()?.answer();
  return new Promise((resolve) => {
    question.value = {
      ...asked,
      answer(choice) {
        question.value = null;
        resolve(choice);
      },
    };
  });
}
