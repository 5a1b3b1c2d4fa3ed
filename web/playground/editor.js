// The script in CodeMirror. It also does the work of the explorer's ScriptView.

/** @import { Mistake } from "./wire.js" */
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory, undo } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { highlighting } from "./highlighting.js";

/** A class on one line at most, until the text changes. @param {string} name */
function lineMarker(name) {
  /** @type {import("@codemirror/state").StateEffectType<number | null>} */
  const effect = StateEffect.define();
  const field = StateField.define({
    create: () => Decoration.none,
    update(marks, { effects, docChanged }) {
      const at = effects.find((other) => other.is(effect))?.value;
      if (at === undefined) return docChanged ? Decoration.none : marks;
      return Decoration.set(at === null ? [] : Decoration.line({ class: name }).range(at));
    },
    provide: (field) => EditorView.decorations.from(field),
  });
  return { effect, field };
}

const [RUNNING, FAULTY] = [lineMarker("running"), lineMarker("faulty")];

export class Editor {
  #view;
  #extensions;

  /** @param {HTMLElement} parent @param {() => void} changed */
  constructor(parent, changed) {
    this.#extensions = [
      lintGutter(),
      lineNumbers(),
      highlightSpecialChars(),
      history(),
      bracketMatching(),
      EditorView.lineWrapping,
      indentUnit.of("    "),
      highlighting,
      RUNNING.field,
      FAULTY.field,
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap, indentWithTab]),
      EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
      EditorView.contentAttributes.of({ "aria-label": "The script" }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && changed()),
    ];
    this.#view = new EditorView({ parent });
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** Another script, with a history of its own. @param {string} doc */
  load(doc) {
    this.#view.setState(EditorState.create({ doc, extensions: this.#extensions }));
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  /** As one step that can be undone, which touches only what differs. @param {string} text */
  change(text) {
    const old = this.text;
    let [from, kept] = [0, 0];
    const shorter = Math.min(old.length, text.length);
    while (from < shorter && old[from] === text[from]) from++;
    while (from + kept < shorter && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
    const changes = { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
    if (text === old) return;
    this.#view.dispatch({ changes, annotations: isolateHistory.of("full") });
    this.#reveal(from);
  }

  undo() {
    undo(this.#view);
  }

  /** @param {Mistake[]} mistakes */
  underline(mistakes) {
    const { state } = this.#view;
    const diagnostics = mistakes.flatMap(({ message, help, line, span }) => {
      const place = span ?? (line ? [this.#line(line).from, this.#line(line).to] : null);
      const [from, to] = place?.map((at) => Math.min(at, state.doc.length)) ?? [];
      const severity = /** @type {const} */ ("error");
      return place ? { from, to, severity, message: help ? `${message}\n${help}` : message } : [];
    });
    this.#view.dispatch(setDiagnostics(state, diagnostics));
  }

  /** The editor is where the explorer's text comes from, so it has it already. */
  open() {}

  /** @param {number | null} line */
  run(line) {
    this.#mark(RUNNING, line);
  }

  /** The others are underlined. @param {number[]} lines */
  blame(lines) {
    this.#mark(FAULTY, lines[0] ?? null);
  }

  /** @param {number} number */
  #line(number) {
    const { doc } = this.#view.state;
    return doc.line(Math.min(number, doc.lines));
  }

  /** @param {typeof RUNNING} marker @param {number | null} line */
  #mark({ effect }, line) {
    const at = line ? this.#line(line).from : null;
    this.#view.dispatch({ effects: effect.of(at) });
    if (at !== null) this.#reveal(at);
  }

  /** Scrolls neither the page nor under the hands of someone who is typing. @param {number} at */
  #reveal(at) {
    const [{ scrollDOM, hasFocus }, { top, bottom }] = [this.#view, this.#view.lineBlockAt(at)];
    const isInSight = top >= scrollDOM.scrollTop && bottom <= scrollDOM.scrollTop + scrollDOM.clientHeight;
    if (!hasFocus && !isInSight) scrollDOM.scrollTop = top - scrollDOM.clientHeight / 3;
  }
}
