import { useRef, useState } from "preact/hooks";
import { readFile } from "../app/files.js";
import { ask, Refusal } from "../app/link.js";
import { attempt, ignoreFailure, refusals, report } from "../app/refusals.js";
import { t } from "../text/language.js";
import { RefusalAt } from "./Action.jsx";

const LONGEST_EDITABLE = 30_000; // browsers take seconds to lay out a much longer box
const PREVIEW = 3_000;
const ENCODINGS = { GB18030: "gb18030", Big5: "cp950", "UTF-16": "utf-16" };

/** To read again in another encoding. @type {Map<string, Blob>} */
const lastFiles = new Map();

/**
 * A box for a text of any length: typed, pasted, picked or dropped.
 * `reader` is the Python function that turns a file's bytes into its text.
 * @param {{id: string, fileId: string, label: string, text: string, isPreview?: boolean, placeholder?: string, reader: "texts.read_corpus" | "texts.read_test_text",
 *   onText: (text: string, asAWhole?: boolean) => void, children?: import("preact").ComponentChildren}} props
 */
export function TextBox({ id, fileId, label, text, isPreview, placeholder, reader, onText, children }) {
  const picker = useRef(/** @type {any} */ (null));
  const [dragging, setDragging] = useState(false);
  const preview = isPreview || text.length > LONGEST_EDITABLE;
  const refusal = refusals.value[fileId];

  /** @param {Blob | undefined} file */
  function read(file, encoding = "utf-8") {
    if (!file) return;
    lastFiles.set(fileId, file);
    ignoreFailure(
      attempt(fileId, async () =>
        onText(await ask(reader, { encoding }, { data: await readFile(file, "text") }), true),
      ),
    );
  }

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
      <RefusalAt place={fileId}>
        {refusal instanceof Refusal && ["wrong_encoding", "nul_in_text"].includes(refusal.code) && (
          <span class="row">
            {t("readAs")}
            {Object.entries(ENCODINGS).map(([name, codec]) => (
              <button type="button" onClick={() => read(lastFiles.get(fileId), codec)}>
                {name}
              </button>
            ))}
          </span>
        )}
      </RefusalAt>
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
