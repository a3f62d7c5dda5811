import { legible } from "../text/glyphs.js";

/** @param {{label: string, rows: (string | number)[][]}} props the first row is the header */
export function Table({ label, rows: [header, ...rows] }) {
  return (
    <Scrollable label={label} class="table">
      <table>
        <thead>
          <tr>
            {header.map((cell) => (
              <th scope="col">{legible(String(cell))}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {row.map((cell) => (
                <td>{legible(String(cell))}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scrollable>
  );
}

/** A region that the keyboard can scroll. @param {{label: string, class: string, children: import("preact").ComponentChildren}} props */
export function Scrollable({ label, class: kind, children }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: without focus, its overflow cannot be reached by keyboard
    <section class={`scrollable ${kind}`} aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}
