// The page's side of trust.py: code that came in a file is shown, and runs only after a yes.
import { Python } from "../controls/Python.jsx";
import { t } from "../text/language.js";
import { Refusal } from "./link.js";
import { askUser } from "./questions.js";

/** @param {{title: string, text: string}[]} codes */
function agreesToRun(codes) {
  const body = (
    <div class="stack tight">
      <p>{t("trustAbout")}</p>
      {codes.map(({ title, text }, index) => (
        <div>
          <h3>{title}</h3>
          <Python code={text} label={`${index + 1}. ${title}`} />
        </div>
      ))}
    </div>
  );
  const choices = { no: t("trustNo"), yes: t("trustYes") };
  return askUser({ title: t("trustTitle"), body, choices }).then((choice) => choice === "yes");
}

/**
 * Try something that opens a file. If that holds code, show it and ask, and after a yes try again with trust.
 * @template T @param {(trustCode: boolean) => Promise<T>} open @returns {Promise<T | undefined>} undefined after a no
 */
export async function withConsent(open) {
  try {
    return await open(false);
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "untrusted_code")) throw error;
    if (await agreesToRun(error.details)) return open(true);
  }
}
