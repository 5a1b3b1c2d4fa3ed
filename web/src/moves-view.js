// The line played so far, where it stands, and the list of legal moves.

/** @import { Edge, Node } from "./graph.js" */
/** @import { Painter } from "./painter.js" */
/** @import { Standing } from "./standing.js" */
/** @import { Level } from "./wire.js" */
import { make, part, refill } from "./dom.js";
import { isFrontier } from "./graph.js";
import { paidOn } from "./standing.js";
import { kindOf, rank, verdictOf } from "./verdict.js";
import { amount, plural } from "./words.js";

const MOST_LISTED = 400;
const MOST_PICTURED = 48;
const MOST_RECALLED = 200;

/**
 * @typedef {object} Situation
 * @property {Edge[]} line
 * @property {Node} node
 * @property {Level} level
 * @property {string} unknown What to say if its moves are not known.
 * @property {string} remark
 * @property {(edge: Edge) => boolean} endsFile
 */

export class MovesView {
  #listener;
  #standingOf;
  #hidesValues;
  /** @type {Painter | null} */
  #painter = null;
  /** @type {Edge[]} */
  #narrowed = [];
  /** @type {Situation | null} */
  #shown = null;
  /** What the list shows. It is rebuilt only when that changes, so that a click is never lost to an update. */
  #listed = { edges: /** @type {Edge[]} */ ([]), words: "" };

  /** @param {{play: (edge: Edge) => void, point: (edge: Edge | null) => void, rewind: (length: number) => void}} listener
   * @param {Standing} standingOf @param {boolean} hidesValues */
  constructor(listener, standingOf, hidesValues) {
    this.#listener = listener;
    this.#standingOf = standingOf;
    this.#hidesValues = hidesValues;
    addEventListener("themechange", () => {
      this.#listed = { edges: [], words: "" };
      this.#list();
    });
  }

  /** @param {Painter} painter */
  open(painter) {
    [this.#painter, this.#shown, this.#narrowed] = [painter, null, []];
  }

  /** @param {Situation} situation */
  show(situation) {
    const { line, node, level, remark } = (this.#shown = situation);
    const { kind, heading, words } = this.#standingOf(line, node, level.objective);
    part("standing").className = kind;
    part("standing").replaceChildren(...(heading ? [make("b", "", heading), " ", words] : []));
    const total = level.objective === "moves" ? "" : ` · ${amount(level.objective, paidOn(line))}`;
    part("played").textContent = line.length ? `after ${plural(line.length, "move")}${total}` : "at the start";
    part("cut").textContent = remark;

    const first = Math.max(0, line.length - MOST_RECALLED);
    const crumbs = line.slice(first).map((edge, index) => {
      const button = make("button", this.#hidesValues ? "unknown" : kindOf(edge), edge.label.name);
      button.onclick = () => this.#listener.rewind(first + index + 1);
      return button;
    });
    refill("line", crumbs);
    part("line").scrollLeft = part("line").scrollWidth;
    this.#list();
  }

  /** Lists only the moves that a click on the board may mean, or all if there are none. @param {Edge[]} edges */
  narrow(edges) {
    this.#narrowed = edges;
    this.#list();
  }

  /** @param {number} place From 0. */
  pick(place) {
    const edge = this.#listed.edges[place];
    if (edge) this.#listener.play(edge);
  }

  #list() {
    if (!this.#shown) return;
    const [{ node, level, endsFile }, { objective }] = [this.#shown, this.#shown.level];
    const all = this.#narrowed.length ? this.#narrowed : (node.edges ?? []);
    const edges = [...all].sort((a, b) => (this.#hidesValues ? 0 : rank(a) - rank(b))).slice(0, MOST_LISTED);
    const count = `${edges.length < all.length ? `${edges.length} of ` : ""}${countOf(this.#shown, level.only_best)}`;
    const question = all.length === 1 ? "Click again, or press its arrow" : `Which of these ${all.length}?`;
    part("move-count").textContent = this.#narrowed.length ? question : count;
    const verdicts = edges.map((edge) => {
      const { kind, words } = this.#hidesValues ? { kind: "unknown", words: "" } : verdictOf(edge, objective);
      return { kind, words: endsFile(edge) ? `${words} ⇥` : words };
    });
    const words = String(verdicts.map((verdict) => verdict.words));
    if (words === this.#listed.words && edges.every((edge, index) => edge === this.#listed.edges[index])) return;
    const [wasListed, focused] = [
      this.#listed.edges,
      [...part("moves").children].indexOf(document.activeElement ?? document.body),
    ];
    this.#listed = { edges, words };
    const painter = edges.length <= MOST_PICTURED ? this.#painter : null;
    part("moves").className = painter ? "pictured" : "";
    const buttons = edges.map((edge, index) => {
      const { kind, words } = verdicts[index];
      const button = make("button", kind, make("code", "", edge.label.name), make("span", "", words));
      if (painter) button.prepend(painter.thumbnail(edge.to.position, 130 * devicePixelRatio));
      const why = this.#hidesValues
        ? ""
        : endsFile(edge)
          ? "this file holds no way on from there"
          : edge.to.position.why;
      button.title = [amount(objective, edge.cost), why].filter(Boolean).join("; ");
      button.onclick = () => this.#listener.play(edge);
      button.onpointerenter = button.onfocus = () => this.#listener.point(edge);
      button.onpointerleave = button.onblur = () => this.#listener.point(null);
      return button;
    });
    refill("moves", buttons, Math.max(0, edges.indexOf(wasListed[focused])));
  }
}

/** Never calls moves legal that are only those known. @param {Situation} situation @param {boolean} onlyBest */
function countOf({ node, unknown }, onlyBest) {
  const count = node.edges?.length ?? 0;
  if (isFrontier(node)) return count ? `${plural(count, "move")}, and perhaps more` : unknown;
  if (count) return plural(count, onlyBest ? "optimal move" : "legal move");
  return onlyBest && node.position.status === "expanded" ? unknown : "The game is over";
}
