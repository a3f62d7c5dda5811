import { reported, visit } from "../../app/stash.js";
import { Check } from "../../controls/Fields.jsx";
import { Closable, Notice } from "../../controls/Notice.jsx";
import { t } from "../../text/language.js";
import { dateOf } from "./Stash.jsx";

export function StashNotices() {
  const { failed, withheld, consent, full } = visit;
  return (
    <>
      {failed.value && <Closable text={t("stashFailed")} />}
      {withheld.value && consent.value === undefined && !failed.value && <Question />}
      {full.value && <Full entries={full.value} />}
    </>
  );
}

function Question() {
  const answer = (/** @type {boolean} */ allowed) => () => reported(visit.answer(allowed));
  return (
    <Notice
      text={`${t("stashAsk")} ${t("stashWhat")}`}
      choices={[
        [t("stashYes"), answer(true)],
        [t("stashNo"), answer(false)],
      ]}
    >
      <Check
        label={t("stashRemember")}
        checked={visit.remembered.value}
        onChange={(checked) => visit.remember(checked)}
      />
    </Notice>
  );
}

/** @param {{entries: import("../../app/stash.js").Entry[]}} props the oldest, which would make room */
function Full({ entries }) {
  if (!entries.length) return <Closable text={t("stashFull")} />;
  const values = { count: entries.length, time: dateOf(entries[0]) };
  return (
    <Closable
      text={`${t("stashFull")} ${t("stashInTheWay", values)}`}
      choices={[[t("stashMakeRoom"), () => reported(visit.delete(entries))]]}
    />
  );
}
