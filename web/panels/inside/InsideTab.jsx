import { signal } from "@preact/signals";
import { select } from "../../app/forms.js";
import { screen, training } from "../../app/store.js";
import { Card } from "../../controls/Card.jsx";
import { Segments } from "../../controls/Fields.jsx";
import { Figure } from "../../controls/Figure.jsx";
import { embeddingMap } from "../../figures/embeddings.js";
import { lensHeight, logitLens } from "../../figures/lens.js";
import { percent, t } from "../../text/language.js";
import { Interventions } from "../lab/Interventions.jsx";
import { Prompt } from "../lab/Prompt.jsx";
import { Timeline } from "../lab/Training.jsx";
import { AllHeads } from "./AllHeads.jsx";
import { Fetched, promptDeps } from "./Fetched.jsx";
import { HeadImportance } from "./HeadImportance.jsx";
import { Merges } from "./Merges.jsx";
import { Network } from "./Network.jsx";
import { Patching } from "./Patching.jsx";
import { SamplingStages } from "./SamplingStages.jsx";
import { Update } from "./Update.jsx";

const mapped = signal("token");
const circle = signal(0);

export function InsideTab() {
  const attends = screen.value.recipe.layers > 0;
  return (
    <div class="stack inside">
      <Prompt />
      {screen.value.source.learnt_merges > 0 && <Merges />}
      <Network />
      <Interventions />
      <div class="pair">
        {attends && <AllHeads />}
        {attends && <HeadImportance />}
        <Lens />
        <Embeddings />
      </div>
      {attends && <Patching />}
      <SamplingStages />
      <Update />
    </div>
  );
}

export function Lens() {
  return (
    <Card title={t("inside.lens")} id="lens">
      <Fetched name="inside.lens" deps={promptDeps()} needsPrompt room={340}>
        {(data, stale) => (
          <Figure
            name="lens"
            title={t("inside.lens")}
            caption={t("inside.lensHow")}
            conditions={data.conditions}
            drawing={logitLens}
            data={data}
            height={lensHeight(data)}
            stale={stale}
            onPick={(index) => select({ query: data.first + (index % data.labels.length) })}
          />
        )}
      </Fetched>
    </Card>
  );
}

export function Embeddings() {
  const { model_stamp: stamp, controls, recipe } = screen.value;
  const picker = recipe.positions === "learned" && recipe.layers > 0 && (
    <Segments
      label={t("inside.mapOf")}
      options={["token", "position"].map((kind) => [kind, t(`inside.map.${kind}`)])}
      value={mapped.value}
      onChange={(kind) => {
        mapped.value = kind;
      }}
    />
  );
  return (
    <Card title={t("inside.map")} id="embeddings" tools={picker}>
      <Fetched
        name="inside.embeddings"
        args={{ kind: mapped.value, circle: circle.value }}
        deps={[stamp, controls.prompt]}
        room={340}
      >
        {(data, stale) => (
          <>
            {data.kind === "circle" && (
              <Segments
                label={t("grok.whichCircle")}
                options={[0, 1, 2].map((rank) => [rank, t("grok.circle", { rank: rank + 1 })])}
                value={circle.value}
                onChange={(rank) => {
                  circle.value = rank;
                }}
              />
            )}
            <Figure
              name="embeddings"
              title={t("inside.map")}
              caption={t(`inside.mapHow.${data.kind}`, {
                count: data.labels.length,
                explained: percent(data.explained),
                frequency: data.frequency,
              })}
              conditions={[...data.conditions, t(`inside.map.${data.kind}`)]}
              controls={picker}
              drawing={embeddingMap}
              data={data}
              stale={stale}
            />
            {data.kind === "circle" && !training.value && (
              <div class="row">
                <Timeline />
              </div>
            )}
          </>
        )}
      </Fetched>
    </Card>
  );
}
