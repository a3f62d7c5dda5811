import { useRef, useState } from "preact/hooks";
import { exported, openExample, openFile, undo } from "../../app/actions.js";
import { download } from "../../app/files.js";
import { ask, checkpoint } from "../../app/link.js";
import { attempt, ignoreFailure } from "../../app/refusals.js";
import { constants, screen, show, tab } from "../../app/store.js";
import { Action } from "../../controls/Action.jsx";
import { Menu } from "../../controls/Menu.jsx";
import { ProjectorSwitch } from "../../controls/Projector.jsx";
import { FilePicker } from "../../controls/TextBox.jsx";
import { language, switchLanguage, t } from "../../text/language.js";
import { Help } from "./Help.jsx";
import { SaveAsPage } from "./SaveAsPage.jsx";
import { Stash } from "./Stash.jsx";

const EXPORTS = [
  "figure.png",
  "probabilities.csv",
  "attention.csv",
  "training.csv",
  "evaluation.csv",
  "report.txt",
  "huggingface.zip",
];
/** @type {Record<string, import("preact").FunctionComponent<{onClose: () => void}>>} */
const DIALOGS = { stash: Stash, help: Help, page: SaveAsPage };

async function save() {
  const [bytes] = await Promise.all([ask("files.save"), show()]);
  download(new Blob([bytes], { type: "application/json" }), `experiment-step-${screen.peek().step}.json`);
  await checkpoint();
}

/** @param {{tabs: string[]}} props */
export function TopBar({ tabs }) {
  const picker = useRef(/** @type {any} */ (null));
  const [dialog, setDialog] = useState("");
  const { undo: undoable, unsaved } = screen.value;
  const OpenDialog = DIALOGS[dialog];
  return (
    <header class="top-bar">
      <h1>{t("title")}</h1>
      <Tabs names={tabs} />
      <div class="tools">
        <Menu label={t("examples")}>
          {constants.value.examples.map((name) => (
            <Action run={() => openExample(name)}>{t(`example.${name}`)}</Action>
          ))}
        </Menu>
        <Action kind="quiet" run={() => picker.current.click()}>
          {t("open")}
        </Action>
        <FilePicker
          id="experiment-file"
          picker={picker}
          accept=".json,application/json"
          onFile={(file) => ignoreFailure(openFile(file))}
        />
        <button
          type="button"
          class={`quiet${unsaved ? " unsaved" : ""}`}
          title={unsaved ? t("unsaved") : undefined}
          onClick={() => ignoreFailure(attempt("bar", save))}
        >
          {t("save")}
        </button>
        <Action kind="quiet" run={undo} disabled={!undoable} title={undoable ? t(`undo.${undoable}`) : undefined}>
          {t("undo")}
        </Action>
        <Menu label={t("export")}>
          {EXPORTS.map((name) => (
            <button type="button" onClick={() => ignoreFailure(exported(name).then((blob) => download(blob, name)))}>
              {t(`export.${name}`)}
            </button>
          ))}
          <button type="button" onClick={() => setDialog("page")}>
            {t("handoutMenu")}
          </button>
        </Menu>
        {["stash", "help"].map((name) => (
          <button type="button" class="quiet" onClick={() => setDialog(name)}>
            {t(name)}
          </button>
        ))}
        <ProjectorSwitch />
        <button type="button" class="quiet" lang={language.value === "zh" ? "en" : "zh-CN"} onClick={switchLanguage}>
          {t("otherLanguage")}
        </button>
      </div>
      {OpenDialog && <OpenDialog onClose={() => setDialog("")} />}
    </header>
  );
}

/** @param {{names: string[]}} props */
function Tabs({ names }) {
  /** @param {string} name */
  function choose(name) {
    tab.value = name;
    document.getElementById(`tab-${name}`)?.focus();
    scrollTo(0, 0);
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const at = names.indexOf(tab.value);
    const next = { ArrowLeft: at - 1, ArrowRight: (at + 1) % names.length, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    choose(/** @type {string} */ (names.at(next)));
  }

  return (
    <div class="tabs" role="tablist" aria-label={t("tabs")} onKeyDown={onKeyDown}>
      {names.map((name) => (
        <button
          type="button"
          role="tab"
          id={`tab-${name}`}
          aria-selected={name === tab.value}
          aria-controls="panel"
          tabIndex={name === tab.value ? 0 : -1}
          onClick={() => choose(name)}
        >
          {t(`tab.${name}`)}
        </button>
      ))}
    </div>
  );
}
