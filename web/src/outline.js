// Which part of the graph the tree shows. Each state has one card; any other way to it is a chip or a merging line.

/** @import { Edge, Graph, Node } from "./graph.js" */
import { isFrontier, isLost, leadsOn } from "./graph.js";
import { kindOf, rank } from "./verdict.js";

/**
 * @typedef {object} Item
 * @property {"card" | "repeat" | "repeats" | "dead"} form The last two are folds of several moves.
 * @property {Node} node For a fold, the node whose moves it holds.
 * @property {Edge[]} edges The moves that it stands for.
 * @property {Item | null} parent
 * @property {Item[]} children
 * @property {import("./verdict.js").Kind} kind
 * @property {boolean} isBest It lies on one of the best lines known from the start.
 * @property {number} arrivals The moves shown that lead to it, not counting those that come back.
 * @property {number} depth
 * @property {number} y Its middle.
 * @property {number} height
 */

/** The most states on best lines, and the most moves of one of them, that are shown unasked. */
const [MOST_AJAR, MOST_NEAR_MISSES] = [80, 6];
/** A count of dead states stops here. */
const MOST_COUNTED = 5000;

/** @param {Item["form"]} form @param {Node} node @param {Edge[]} edges @param {Item | null} parent @returns {Item} */
function item(form, node, edges, parent) {
  const kind = edges.length
    ? kindOf(edges[0])
    : isLost(node)
      ? "lost"
      : node.least === node.most
        ? "optimal"
        : "unknown";
  const isBest = parent ? parent.isBest && leadsOn(edges[0]) : node.most < Infinity;
  return {
    form,
    node,
    edges,
    parent,
    children: [],
    kind,
    isBest,
    depth: parent ? parent.depth + 1 : 0,
    y: 0,
    height: 0,
    arrivals: 1,
  };
}

export class Outline {
  #graph;
  /** Nodes whose moves are shown. @type {Set<Node>} */
  open = new Set();
  /** Closed nodes whose best moves are shown all the same. @type {Set<Node>} */
  ajar = new Set();
  /** Nodes whose lost moves are shown one by one. @type {Set<Node>} */
  unfoldedDead = new Set();
  /** The same for moves to states that are shown elsewhere. @type {Set<Node>} */
  unfoldedRepeats = new Set();
  /** By node id. @type {(Item | undefined)[]} */
  cards = [];
  /** By depth, from the top. @type {Item[][]} */
  columns = [];
  /** By depth: best moves that join a card of that column. @type {{from: Item, to: Item, edge: Edge}[][]} */
  merges = [];
  /** The one best line that is drawn straight. @type {Set<Item>} */
  spine = new Set();
  cardCount = 0;
  /** @type {Map<Item, {states: number, isPartial: boolean}>} */
  #counts = new Map();

  /** @param {Graph} graph */
  constructor(graph) {
    this.#graph = graph;
  }

  /** Makes the moves of a line visible. Returns whether that needs a rebuild. @param {Edge[]} line */
  reveal(line) {
    const size = () => this.open.size + this.unfoldedDead.size;
    const before = size();
    for (const { from, to } of line) {
      this.open.add(from);
      if (isLost(to) && !isLost(from)) this.unfoldedDead.add(from);
    }
    return size() > before;
  }

  /** Opens the nodes nearest to `start`, until about `most` are shown. @param {Node} start @param {number} most */
  openBelow(start, most) {
    const seen = new Set([start]);
    for (const node of seen) {
      if (seen.size >= most) break;
      if (!node.edges) continue;
      this.open.add(node);
      this.unfoldedDead.add(node);
      for (const edge of node.edges) seen.add(edge.to);
    }
  }

  /** Shows the best line with its near misses, and the other best lines, where those are few enough to take in. */
  showBestLines() {
    const { root } = this.#graph;
    const seen = new Set([root]);
    for (const node of seen) {
      for (const edge of node.edges ?? []) if (leadsOn(edge)) seen.add(edge.to);
      if (seen.size > MOST_AJAR) break;
    }
    const spine = this.#graph.bestLine(root).map((edge) => edge.from);
    this.ajar = new Set([...spine, ...(seen.size > MOST_AJAR ? [] : seen)]);
    for (const node of spine) {
      if ((node.edges ?? []).filter((edge) => !isLost(edge.to)).length <= MOST_NEAR_MISSES) this.open.add(node);
    }
  }

  /** @param {Node} node */
  close(node) {
    for (const set of [this.open, this.ajar, this.unfoldedDead, this.unfoldedRepeats]) set.delete(node);
  }

  foldAll() {
    for (const set of [this.open, this.unfoldedDead, this.unfoldedRepeats]) set.clear();
  }

  rebuild() {
    const root = item("card", this.#graph.root, [], null);
    this.cards = new Array(this.#graph.nodes.length);
    this.cards[0] = root;
    [this.columns, this.merges, this.cardCount] = [[], [], 1];
    this.#counts.clear();
    // The best lines claim their states first, so that none of them is broken off as a repeat.
    const best = [root];
    for (const edge of this.#graph.bestLine(root.node)) {
      const parent = best[best.length - 1];
      if (!this.#moves(parent).includes(edge)) break;
      best.push(this.#card(edge, parent));
    }
    this.spine = new Set(best);
    for (const card of best) {
      for (const edge of this.#moves(card)) {
        if (card.isBest && leadsOn(edge) && !this.cards[edge.to.id]) best.push(this.#card(edge, card));
      }
    }
    for (let column = [root]; column.length; column = column.flatMap((parent) => parent.children)) {
      this.columns.push(column);
      this.merges[this.columns.length] = [];
      for (const card of column) if (card.form === "card") this.#branch(card);
    }
  }

  /** @param {Item} card */
  #moves({ node }) {
    if (this.open.has(node)) return node.edges ?? [];
    return (this.ajar.has(node) && node.edges?.filter(leadsOn)) || [];
  }

  /** @param {Edge} edge @param {Item} parent */
  #card(edge, parent) {
    this.cardCount++;
    return (this.cards[edge.to.id] = item("card", edge.to, [edge], parent));
  }

  /** @param {Item} parent */
  #branch(parent) {
    const { node } = parent;
    const foldsDead = !isLost(node) && !this.unfoldedDead.has(node);
    /** @type {Item[]} */
    const cards = [];
    /** @type {Edge[][]} */
    const [dead, repeats] = [[], []];
    for (const edge of this.#moves(parent)) {
      const home = this.cards[edge.to.id];
      if (home && home.edges[0] !== edge && home.depth > parent.depth) home.arrivals++;
      if (foldsDead && isLost(edge.to)) dead.push(edge);
      else if (!home || home.edges[0] === edge) cards.push(home ?? this.#card(edge, parent));
      else if (parent.isBest && leadsOn(edge) && home.depth === parent.depth + 1)
        this.merges[home.depth].push({ from: parent, to: home, edge });
      else repeats.push(edge);
    }
    // The best in the middle, so that the best line runs straight.
    cards.sort((a, b) => rank(a.edges[0]) - rank(b.edges[0]) || Number(this.spine.has(b)) - Number(this.spine.has(a)));
    const children = [
      ...cards.filter((_, index) => index % 2 === 1).reverse(),
      ...cards.filter((_, index) => index % 2 === 0),
    ];
    if (repeats.length > 1 && !this.unfoldedRepeats.has(node)) children.push(item("repeats", node, repeats, parent));
    else for (const edge of repeats) children.push(item("repeat", edge.to, [edge], parent));
    if (dead.length) children.push(item("dead", node, dead, parent));
    parent.children = children;
  }

  /** The distinct states known behind a fold of lost moves. @param {Item} fold */
  count(fold) {
    let count = this.#counts.get(fold);
    if (count) return count;
    const seen = new Set(fold.edges.map((edge) => edge.to));
    let isPartial = false;
    for (const node of seen) {
      isPartial ||= isFrontier(node) || seen.size >= MOST_COUNTED;
      if (seen.size >= MOST_COUNTED) break;
      for (const edge of node.edges ?? []) seen.add(edge.to);
    }
    count = { states: seen.size, isPartial };
    this.#counts.set(fold, count);
    return count;
  }
}

/** The moves from the start to an item. @param {Item} last */
export function lineTo(last) {
  const line = [];
  for (let step = last; step.parent; step = step.parent) line.push(step.edges[0]);
  return line.reverse();
}
