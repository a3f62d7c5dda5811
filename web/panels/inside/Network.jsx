import { signal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { screen } from "../../app/store.js";
import { Card } from "../../controls/Card.jsx";
import { Figure } from "../../controls/Figure.jsx";
import { Python } from "../../controls/Python.jsx";
import { networkDiagram, networkLayout, STAGES } from "../../figures/network.js";
import { cellAt, cellName, outputOf, stageVectors, vectorsHeight } from "../../figures/vectors.js";
import { t } from "../../text/language.js";
import { HeadPicker } from "../lab/Attention.jsx";
import { Fetched, promptDeps } from "./Fetched.jsx";
import { IndexSlider, Working } from "./Working.jsx";

const open = signal(STAGES[0]);
/** The component to work out on each axis, so that one can be followed from stage to stage. */
const chosen = signal(/** @type {Record<string, number>} */ ({}));

export function Network() {
  const { controls, reading } = screen.value;
  const deps = [...promptDeps(), controls.layer, controls.head];
  return (
    <Card title={t("inside.network")} id="network" tools={<HeadPicker />}>
      <Fetched name="inside.network" deps={deps} needsPrompt>
        {(data, stale) => <Diagram data={data} stale={stale} />}
      </Fetched>
      {reading && (
        <Fetched
          name="inside.stage"
          args={{ name: open.value, chosen: chosen.value }}
          deps={deps}
          needsPrompt
          room={360}
        >
          {(data, stale) => <Stage stage={data} stale={stale} />}
        </Fetched>
      )}
    </Card>
  );
}

/** The picture is a figure; a real button lies over each of its stages. @param {{data: any, stale: boolean}} props */
function Diagram({ data, stale }) {
  const frame = useRef(/** @type {any} */ (null));
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setWidth(frame.current.clientWidth));
    observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  const { boxes, folded } = networkLayout(width);

  /** @param {string} name @param {MouseEvent} event */
  function press(name, event) {
    open.value = name;
    // A folded diagram fills the screen, and would hide the stage that a finger has just opened.
    if (folded && event.detail) frame.current.parentElement.nextElementSibling.scrollIntoView();
  }
  return (
    <div class="diagram" ref={frame}>
      {width > 0 &&
        Object.entries(boxes).map(([name, { x, y, ...size }]) => (
          <button
            type="button"
            class="stage-button"
            style={{ left: `${x}px`, top: `${y}px`, width: `${size.width}px`, height: `${size.height}px` }}
            aria-label={t(`inside.name.${name}`)}
            aria-pressed={name === open.value}
            onClick={(event) => press(name, event)}
          />
        ))}
      <Figure
        name="network"
        title={t("inside.network")}
        caption={t("inside.networkHow")}
        drawing={networkDiagram}
        data={{ ...data, open: open.value }}
        height={(room) => networkLayout(room).height}
        stale={stale}
        onPick={(index) => {
          open.value = STAGES[index];
        }}
      />
    </div>
  );
}

/** Why a stage does nothing just now. @param {any} stage */
function remarkOn({ name, query, labels }) {
  const { controls } = screen.value;
  if (name === "embed") return controls.no_positions && "inside.positionsRemoved";
  if (name !== "mask") return null;
  return controls.look_ahead ? "inside.maskLifted" : query === labels.position.length - 1 && "inside.nothingMasked";
}

/** @param {{stage: any, stale: boolean}} props */
function Stage({ stage, stale }) {
  const [name, output] = [t(`inside.name.${stage.name}`), outputOf(stage)];
  const { axis, values } = output;
  const remark = remarkOn(stage);
  /** @param {number} index */
  const choose = (index) => {
    chosen.value = { ...chosen.value, [axis]: index };
  };
  /** @param {string} label @param {number} by */
  const turn = (label, by) => {
    const to = STAGES[STAGES.indexOf(open.value) + by];
    const go = () => {
      open.value = to ?? open.value;
    };
    return (
      <button type="button" class="quiet" aria-disabled={!to} onClick={go}>
        {t(label)}
      </button>
    );
  };
  return (
    <div class="stage" data-stage={stage.name}>
      <div class="stage-head">
        <h3>
          <span>{STAGES.indexOf(stage.name) + 1}</span> {name}
        </h3>
        <p aria-live="polite">
          {t(`inside.about.${stage.name}`, { label: stage.labels.position[stage.query], position: stage.query + 1 })}{" "}
          {remark && <span class="note">{t(remark)}</span>}
        </p>
        <span class="turn">
          {turn("inside.previous", -1)}
          {turn("inside.following", 1)}
        </span>
      </div>
      <Figure
        name="stage"
        title={t("inside.vectorsOf", { name })}
        caption={t("inside.vectorsHow")}
        drawing={stageVectors}
        data={stage}
        height={vectorsHeight(stage)}
        stale={stale}
        onPick={(mark) => {
          const { strip, index } = cellAt(stage, mark);
          if (strip.axis === axis) choose(index);
        }}
      />
      <div class="stack tight">
        <div class="row spread">
          <h4>{t("inside.working")}</h4>
          <IndexSlider
            label={t(axis in stage.labels ? `inside.axis.${axis}` : "inside.component")}
            count={values.length}
            value={chosen.value[axis] ?? stage.component}
            shown={cellName(stage, output, stage.component)}
            onChange={choose}
          />
        </div>
        <div class="blackboard">
          {stage.lines.map((/** @type {import("./Working.jsx").Line} */ line) => (
            <Working line={line} />
          ))}
          <small>{t("inside.rounded")}</small>
        </div>
        <h4>{t("inside.code")}</h4>
        <Python code={stage.code} label={`${name}: ${t("inside.code")}`} />
      </div>
    </div>
  );
}
