import { useMemo } from "preact/hooks";
import { editorLibrary } from "../editor/load.js";
import { Scrollable } from "./Table.jsx";
import "../styles/editor.css";

/** Code to read. Its pieces become elements, never HTML, so any text stays text. @param {{code: string, label: string}} props */
export function Python({ code, label }) {
  const library = editorLibrary();
  const coloured = useMemo(
    () => library?.highlight(code).map(([text, kind]) => (kind ? <span class={kind}>{text}</span> : text)),
    [code, library],
  );
  return (
    <Scrollable label={label} class="python">
      <pre>{coloured ?? code}</pre>
    </Scrollable>
  );
}
