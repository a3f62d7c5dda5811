import { useEffect, useState } from "preact/hooks";
import { displacedDraft, draft, replaceDraft } from "../../app/forms.js";
import { screen, tab } from "../../app/store.js";
import { useView } from "../../app/views.js";
import { Card } from "../../controls/Card.jsx";
import { TextBox } from "../../controls/TextBox.jsx";
import { t } from "../../text/language.js";
import { ModelForm } from "./ModelForm.jsx";

const TYPING_PAUSE = 250;

/** Take a file that was dropped anywhere on the page. @param {File} file */
export function importCorpus(file) {
  tab.value = "lab";
  requestAnimationFrame(() => {
    const transfer = new DataTransfer();
    transfer.items.add(file);
    document.getElementById("corpus")?.scrollIntoView();
    document.getElementById("corpus-draft")?.dispatchEvent(new DragEvent("drop", { dataTransfer: transfer }));
  });
}

export function Corpus() {
  const { source } = screen.value;
  const applied = useView("texts.corpus").data;
  const text = draft.value;
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(setSettled, TYPING_PAUSE, text);
    return () => clearTimeout(timer);
  }, [text]);
  const described = useView(text !== null && settled !== null ? "texts.draft" : null, { text: settled });
  const facts = text === null ? !source.puzzle && source : described.data;

  /** @param {string} typed @param {boolean} [asAWhole] */
  function onText(typed, asAWhole) {
    const next = applied?.whole && typed === applied.text ? null : typed;
    if (asAWhole) replaceDraft(next);
    else draft.value = next;
  }

  const badge =
    text === null ? (
      !source.puzzle && <span class="badge good">{t("applied")}</span>
    ) : (
      <span class="badge warm">{t("draft")}</span>
    );
  return (
    <Card title={t("corpus")} id="corpus" class="badged" tools={badge}>
      <div class="halves">
        <div class="stack tight">
          <p class="note">{t("corpusAbout")}</p>
          <TextBox
            id="corpus-draft"
            fileId="corpus-file"
            label={t("corpus")}
            text={text ?? applied?.text ?? ""}
            isPreview={text === null && applied?.whole === false}
            placeholder={source.puzzle ? t("corpusPuzzle") : undefined}
            reader="texts.read_corpus"
            onText={onText}
          >
            {text !== null && (
              <button type="button" onClick={() => replaceDraft(null)}>
                {t("discardDraft")}
              </button>
            )}
            {displacedDraft.value && (
              <button type="button" class="link" onClick={() => replaceDraft(displacedDraft.value)}>
                {t("earlierDraft")}
              </button>
            )}
            {facts && (
              <span class="note">
                {[t("corpusFacts", facts), facts.holds_out && t("lastTenth"), facts.generated && t("generatedCorpus")]
                  .filter(Boolean)
                  .join(" · ")}
              </span>
            )}
          </TextBox>
        </div>
        <ModelForm described={described} />
      </div>
    </Card>
  );
}
