import { AllHeads } from "../inside/AllHeads.jsx";
import { HeadImportance } from "../inside/HeadImportance.jsx";
import { SamplingStages } from "../inside/SamplingStages.jsx";
import { Attention } from "../lab/Attention.jsx";
import { Generate } from "../lab/Generate.jsx";
import { Interventions } from "../lab/Interventions.jsx";
import { NextCharacter } from "../lab/NextCharacter.jsx";
import { Prompt } from "../lab/Prompt.jsx";
import { Training } from "../lab/Training.jsx";
import { Measured, Orders, Runs, Texts } from "./Evidence.jsx";

/** @typedef {import("./Evidence.jsx").Props} Props */

/** By the names in lessons/reading.py. @type {Record<string, import("preact").FunctionComponent<Props>>} */
const FIGURES = {
  prompt: Prompt,
  switches: Interventions,
  attention: Attention,
  next: NextCharacter,
  training: Training,
  heads: AllHeads,
  importance: HeadImportance,
  sampling: SamplingStages,
  generate: Generate,
  measured: Measured,
  runs: Runs,
  texts: Texts,
  orders: Orders,
};

/** The lab's own live figures, beside the lesson's text. @param {Props} props */
export function Figures({ lesson }) {
  return (
    <div class="lesson-figures">
      {[...new Set(lesson.figures)].map((name) => {
        const Shown = FIGURES[name];
        return (
          <div key={name} data-shows={name}>
            <Shown lesson={lesson} />
          </div>
        );
      })}
    </div>
  );
}
