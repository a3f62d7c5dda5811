import { select } from "../../app/forms.js";
import { screen } from "../../app/store.js";
import { Card } from "../../controls/Card.jsx";
import { Figure } from "../../controls/Figure.jsx";
import { allHeads, allHeadsHeight } from "../../figures/heads.js";
import { t } from "../../text/language.js";
import { Fetched, promptDeps } from "./Fetched.jsx";

export function AllHeads() {
  const { view } = screen.value;
  return (
    <Card title={t("inside.heads")} id="all-heads">
      <Fetched name="heads" deps={promptDeps()} needsPrompt>
        {(data, stale) => (
          <Figure
            name="all-heads"
            title={t("inside.heads")}
            caption={t("inside.headsHow") + (data.factor > 1 ? t("inside.headsPooled", data) : "")}
            drawing={allHeads}
            data={{ ...data, selected: view.layer * data.heads + view.head, zeroed: view.zeroed_head }}
            height={(width) => allHeadsHeight(data, width)}
            stale={stale}
            onPick={(index) => select({ layer: Math.floor(index / data.heads), head: index % data.heads })}
          />
        )}
      </Fetched>
    </Card>
  );
}
