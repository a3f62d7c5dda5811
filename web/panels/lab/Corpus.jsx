import { useEffect, useState } from "preact/hooks";
import { bringBackDraft, draft, draftsSetAside, writeDraft } from "../../app/drafts.js";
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
  const described = useView(text !== null && settled !== null ? "texts.draft" : null, {}, [settled]);
  const facts = text === null ? !source.puzzle && source : described.data;

  /** @param {string} typed @param {boolean} [asAWhole] */
  function onText(typed, asAWhole) {
    writeDraft(applied?.whole && typed === applied.text ? null : typed, asAWhole);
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
              <button type="button" onClick={() => writeDraft(null, true)}>
                {t("discardDraft")}
              </button>
            )}
            {draftsSetAside.value > 0 && (
              <button type="button" class="link" onClick={bringBackDraft}>
                {t("earlierDraft")}
              </button>
            )}
            {facts && (
              <span class="note">
                {[
                  t("corpusFacts", { ...facts }),
                  facts.holds_out && t("lastTenth"),
                  text === null && source.generated && t("generatedCorpus"),
                ]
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
