import { useMemo } from "preact/hooks";
import { select } from "../../app/forms.js";
import { screen } from "../../app/store.js";
import { Card } from "../../controls/Card.jsx";
import { Figure } from "../../controls/Figure.jsx";
import { allHeads, allHeadsHeight } from "../../figures/heads.js";
import { t } from "../../text/language.js";
import { Fetched, promptDeps } from "./Fetched.jsx";

export function AllHeads() {
  return (
    <Card title={t("inside.heads")} id="all-heads">
      <Fetched name="inside.heads" deps={promptDeps()} needsPrompt>
        {(data, stale) => <Tiles data={data} stale={stale} />}
      </Fetched>
    </Card>
  );
}

/** @param {{data: import("../../app/types").AllHeads, stale: boolean}} props */
function Tiles({ data, stale }) {
  const { layer, head, zeroed_head: zeroed } = screen.value.controls;
  // Up to 50,000 cells: too many to draw again at every step of a run.
  const marked = useMemo(() => ({ ...data, selected: layer * data.heads + head, zeroed }), [data, layer, head, zeroed]);
  return (
    <Figure
      name="all-heads"
      title={t("inside.heads")}
      caption={t("inside.headsHow") + (data.factor > 1 ? t("inside.headsPooled", { factor: data.factor }) : "")}
      conditions={data.conditions}
      drawing={allHeads}
      data={marked}
      height={(width) => allHeadsHeight(data, width)}
      stale={stale}
      onPick={(index) => select({ layer: Math.floor(index / data.heads), head: index % data.heads })}
    />
  );
}
