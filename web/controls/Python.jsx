import { useMemo } from "preact/hooks";
import Prism from "prismjs/components/prism-core.js";
import "prismjs/components/prism-python.js";
import { Scrollable } from "./Table.jsx";

Prism.manual = true;

/** Tokens become elements, never HTML, so any text stays text. @param {import("prismjs").TokenStream} tokens @returns {import("preact").ComponentChildren} */
function coloured(tokens) {
  if (typeof tokens === "string") return tokens;
  return Array.isArray(tokens) ? (
    tokens.map(coloured)
  ) : (
    <span class={`token-${tokens.type}`}>{coloured(tokens.content)}</span>
  );
}

/** @param {{code: string, label: string}} props */
export function Python({ code, label }) {
  const content = useMemo(() => coloured(Prism.tokenize(code, Prism.languages.python)), [code]);
  return (
    <Scrollable label={label} class="python">
      <pre>{content}</pre>
    </Scrollable>
  );
}
