import { Explained } from "./Explained.jsx";

/** @param {{title: string, id?: string, class?: string, tools?: import("preact").ComponentChildren, children: import("preact").ComponentChildren}} props */
export function Card({ title, id, class: kind = "", tools, children }) {
  return (
    <section class={`card ${kind}`} id={id}>
      <div class="card-head">
        <h2>
          <Explained>{title}</Explained>
        </h2>
        {tools}
      </div>
      {children}
    </section>
  );
}
