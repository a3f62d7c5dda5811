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
 * @param {{name: N, args?: import("../../app/types").Args<N>, deps: unknown[], needsPrompt?: boolean, room?: number,
 *   children: (data: import("../../app/types").Result<N>, stale: boolean) => import("preact").ComponentChildren}} props `room` is kept for it meanwhile
 */
export function Fetched({ name, args, deps, needsPrompt, room = 240, children }) {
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
  const { data, error, stale } = useView(wanted ? name : null, asked.args, asked.deps);

  function content() {
    if (nothingToRead) return <NoReading />;
    if (data) return children(data, stale);
    return error && !stale ? <Problem error={error} /> : <p class="empty">{t("working")}</p>;
  }
  return (
    <div
      ref={element}
      class="fetched"
      aria-busy={wanted && stale}
      style={{ minHeight: data ? undefined : `${room}px` }}
    >
      {content()}
    </div>
  );
}
