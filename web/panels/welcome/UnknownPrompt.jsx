import { openExample } from "../../app/actions.js";
import { prompt } from "../../app/forms.js";
import { screen } from "../../app/store.js";
import { useView } from "../../app/views.js";
import { Action } from "../../controls/Action.jsx";
import { Explained } from "../../controls/Explained.jsx";
import { t } from "../../text/language.js";

/** @param {string} example */
async function readWith(example) {
  const typed = prompt.typed.peek();
  await openExample(example);
  prompt.set(typed);
}

/** For a prompt that is mostly UNK: what that means, and a model that can read it. */
export function UnknownPrompt() {
  const example = useView("welcome.reader", {}, [screen.value.controls.prompt]).data;
  return (
    <span class="unknown-prompt">
      <Explained>{t("mostlyUnknown")}</Explained>{" "}
      {example && (
        <Action kind="link" run={() => readWith(example)}>
          {t("readWith", { example: t(`example.${example}`) })}
        </Action>
      )}
    </span>
  );
}
