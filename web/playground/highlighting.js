// Colours the editor by the project's TextMate grammar. None of its rules reaches past a line's end.

/** @import { DecorationSet, EditorView, ViewUpdate } from "@codemirror/view" */
import { Decoration, ViewPlugin } from "@codemirror/view";
import grammar from "../../grammar/gridply.tmLanguage.json" with { type: "json" };

/** @typedef {Record<string, {name: string} | undefined>} Captures */
/**
 * @typedef {{include?: string, match?: string, begin?: string, end?: string, name?: string, captures?: Captures,
 *   beginCaptures?: Captures, patterns?: Rule[]}} Rule
 */
/** @typedef {(from: number, to: number, scope: string | undefined) => void} Mark */

/** The class for each kind of scope. The first three are those of the explorer's script. @type {[RegExp, string][]} */
const CLASSES = [
  [/^comment/, "comment"],
  [/^(string|constant)/, "text"],
  [/^(storage|keyword(?!\.operator)|keyword\.operator\.word)/, "keyword"],
  [/^(entity|support)/, "name"],
  [/^punctuation/, "comment"],
];
/** The rest of a longer line stays plain. */
const LONGEST = 400;

const repository = /** @type {Record<string, Rule>} */ (grammar.repository);
/** @type {Map<string, RegExp>} */
const expressions = new Map();

/** @param {string} pattern @param {string} line @param {number} at */
function matchAt(pattern, line, at) {
  const expression = expressions.get(pattern) ?? new RegExp(pattern, "dy");
  expressions.set(pattern, expression);
  expression.lastIndex = at;
  return expression.exec(line);
}

/** @param {Rule} rule @returns {Rule[]} */
function alternatives({ patterns = [] }) {
  const resolved = patterns.map((rule) => (rule.include ? repository[rule.include.slice(1)] : rule));
  return resolved.flatMap((rule) => (rule.match || rule.begin ? rule : alternatives(rule)));
}

/** Marks what stands within a rule, and gives the place of its end.
 * @param {Rule} within @param {string} line @param {number} at @param {Mark} mark */
function scan(within, line, at, mark) {
  const rules = alternatives(within);
  while (at < line.length) {
    const end = within.end && matchAt(within.end, line, at);
    if (end) return at + end[0].length;
    const from = at++;
    for (const rule of rules) {
      const found = matchAt(rule.match ?? rule.begin ?? "", line, from);
      if (!found?.[0]) continue;
      const captures = rule.captures ?? rule.beginCaptures;
      found.indices?.forEach((span, group) => span && mark(...span, captures?.[group]?.name));
      at = rule.begin ? scan(rule, line, from + found[0].length, mark) : from + found[0].length;
      mark(from, at, rule.name);
      break;
    }
  }
  return line.length;
}

/** @param {EditorView} view @returns {DecorationSet} */
function colours({ state, viewport }) {
  /** @type {ReturnType<Decoration["range"]>[]} */
  const marks = [];
  for (let at = viewport.from; at < viewport.to;) {
    const line = state.doc.lineAt(at);
    scan(grammar, line.text.slice(0, LONGEST), 0, (from, to, scope) => {
      const name = CLASSES.find(([kind]) => scope && kind.test(scope))?.[1];
      if (name && from < to) marks.push(Decoration.mark({ class: name }).range(line.from + from, line.from + to));
    });
    at = line.to + 1;
  }
  return Decoration.set(marks, true);
}

export const highlighting = ViewPlugin.define(
  (view) => ({
    decorations: colours(view),
    /** @param {ViewUpdate} update */
    update(update) {
      if (update.docChanged || update.viewportChanged) this.decorations = colours(update.view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);
