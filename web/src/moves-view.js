// The line played so far, where it stands, and the list of legal moves.

/** @import { Edge, Node } from "./graph.js" */
/** @import { Painter } from "./painter.js" */
/** @import { Level } from "./wire.js" */
import { make, part } from "./dom.js";
import { isFrontier } from "./graph.js";
import { kindOf, outlookOf, rank, verdictOf } from "./verdict.js";
import { amount, grouped, plural } from "./words.js";

const MOST_LISTED = 400;
const MOST_PICTURED = 12;
const MOST_RECALLED = 200;

export class MovesView {
  #listener;
  /** @type {Painter | null} */
  #painter = null;
  /** @type {Edge[]} */
  #narrowed = [];
  /** @type {{node: Node, objective: Level["objective"]} | null} */
  #shown = null;
  /** What the list shows. It is rebuilt only when that changes, so that a click is never lost to an update. */
  #listed = { edges: /** @type {Edge[]} */ ([]), words: "" };

  /** @param {{play: (edge: Edge) => void, point: (edge: Edge | null) => void, rewind: (length: number) => void}} listener */
  constructor(listener) {
    this.#listener = listener;
    addEventListener("themechange", () => {
      this.#listed = { edges: [], words: "" };
      this.#list();
    });
  }

  /** @param {Painter} painter */
  open(painter) {
    [this.#painter, this.#shown, this.#narrowed] = [painter, null, []];
  }

  /** @param {Edge[]} line @param {Node} node @param {Level["objective"]} objective @param {boolean} isLive */
  show(line, node, objective, isLive) {
    this.#shown = { node, objective };
    const paid = line.reduce((sum, edge) => sum + edge.cost, 0);
    const { kind, words } = outlookOf(node, paid, objective);
    const best = (line[0]?.from ?? node).most;
    const shortfall =
      kind === "optimal" && paid + node.most > best ? `, ${grouped(paid + node.most - best)} worse` : "";
    const isSolved = node.position.status === "goal";
    const rest =
      kind === "optimal" && !isSolved && line.length
        ? ` · ${grouped(Math.abs(node.most))} to ${objective !== "score" ? "go" : node.most > 0 ? "lose" : "gain"}`
        : "";
    const heading = isSolved
      ? "Solved"
      : { optimal: "Best total", lost: "Lost", unknown: "Not proved", worse: "" }[kind];
    part("standing").className = shortfall ? "worse" : kind;
    part("standing").replaceChildren(make("b", "", heading), " ", words + shortfall + rest);
    const total = objective === "moves" ? "" : ` · ${amount(objective, paid)}`;
    part("played").textContent = line.length ? `after ${plural(line.length, "move")}${total}` : "at the start";
    const isCut = !isLive && isFrontier(node);
    part("cut").textContent = isCut ? `This file stops here (${node.position.why ?? "cut"}).` : "";

    const first = Math.max(0, line.length - MOST_RECALLED);
    const crumbs = line.slice(first).map((edge, index) => {
      const button = make("button", kindOf(edge), edge.label.name);
      button.onclick = () => this.#listener.rewind(first + index + 1);
      return button;
    });
    part("line").replaceChildren(...crumbs);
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
    const { node, objective } = this.#shown;
    const all = this.#narrowed.length ? this.#narrowed : (node.edges ?? []);
    const edges = [...all].sort((a, b) => rank(a) - rank(b)).slice(0, MOST_LISTED);
    const count = `${edges.length < all.length ? `best ${edges.length} of ` : ""}${plural(all.length, "legal move")}`;
    part("move-count").textContent = this.#narrowed.length ? `Which of these ${all.length}?` : count;
    const verdicts = edges.map((edge) => verdictOf(edge, objective));
    const words = String(verdicts.map((verdict) => verdict.words));
    if (words === this.#listed.words && edges.every((edge, index) => edge === this.#listed.edges[index])) return;
    this.#listed = { edges, words };
    const painter = edges.length <= MOST_PICTURED ? this.#painter : null;
    part("moves").className = painter ? "pictured" : "";
    const buttons = edges.map((edge, index) => {
      const { kind, words } = verdicts[index];
      const button = make("button", kind, make("code", "", edge.label.name), make("span", "", words));
      if (painter) button.prepend(painter.thumbnail(edge.to.position, 130 * devicePixelRatio));
      button.title = [amount(objective, edge.cost), edge.to.position.why].filter(Boolean).join("; ");
      button.onclick = () => this.#listener.play(edge);
      button.onpointerenter = button.onfocus = () => this.#listener.point(edge);
      button.onpointerleave = button.onblur = () => this.#listener.point(null);
      return button;
    });
    part("moves").replaceChildren(...buttons);
  }
}
