// The script, with the line that is running or at fault.

import { make, part } from "./dom.js";

const TOKEN = /("(?:[^"\\{]|\\.|\{[^}]*\})*"|#.*|\b\d+\b|\b[a-z_]\w*)/;
/** No word is reserved, so these are coloured only where a statement or a declaration can begin. */
const STARTS = /(^|[{};]|\b(?:fixed|optional|else))\s*$/;
const JOINING = new Set("in where if then else and or not on at within from because".split(" "));
/** Longer scripts are shown without colours, which would take a while. */
const MOST_COLOURED = 50_000;

/** @param {string} line */
function coloured(line) {
  if (line.trimStart().startsWith("|")) return [make("span", "text", line)];
  let before = "";
  return line.split(TOKEN).map((piece, index) => {
    const rest = line.slice(before.length + piece.length);
    const isKeyword = JOINING.has(piece) ? rest[0] !== "(" : STARTS.test(before) && !/^(\(|\s*[-+]?=)/.test(rest);
    before += piece;
    if (index % 2 === 0) return piece;
    const kind = piece[0] === "#" ? "comment" : /^["\d]/.test(piece) ? "text" : isKeyword ? "keyword" : "";
    return kind ? make("span", kind, piece) : piece;
  });
}

/** @typedef {Pick<ScriptView, "open" | "run" | "blame">} ScriptDisplay What the page needs of a view of the script. */

export class ScriptView {
  #list = part("script");
  /** @type {string | null} */
  #text = null;

  /** @param {string} file @param {string | null} text */
  open(file, text) {
    part("script-panel").hidden = text === null;
    part("script-name").textContent = file;
    if (text === null || text === this.#text) return;
    const lines = text.trimEnd().split(/\r?\n/);
    const rows = document.createDocumentFragment();
    for (const line of lines) rows.append(make("li", "", ...(text.length < MOST_COLOURED ? coloured(line) : [line])));
    this.#list.replaceChildren(rows);
    const firstMove = this.#list.children[lines.findIndex((line) => line.startsWith("move "))];
    if (this.#text === null && firstMove instanceof HTMLElement) this.#list.scrollTop = firstMove.offsetTop - 6;
    this.#text = text;
  }

  /** @param {number | null} line */
  run(line) {
    this.#mark("running", line ? [line] : []);
  }

  /** @param {number[]} lines */
  blame(lines) {
    this.#mark("faulty", lines);
  }

  /** @param {string} name @param {number[]} lines */
  #mark(name, lines) {
    const list = this.#list;
    for (const marked of list.querySelectorAll(`.${name}`)) marked.classList.remove(name);
    for (const line of lines) list.children[line - 1]?.classList.add(name);
    const row = list.children[lines[0] - 1];
    if (!(row instanceof HTMLElement)) return;
    const top = row.offsetTop - list.scrollTop;
    if (top < 0 || top > list.clientHeight - row.clientHeight) list.scrollTop = row.offsetTop - list.clientHeight / 2;
  }
}
