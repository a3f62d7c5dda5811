import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { change } from "../../app/changes.js";
import { keep } from "../../app/link.js";
import { attempt, ignoreFailure } from "../../app/refusals.js";
import { busy } from "../../app/store.js";
import { useView } from "../../app/views.js";
import { Action, Problem, RefusalAt } from "../../controls/Action.jsx";
import { Editor } from "../../controls/Editor.jsx";
import { Explained } from "../../controls/Explained.jsx";
import { Python } from "../../controls/Python.jsx";
import { say, t } from "../../text/language.js";
import { Output } from "../code/Output.jsx";
import { StopCode } from "../code/Running.jsx";
import { fetchCourse, spoken } from "./course.js";
import { Heading, Onward, Prose } from "./Pieces.jsx";
import { worksheetBox } from "./typing.js";
import { Passed } from "./Worksheet.jsx";

/** @typedef {import("../../app/types").Task} Task @typedef {import("../../app/types").ShownAttempt | undefined} Attempt */

/** @param {{course: import("../../app/types").Course, id: string}} props */
export function Exercise({ course, id }) {
  const { data: task, error } = useView("exercises.task", { exercise: id }, [course.files_stamp]);
  const text = useRef(/** @type {any} */ (null));
  // The button that led here is gone, so the keyboard goes on from the new text. A tab keeps its focus.
  useLayoutEffect(() => {
    if (!document.activeElement?.matches("[role=tab]")) text.current.focus({ preventScroll: true });
  }, []);
  return (
    <div class="lesson exercise">
      <article class="card lesson-text present" ref={text} tabIndex={-1}>
        <Heading id={id} />
        <Problem error={error} />
        {task && <Statement id={id} task={task} shown={course.attempts[id]?.hints ?? 0} />}
      </article>
      {task && <Workbench id={id} task={task} kept={course.attempts[id]} />}
    </div>
  );
}

/** @param {{id: string, task: Task, shown: number}} props */
function Statement({ id, task: { text, formula, shapes, hints }, shown }) {
  const ask = () =>
    attempt("exercise", () =>
      keep("exercises.hint", { exercise: id, count: shown + 1, ...spoken() }).then(fetchCourse),
    );
  return (
    <>
      <Prose words={text} />
      {formula && <p class="formula-lines">{formula}</p>}
      {shapes.length > 0 && (
        <dl class="shapes">
          {shapes.map(({ name, shape, text }) => (
            <div>
              <dt>
                <code>{name}</code>
              </dt>
              <dd>
                <code>{shape}</code>{" "}
                <span class="note">
                  <Explained>{say(text)}</Explained>
                </span>
              </dd>
            </div>
          ))}
        </dl>
      )}
      <div class="stack tight hints" aria-live="polite">
        {hints.slice(0, shown).map((hint) => (
          <div class="finding">
            <Prose words={hint} />
          </div>
        ))}
      </div>
      {shown < hints.length && (
        <p>
          <Action kind="link" run={ask}>
            {t("exerciseHint", { number: shown + 1, count: hints.length })}
          </Action>
        </p>
      )}
    </>
  );
}

/** @param {{id: string, task: Task, kept: Attempt}} props */
function Workbench({ id, task: { stub, given }, kept }) {
  const [marked, setMarked] = useState(/** @type {(import("../../app/types").Mark & {code: string}) | null} */ (null));
  const send = (/** @type {string} */ code) => keep("exercises.write", { exercise: id, code, ...spoken() });
  const { value: code, write } = worksheetBox(`exercise.${id}`, kept?.code ?? stub, send);
  const passed = code === kept?.code ? kept.passed : code === marked?.code ? marked.passed : null;

  const check = () =>
    attempt("exercise", async () => {
      setMarked(null);
      setMarked({ ...(await change("exercises.check_code", { exercise: id, code, ...spoken() })), code });
    });

  return (
    <div class="card workbench">
      <Editor
        id="exercise-code"
        label={t("exerciseCode")}
        value={code}
        onInput={write}
        onRun={() => busy.peek() || ignoreFailure(check())}
        failure={marked}
      />
      <RefusalAt place={`exercise.${id}`} />
      <div class="row spread">
        <span class="row">
          <Action kind={passed ? undefined : "primary"} run={check}>
            {t("exerciseCheck")}
          </Action>
          <StopCode of="check_code" />
          {(passed !== null || marked) && <Passed passed={passed} />}
        </span>
        {passed && <Onward from={id} />}
      </div>
      <RefusalAt place="exercise" />
      <RefusalAt place="lesson" />
      <div class="stack tight" aria-live="polite">
        {marked ? (
          <div class={`finding mark${marked.passed ? "" : " doubtful"}${marked.code === code ? "" : " outdated"}`}>
            <Prose words={marked.text} />
          </div>
        ) : (
          passed === false && !busy.value && <p class="finding doubtful">{kept?.result}</p>
        )}
      </div>
      <Output place={`exercise.${id}`} />
      <details>
        <summary>{t("exerciseGiven")}</summary>
        <Python code={`import numpy as np\n\n\n${given}`.trim()} label={t("exerciseGiven")} />
      </details>
      {code !== stub && (
        <details>
          <summary>{t("exerciseStub")}</summary>
          <Python code={stub} label={t("exerciseStub")} />
        </details>
      )}
    </div>
  );
}
