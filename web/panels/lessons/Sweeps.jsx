// A lesson's sweeps, drawn as the Compare tab draws the user's own.
import { useRef } from "preact/hooks";
import { changesMade } from "../../app/changes.js";
import { runsRevision } from "../../app/runs.js";
import { useView } from "../../app/views.js";
import { Problem } from "../../controls/Action.jsx";
import { Card } from "../../controls/Card.jsx";
import { Note } from "../../controls/Explained.jsx";
import { Figure } from "../../controls/Figure.jsx";
import { runsChart, trendChart } from "../../figures/runs.js";
import { language, say, t } from "../../text/language.js";

/** @typedef {import("./Evidence.jsx").Props} Props @typedef {import("../../figures/runs.js").Comparison} Comparison */

/** @param {{step: number, title: string, children: (data: Comparison) => import("preact").ComponentChildren}} props */
function Swept({ step, title, children }) {
  const args = { step, language: language.value };
  const { data, error } = useView("lessons.comparison", args, [changesMade.value, runsRevision.value]);
  const last = useRef(data);
  if (data !== undefined) last.current = data;
  return (
    <div class="stack tight">
      <h3>{title}</h3>
      <Problem error={error} />
      {last.current?.groups.length ? children(last.current) : <p class="empty">{t("lessonNotSwept")}</p>}
    </div>
  );
}

/** @param {{title: string, children: (data: Comparison, name: string, title: string) => import("preact").ComponentChildren} & Props} props */
function EachSweep({ lesson: { id, sweeps }, title, children }) {
  return (
    <Card title={title} class="runs sweeps">
      <div class="side-by-side">
        {sweeps.map(({ step, title: own }) => (
          <Swept key={`${id} ${step}`} step={step} title={`${step + 1}. ${say(own)}`}>
            {(data) => children(data, `sweep-${step + 1}`, say(own))}
          </Swept>
        ))}
        {!sweeps.length && <p class="empty">{t("lessonNotSwept")}</p>}
      </div>
    </Card>
  );
}

/** @param {Props} props */
export const Compared = ({ lesson }) => (
  <EachSweep lesson={lesson} title={t("lessonCompared")}>
    {(data, name, title) => {
      const diverged = data.groups.filter(({ runs }) => runs.some((run) => run.diverged));
      // A run may blow up before it is ever scored, so its training loss tells the story.
      const groups = data.groups.map((group) => (diverged.includes(group) ? { ...group, held_out: null } : group));
      const said = [
        data.groups.some(({ runs }) => runs.length > 1) && t("compare.howBand"),
        data.in_bits && t("compare.howBits"),
        diverged.length > 0 && t("lessonDiverged", { names: diverged.map((group) => group.name).join(" / ") }),
      ];
      return (
        <Figure
          {...{ name, title }}
          caption={said.filter(Boolean).join(" ")}
          conditions={data.conditions}
          drawing={runsChart}
          data={{ ...data, groups, withoutTraining: groups.length > 3 }}
        />
      );
    }}
  </EachSweep>
);

/** Which variant wins, and its best loss against the one number that they differ in. @param {Props} props */
export const Ranking = ({ lesson }) => (
  <EachSweep lesson={lesson} title={t("compare.best")}>
    {(data, name, title) => (
      <>
        {data.trend && (
          <Figure name={`${name}-best`} title={title} conditions={data.conditions} drawing={trendChart} data={data} />
        )}
        <Note>{data.verdict.map(say).join(" ")}</Note>
      </>
    )}
  </EachSweep>
);
