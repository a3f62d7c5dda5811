import { signal } from "@preact/signals";
import { runCode } from "../../app/actions.js";
import { kill } from "../../app/changes.js";
import { draftText } from "../../app/drafts.js";
import { ignoreFailure } from "../../app/refusals.js";
import { activity, busy, screen } from "../../app/store.js";
import { useView } from "../../app/views.js";
import { Action, RefusalAt } from "../../controls/Action.jsx";
import { Card } from "../../controls/Card.jsx";
import { Editor } from "../../controls/Editor.jsx";
import { Python } from "../../controls/Python.jsx";
import { Scrollable } from "../../controls/Table.jsx";
import { t } from "../../text/language.js";
import { SNIPPETS } from "./snippets.js";

const code = draftText("console", SNIPPETS.read);
/** @type {import("@preact/signals").Signal<{output: string, error: string} | null>} */
const result = signal(null);

async function run() {
  result.value = null;
  result.value = await runCode(code.peek());
}

/** What the user has typed stays, and the snippet goes under it. @param {string} snippet */
function insert(snippet) {
  const typed = code.peek();
  const isOurs = !typed.trim() || Object.values(SNIPPETS).includes(typed);
  if (isOurs) code.value = snippet;
  else if (!typed.endsWith(snippet)) code.value = `${typed}${typed.endsWith("\n") ? "\n" : "\n\n"}${snippet}`;
}

export function Console() {
  return (
    <Card title={t("console")} class="console">
      <p class="note">
        {t("consoleAbout")
          .split("`")
          .map((part, index) => (index % 2 ? <code>{part}</code> : part))}
      </p>
      <div class="row">
        {Object.entries(SNIPPETS).map(([name, snippet]) => (
          <button type="button" onClick={() => insert(snippet)}>
            {t(`snippet.${name}`)}
          </button>
        ))}
      </div>
      <Editor
        id="console-code"
        label={t("pythonCode")}
        value={code.value}
        onInput={(text) => {
          code.value = text;
        }}
        onRun={() => busy.peek() || ignoreFailure(run())}
      />
      <div class="row">
        <Action kind="primary" run={run}>
          {t("run")}
        </Action>
        {activity.value?.name === "run" && (
          <button type="button" onClick={kill}>
            {t("stop")}
          </button>
        )}
      </div>
      <RefusalAt place="console" />
      <div aria-live="polite">
        {result.value && (
          <Scrollable label={t("output")} class="python output">
            <pre>
              {result.value.output || (result.value.error ? "" : t("noOutput"))}
              <span class="crash">{result.value.error}</span>
            </pre>
          </Scrollable>
        )}
      </div>
      {screen.value.edits > 0 && <Edits />}
    </Card>
  );
}

function Edits() {
  const { edits: count, model_stamp: model } = screen.value;
  const edits = useView("code.edits", {}, [count, model]).data ?? [];
  const listing = edits
    .map((/** @type {{step: number, code: string}} */ edit) => `# ${t("atStep", edit)}\n${edit.code}`)
    .join("\n\n");
  return (
    <details>
      <summary>{t("edits", { count })}</summary>
      <p class="note">{t("editsNote")}</p>
      <Python code={listing} label={t("edits", { count })} />
    </details>
  );
}
