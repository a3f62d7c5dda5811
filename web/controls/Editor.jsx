import { useLayoutEffect, useRef } from "preact/hooks";
import { editorLibrary } from "../editor/load.js";
import { t } from "../text/language.js";
import "../styles/editor.css";

/**
 * Python code to edit. Give it a `key` where one place shows several texts, so that each has its own Ctrl+Z.
 * `failure` marks a line, counted from 1; a new object marks it again. Ctrl+Enter calls `onRun`.
 * @param {{id: string, label: string, value: string, onInput: (text: string) => void, onRun: () => void,
 *   failure?: {line?: number | null} | null}} props
 */
export function Editor(props) {
  const { id, label, value, failure } = props;
  const library = editorLibrary();
  const holder = useRef(/** @type {any} */ (null));
  const editor = useRef(/** @type {ReturnType<NonNullable<typeof library>["createEditor"]> | undefined} */ (undefined));
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    editor.current = library?.createEditor(holder.current, value, {
      onInput: (text) => latest.current.onInput(text),
      onRun: () => latest.current.onRun(),
    });
    return () => editor.current?.destroy();
  }, [library]);
  useLayoutEffect(() => editor.current?.setText(value));
  useLayoutEffect(() => editor.current?.mark(failure?.line ?? null), [library, failure]);
  useLayoutEffect(
    () => editor.current?.setAttributes({ id, tabindex: "0", "aria-label": label, "aria-describedby": `${id}-keys` }),
    [library, id, label],
  );

  return (
    <div class="editor">
      <div ref={holder} />
      <small id={`${id}-keys`}>{t("editorKeys")}</small>
    </div>
  );
}
