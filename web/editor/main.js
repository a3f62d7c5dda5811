// CodeMirror, bundled apart from the page so that start-up does not read it. load.js opens it.
import { defaultKeymap, history, historyField, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { python, pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Annotation, Compartment, EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { highlightCode, tagHighlighter, tags } from "@lezer/highlight";

const COLOURS = tagHighlighter([
  { tag: [tags.keyword, tags.bool, tags.null, tags.meta], class: "token-keyword" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)], class: "token-name" },
  { tag: tags.string, class: "token-string" },
  { tag: tags.number, class: "token-number" },
  { tag: tags.comment, class: "token-comment" },
]);

/** Python code as pieces of text, each with its CSS class. @param {string} code */
export function highlight(code) {
  /** @type {[text: string, kind: string][]} */
  const pieces = [];
  const add = (text = "\n", kind = "") => void pieces.push([text, kind]);
  highlightCode(code, pythonLanguage.parser.parse(code), COLOURS, add, add);
  return pieces;
}

/** @type {import("@codemirror/state").StateEffectType<number | null>} */
const markLine = StateEffect.define();
/** @type {import("@codemirror/state").AnnotationType<boolean>} */
const fromOutside = Annotation.define();

/** The mark moves with its line while the text is edited. */
const failingLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { changes, effects, state: { doc } }) {
    const line = effects.find((effect) => effect.is(markLine))?.value;
    if (line === undefined) return marks.map(changes);
    return Decoration.set(line ? Decoration.line({ class: "failing-line" }).range(doc.line(line).from) : []);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Tab indents only for someone who is typing here: it passes through on its way across the page, and after Escape. */
function tabKey() {
  let typing = false;
  return [
    EditorView.domEventObservers({
      pointerdown: () => (typing = true),
      keydown: ({ key }) => (typing = key === "Tab" || key === "Shift" ? typing : key !== "Escape"),
      blur: () => (typing = false),
    }),
    keymap.of([{ key: "Tab", run: (view) => typing && indentMore(view), shift: (view) => typing && indentLess(view) }]),
  ];
}

const REMEMBERED = { history: historyField };
/** By their texts, the editors that were closed: Ctrl+Z goes on working when one is opened again. @type {Map<string, unknown>} */
const closed = new Map();

/**
 * @param {HTMLElement} parent @param {string} doc
 * @param {{onInput: (text: string) => void, onRun: () => void}} listeners
 */
export function createEditor(parent, doc, { onInput, onRun }) {
  const attributes = new Compartment();
  function run() {
    onRun();
    return true;
  }
  const config = {
    doc,
    extensions: [
      lineNumbers(),
      history(),
      python(),
      indentUnit.of("    "),
      EditorState.tabSize.of(4),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(COLOURS),
      EditorView.lineWrapping,
      failingLine,
      attributes.of([]),
      tabKey(),
      keymap.of([{ key: "Ctrl-Enter", run }, { key: "Meta-Enter", run }, ...defaultKeymap, ...historyKeymap]),
      EditorView.updateListener.of(({ transactions, state }) => {
        if (transactions.some((each) => each.docChanged && !each.annotation(fromOutside)))
          onInput(state.doc.toString());
      }),
    ],
  };
  const earlier = closed.get(doc);
  closed.delete(doc);
  const state = earlier ? EditorState.fromJSON(earlier, config, REMEMBERED) : EditorState.create(config);
  const view = new EditorView({ parent, state });

  return {
    /** Ctrl+Z takes it back. Text that is only added at the end is scrolled to. @param {string} text */
    setText(text) {
      const [present, wanted] = [view.state.doc.toString(), view.state.toText(text).toString()];
      if (wanted === present) return;
      const from = wanted.startsWith(present) ? present.length : 0;
      view.dispatch({
        changes: { from, to: present.length, insert: wanted.slice(from) },
        annotations: fromOutside.of(true),
        ...(from && { selection: { anchor: wanted.length }, scrollIntoView: true }),
      });
    },
    /** @param {number | null} line counted from 1 */
    mark(line) {
      const { doc } = view.state;
      if (!line || line > doc.lines) return view.dispatch({ effects: markLine.of(null) });
      view.dispatch({ effects: [markLine.of(line), EditorView.scrollIntoView(doc.line(line).from, { yMargin: 40 })] });
    },
    /** @param {Record<string, string>} values those of the element that is typed in */
    setAttributes: (values) =>
      view.dispatch({ effects: attributes.reconfigure(EditorView.contentAttributes.of(values)) }),
    destroy() {
      closed.set(view.state.doc.toString(), view.state.toJSON(REMEMBERED));
      view.destroy();
    },
  };
}
