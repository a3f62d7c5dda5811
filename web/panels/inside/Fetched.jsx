import { useEffect, useRef, useState } from "preact/hooks";
import { identity, screen } from "../../app/store.js";
import { useView } from "../../app/views.js";
import { Problem } from "../../controls/Action.jsx";
import { t } from "../../text/language.js";
import { NoReading } from "../lab/Attention.jsx";
import "../../styles/inside.css";

/** All that the activations of the prompt depend on. */
export function promptDeps() {
  const { model_stamp: stamp, controls } = screen.value;
  return [stamp, controls.prompt, controls.query, controls.look_ahead, controls.no_positions, controls.zeroed_head];
}

/**
 * An answer of page/inside. It follows its arguments only while it is on screen.
 * @template {import("../../app/types").ViewName} N
 * @param {{name: N, args?: import("../../app/types").Args<N>, deps: unknown[], needsPrompt?: boolean, room?: number, stoppable?: boolean,
 *   children: (data: import("../../app/types").Result<N>, stale: boolean) => import("preact").ComponentChildren}} props
 *   `room` is kept for it meanwhile. One that is `stoppable` shows progress and Stop when it is slow.
 */
export function Fetched({ name, args, deps, needsPrompt, room = 240, stoppable, children }) {
  const element = useRef(/** @type {any} */ (null));
  const [visible, setVisible] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => setVisible(entries[entries.length - 1].isIntersecting));
    observer.observe(element.current);
    return () => observer.disconnect();
  }, []);

  const asked = useRef({ args, deps, owner: "" }).current;
  if (visible) Object.assign(asked, { args, deps, owner: identity.value });
  const nothingToRead = needsPrompt && !screen.value.reading;
  const wanted = asked.owner === identity.value && !nothingToRead;
  const view = useView(wanted ? name : null, asked.args, asked.deps);
  const { data, error, stopped } = view;
  const progress = stoppable && view.progress;
  const stale = view.stale || stopped || Boolean(progress);

  function content() {
    if (nothingToRead) return <NoReading />;
    if (data) return children(data, stale);
    return error && !stale ? <Problem error={error} /> : <p class="empty">{progress || stopped ? "" : t("working")}</p>;
  }
  return (
    <div
      ref={element}
      class="fetched"
      aria-busy={wanted && stale && !stopped}
      style={{ minHeight: data ? undefined : `${room}px` }}
    >
      {content()}
      {(progress || stopped) && (
        <div class="waiting">
          {progress ? (
            <progress aria-label={t("progress")} value={progress[0]} max={progress[1]} />
          ) : (
            t("inside.stopped")
          )}
          <button type="button" onClick={({ detail }) => detail > 1 || (stopped ? view.resume() : view.stop())}>
            {t(stopped ? "inside.resume" : "stop")}
          </button>
        </div>
      )}
    </div>
  );
}
