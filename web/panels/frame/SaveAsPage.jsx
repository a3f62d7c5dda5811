import { signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { download } from "../../app/files.js";
import { handout, pageToHandOut } from "../../app/handout.js";
import { attempt, ignoreFailure } from "../../app/refusals.js";
import { screen } from "../../app/store.js";
import { Action, RefusalAt } from "../../controls/Action.jsx";
import { Dialog } from "../../controls/Dialog.jsx";
import { Select } from "../../controls/Fields.jsx";
import { FilePicker } from "../../controls/TextBox.jsx";
import { say, t } from "../../text/language.js";
import { addLesson, course, fetchCourse } from "../lessons/course.js";

/** What was typed outlasts the dialog. @type {import("@preact/signals").Signal<Partial<import("../../app/handout.js").Handout>>} */
const edited = signal({});

/** @param {typeof edited.value} fields */
function edit(fields) {
  edited.value = { ...edited.peek(), ...fields };
}

/** @param {{onClose: () => void}} props */
export function SaveAsPage({ onClose }) {
  const picker = useRef(/** @type {any} */ (null));
  useEffect(() => ignoreFailure(fetchCourse()), []);
  const contents = { ...handout.value, ...edited.value };
  const { source, step, in_lesson: inLesson } = screen.value;
  /** @type {[string | null, string][]} */
  const lessons = [[null, t("handoutNoLesson")]];
  for (const { id, number, title } of course.value?.lessons ?? [])
    lessons.push([id, number ? `${number}. ${say(title)}` : say(title)]);

  async function save() {
    download(await pageToHandOut(contents), "transformer-lab-handout.html");
    onClose();
  }

  return (
    <Dialog title={t("handoutDialog")} onClose={onClose}>
      <p>{t(inLesson ? "handoutAboutInLesson" : "handoutAbout", { step })}</p>
      <label class="field">
        <span>{t("handoutTitleField")}</span>
        <input value={contents.title} onInput={(event) => edit({ title: event.currentTarget.value })} />
      </label>
      <label class="field">
        <span>{t("handoutInstructionsField")}</span>
        <textarea
          rows={4}
          value={contents.instructions}
          onInput={(event) => edit({ instructions: event.currentTarget.value })}
        />
      </label>
      <div class="row handout-lesson">
        <Select
          label={t("handoutLesson")}
          options={lessons}
          value={contents.lesson}
          onChange={(lesson) => edit({ lesson })}
        />
        <Action run={() => picker.current.click()}>{t("lessonLoad")}</Action>
        <FilePicker
          id="handout-lesson-file"
          picker={picker}
          accept=".json,application/json"
          onFile={(file) => ignoreFailure(addLesson(file, "handout").then((lesson) => edit({ lesson })))}
        />
      </div>
      <p class="notice">{source.puzzle ? t("handoutPuzzleGoes") : t("handoutCorpusGoes", { length: source.length })}</p>
      <p class="note">{t("handoutStaysBehind")}</p>
      <RefusalAt place="handout" />
      <div class="row">
        <Action kind="primary" run={() => attempt("handout", save)}>
          {t("handoutSave")}
        </Action>
      </div>
    </Dialog>
  );
}
