import { useRef } from "preact/hooks";
import { heightAt, Plot, useSize } from "./Plot.jsx";

/** A figure is drawn as if in about this much room, and magnified. */
const ROOM = { width: 620, height: 360 };
const STEP = 0.05;

/**
 * One figure, as large as the screen allows. It stays live.
 * @template Data
 * @param {import("./Plot.jsx").PlotProps<Data> & {conditions: string, caption?: import("preact").ComponentChildren, controls?: import("preact").ComponentChildren}} props
 */
export function Enlarged({ conditions, caption, controls, ...plot }) {
  const element = useRef(/** @type {any} */ (null));
  const { width, height } = useSize(element);
  let scale = Math.max(1, width / ROOM.width);
  while (scale >= 1 + STEP && (heightAt(plot.height, width / scale) ?? ROOM.height) * scale > height) scale -= STEP;
  return (
    <div class="enlarged">
      <div class="row spread">
        <span class="conditions">{conditions}</span>
        {controls}
      </div>
      <div class="enlarged-room" ref={element}>
        {width > 0 && <Plot {...plot} scale={scale} />}
      </div>
      <p>{caption}</p>
    </div>
  );
}
