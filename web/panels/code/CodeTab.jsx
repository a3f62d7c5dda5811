import { signal } from "@preact/signals";
import { useView } from "../../app/views.js";
import { Card } from "../../controls/Card.jsx";
import { Select } from "../../controls/Fields.jsx";
import { Python } from "../../controls/Python.jsx";
import { t } from "../../text/language.js";
import { Attention } from "../lab/Attention.jsx";
import { NextCharacter } from "../lab/NextCharacter.jsx";
import { Console } from "./Console.jsx";
import "../../styles/code.css";

const chosen = signal("model/attention.py");

export function CodeTab() {
  const sources = useView("code.sources").data ?? {};
  const picker = (
    <span class="inline">
      <Select
        label={t("sourceFile")}
        options={Object.keys(sources).map((path) => [path, path])}
        value={chosen.value}
        onChange={(path) => {
          chosen.value = path;
        }}
      />
    </span>
  );
  return (
    <div class="code-tab">
      <Card title={t("source")} class="source" tools={picker}>
        <Python key={chosen.value} code={sources[chosen.value] ?? ""} label={chosen.value} />
      </Card>
      <div class="stack">
        <Console />
        <div class="console-figures">
          <Attention />
          <NextCharacter />
        </div>
      </div>
    </div>
  );
}
