import { useState } from "preact/hooks";
import { solve } from "../../app/actions.js";
import { ignoreFailure } from "../../app/refusals.js";
import { screen } from "../../app/store.js";
import { Action, RefusalAt } from "../../controls/Action.jsx";
import { Card } from "../../controls/Card.jsx";
import { Note } from "../../controls/Explained.jsx";
import { say, t } from "../../text/language.js";

export function OwnProblem() {
  const { source, model_stamp: model } = screen.value;
  const [problem, setProblem] = useState(source.example);
  const [solution, setSolution] = useState(/** @type {any} */ (null));
  const submit = async () => setSolution({ ...(await solve(problem)), model: screen.peek().model_stamp });
  return (
    <Card title={t("problem")} id="problem">
      <div class="halves">
        <div class="stack tight">
          <Note>{source.task && say(source.task)}</Note>
          <div class="row">
            <input
              aria-label={t("problem")}
              value={problem}
              onInput={(event) => setProblem(event.currentTarget.value)}
              onKeyDown={(event) => event.key === "Enter" && !event.isComposing && ignoreFailure(submit())}
            />
            <Action kind="primary" run={submit}>
              {t("solve")}
            </Action>
          </div>
          <RefusalAt place="solve" />
        </div>
        <div aria-live="polite">
          {solution?.model === model && (
            <div class="generated">
              <p>
                <Solution {...solution} />
              </p>
              <small>{t(solution.held_out ? "problemHeldOut" : "problemInTraining")}</small>
            </div>
          )}
        </div>
      </div>
    </Card>
  );
}

/** @param {{question: string, answer: string, expected: string}} props */
export function Solution({ question, answer, expected }) {
  const right = answer === expected;
  return (
    <>
      <span class="given">{question}</span>
      <b>{answer}</b>{" "}
      <span class={`badge ${right ? "good" : "warm"}`}>{right ? t("right") : t("wrong", { expected })}</span>
    </>
  );
}
