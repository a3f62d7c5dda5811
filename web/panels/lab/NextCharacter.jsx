import { keepBaseline } from "../../app/actions.js";
import { screen } from "../../app/store.js";
import { Action, RefusalAt } from "../../controls/Action.jsx";
import { Card } from "../../controls/Card.jsx";
import { Figure } from "../../controls/Figure.jsx";
import { probabilityBars } from "../../figures/bars.js";
import { t } from "../../text/language.js";
import { NoReading } from "./Attention.jsx";

export function NextCharacter() {
  const { reading, baseline_step: step } = screen.value;
  const after = reading && (
    <span class="note after">{t("nextAfter", { label: `“${reading.labels[reading.query]}”` })}</span>
  );
  return (
    <Card title={t("next")} class="next" tools={after}>
      {reading ? (
        <Figure
          name="probabilities"
          title={t("next")}
          caption={step === null ? t("nextHow") : t("nextHowBaseline", { step })}
          conditions={reading.bar_conditions}
          drawing={probabilityBars}
          data={reading.bars}
        />
      ) : (
        <NoReading />
      )}
      <Action run={keepBaseline}>{t("keepBaseline")}</Action>
      <RefusalAt place="baseline" />
    </Card>
  );
}
