import { legible } from "../text/glyphs.js";

/** A few results in large type, each over its label. `quiet` keeps a screen reader from reading every change. @param {{numbers: string[][], quiet?: boolean}} props */
export function Numbers({ numbers, quiet }) {
  return (
    <div class="numbers" role="status" aria-live={quiet ? "off" : undefined}>
      {numbers.map(([value, label]) => (
        <span class="number">
          <b>{legible(value)}</b> <small>{label}</small>
        </span>
      ))}
    </div>
  );
}
