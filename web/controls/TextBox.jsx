import { useRef, useState } from "preact/hooks";
import { doubts, importText, readAgain } from "../app/importing.js";
import { refusals, report } from "../app/refusals.js";
import { constants } from "../app/store.js";
import { t } from "../text/language.js";
import { RefusalAt } from "./Action.jsx";

const LONGEST_EDITABLE = 30_000; // browsers take seconds to lay out a much longer box
const PREVIEW = 3_000;

/**
 * A box for a text of any length: typed, pasted, picked or dropped.
 * @param {import("../app/importing.js").Box & {id: string, label: string, text: string, isPreview?: boolean,
 *   placeholder?: string, children?: import("preact").ComponentChildren}} props
 */
export function TextBox({ id, fileId, label, text, isPreview, placeholder, reader, onText, children }) {
  const picker = useRef(/** @type {any} */ (null));
  const [dragging, setDragging] = useState(false);
  const preview = isPreview || text.length > LONGEST_EDITABLE;
  const box = { fileId, reader, onText };
  const doubt = doubts.value[fileId];
  const isInDoubt = doubt && (refusals.value[fileId] || doubt.text === text);
  const read = (/** @type {File | undefined} */ file) => file && importText(box, file);

  /** @param {string} typed @param {boolean} [asAWhole] */
  function type(typed, asAWhole) {
    report(fileId);
    onText(typed, asAWhole);
  }

  /** @param {ClipboardEvent & {currentTarget: HTMLTextAreaElement}} event */
  function onPaste(event) {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    const { value, selectionStart, selectionEnd } = event.currentTarget;
    if (preview ? selectionEnd - selectionStart < value.length : pasted.length <= LONGEST_EDITABLE) return;
    event.preventDefault();
    type(value.slice(0, selectionStart) + pasted + value.slice(selectionEnd), true);
  }

  /** @param {DragEvent} event */
  function onDrag(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    setDragging(event.type === "dragover");
    if (event.type === "drop") read(event.dataTransfer.files[0]);
  }

  return (
    <div class="text-box">
      <textarea
        id={id}
        class={dragging ? "dragging" : undefined}
        aria-label={label}
        placeholder={placeholder}
        spellcheck={false}
        readOnly={preview}
        value={preview ? `${text.slice(0, PREVIEW).replace(/\p{Surrogate}$/u, "")}…` : text}
        onInput={(event) => type(event.currentTarget.value)}
        onPaste={onPaste}
        onDragOver={onDrag}
        onDragLeave={onDrag}
        onDrop={onDrag}
      />
      {preview && (
        <p class="note">
          {t("previewOnly")}{" "}
          <button type="button" class="link" onClick={() => type("", true)}>
            {t("clear")}
          </button>
        </p>
      )}
      <div class="row">
        <button type="button" onClick={() => picker.current.click()}>
          {t("chooseFile")}
        </button>
        <FilePicker id={fileId} picker={picker} onFile={read} />
        {children}
      </div>
      <RefusalAt place={fileId} />
      {isInDoubt && <Encodings box={box} doubt={doubt} />}
    </div>
  );
}

/** @param {{box: import("../app/importing.js").Box, doubt: import("../app/importing.js").Doubt}} props */
function Encodings({ box, doubt }) {
  const [, ...others] = constants.value.encodings; // the first has been tried
  return (
    <div class="row">
      <span class="note">{t(doubt.encoding ? "readAsOther" : "readAs")}</span>
      {others.map((name) => (
        <button
          type="button"
          class={name === doubt.encoding ? "primary" : undefined}
          aria-pressed={name === doubt.encoding}
          onClick={() => readAgain(box, doubt, name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

/** The hidden input behind a button that picks a file. @param {{id: string, picker: import("preact").Ref<any>, accept?: string, onFile: (file: File) => void}} props */
export function FilePicker({ id, picker, accept, onFile }) {
  /** @param {{currentTarget: HTMLInputElement}} event */
  function onChange({ currentTarget: input }) {
    if (input.files?.[0]) onFile(input.files[0]);
    input.value = ""; // so that the same file can be picked again
  }
  return <input id={id} ref={picker} type="file" accept={accept} hidden onChange={onChange} />;
}
