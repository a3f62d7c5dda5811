import { scripts } from "../../figures/vectors.js";
import { t } from "../../text/language.js";

/** @param {string} formula */
const typeset = (formula) =>
  scripts(formula).map((text, index, parts) => {
    if (index % 3 < 2) return index % 3 ? null : text;
    return parts[index - 1] === "_" ? <sub>{text}</sub> : <sup>{text}</sup>;
  });

/** Lines break between terms, never inside one. @param {string} numbers */
const terms = (numbers) =>
  numbers.split(/ (?=[+/] )/).map((term) => {
    const [before, sum, count, after] = term.split(/\[(.*)\|(\d+)\]/);
    return (
      <>
        <span class="term">
          {typeset(before)}
          {sum && (
            <span class="rest">
              {sum} <small>{t("inside.moreTerms", { count: Number(count) })}</small>
            </span>
          )}
          {after}
        </span>{" "}
      </>
    );
  });

/** A formula, the same with numbers in it, and its result. @param {{line: import("../../app/commands").Line}} props */
export function Equation({ line: { name, formula, numbers, result } }) {
  return (
    <p class="equation">
      <b>{typeset(name)}</b>
      <span>
        <span class="formula">= {typeset(formula)} </span>
        <span class="filled">
          {numbers && terms(`= ${numbers}`)}
          <b class="term result">= {result}</b>
        </span>
      </span>
    </p>
  );
}

/** Chooses one of `count` places. @param {{label: string, count: number, value: number, shown: string, onChange: (index: number) => void}} props */
export function IndexSlider({ label, count, value, shown, onChange }) {
  return (
    <label class="index-slider">
      <span>{label}</span>
      <input
        type="range"
        min={1}
        max={count}
        value={Math.min(value + 1, count)}
        aria-label={label}
        aria-valuetext={shown}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber - 1)}
      />
      <b>{shown}</b>
    </label>
  );
}
