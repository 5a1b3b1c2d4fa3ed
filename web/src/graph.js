// The page's copy of the states and moves found so far.

/** @import { Changes, Cursor, Label, Position } from "./wire.js" */

/**
 * @typedef {object} Node The best cost from here lies between `least` and `most`.
 * @property {number} id
 * @property {Position} position
 * @property {Edge[] | null} edges
 * @property {number} least
 * @property {number} most
 * @property {number} arrivals
 */

/** @typedef {{from: Node, to: Node, label: Label, cost: number}} Edge */

/** Bounds a walk among free moves, where lines that repeat no state can be countless. */
const MOST_STEPS = 200_000;

export class Graph {
  /** @type {Node[]} */
  nodes = [];
  /** @type {Label[]} */
  #labels = [];
  /** @type {Cursor} */
  cursor = { nodes: 0, labels: 0, expansions: 0, clock: 0 };

  get root() {
    return this.nodes[0];
  }

  /** Returns whether anything changed. @param {Changes} changes */
  apply({ nodes, labels, expansions, values, cursor }) {
    for (const position of nodes) {
      this.nodes.push({ id: this.nodes.length, position, edges: null, least: -Infinity, most: Infinity, arrivals: 0 });
    }
    for (const label of labels) this.#labels.push(label);
    for (const [id, moves] of expansions) {
      const from = this.nodes[id];
      from.edges = moves.map(([label, to, cost]) => ({ from, to: this.nodes[to], label: this.#labels[label], cost }));
      for (const edge of from.edges) edge.to.arrivals++;
    }
    for (const [id, least, most, exact] of values) {
      const node = this.nodes[id];
      node.most = most ?? Infinity;
      node.least = exact ? node.most : (least ?? -Infinity);
    }
    this.cursor = cursor;
    return nodes.length + expansions.length + values.length > 0;
  }

  /** The moves of a path, as far as they are known. @param {string[]} path */
  follow(path) {
    /** @type {Edge[]} */
    const line = [];
    for (const name of path) {
      const edge = this.end(line).edges?.find((edge) => edge.label.name === name);
      if (!edge) break;
      line.push(edge);
    }
    return line;
  }

  /** @param {Edge[]} line */
  end(line) {
    return line.at(-1)?.to ?? this.root;
  }

  /** The shortest of the best known ways from a node to a goal, or as much of one as is known. @param {Node} start */
  bestLine(start) {
    /** @type {Map<Node, Edge | null>} */
    const cameBy = new Map([[start, null]]);
    let last = start;
    for (last of cameBy.keys()) {
      if (last.position.status === "goal") break;
      for (const edge of last.edges ?? []) if (leadsOn(edge) && !cameBy.has(edge.to)) cameBy.set(edge.to, edge);
    }
    const line = [];
    for (let edge = cameBy.get(last); edge; edge = cameBy.get(edge.from)) line.push(edge);
    return line.reverse();
  }

  /** The first of the best known solutions that comes after `line`, going round at the end. @param {Edge[]} line */
  nextSolution(line) {
    const astray = line.findIndex((edge) => !leadsOn(edge));
    const prefix = astray < 0 ? line : line.slice(0, astray);
    return this.#solutionsAfter(prefix).next().value ?? this.#solutionsAfter([]).next().value ?? this.#wholeLine();
  }

  /** A line's place among the best known solutions, from 1, if it is one. @param {Edge[]} line */
  placeOf(line) {
    let place = 0;
    const isBest = this.end(line).position.status === "goal" && line.every(leadsOn);
    for (const other of isBest ? this.#solutionsAfter([]) : []) {
      place++;
      if (other.every((edge, index) => edge === line[index])) return place;
    }
    return null;
  }

  /** The nodes from which the graph's own moves lead to a goal. */
  withWays() {
    /** @type {Node[][]} */
    const parents = this.nodes.map(() => []);
    for (const node of this.nodes) for (const { to } of node.edges ?? []) parents[to.id].push(node);
    const found = new Set(this.nodes.filter((node) => node.position.status === "goal"));
    for (const node of found) for (const parent of parents[node.id]) found.add(parent);
    return found;
  }

  #wholeLine() {
    const line = this.bestLine(this.root);
    return this.end(line).position.status === "goal" ? line : null;
  }

  /** @param {Edge[]} prefix @returns {Generator<Edge[], undefined>} */
  *#solutionsAfter(prefix) {
    const line = [...prefix];
    const onLine = new Set([this.root, ...line.map((edge) => edge.to)]);
    let first = 0;
    for (let step = 0; step < MOST_STEPS; step++) {
      const edges = this.end(line).edges ?? [];
      const next = edges.find((edge, index) => index >= first && leadsOn(edge) && !onLine.has(edge.to));
      if (next) {
        line.push(next);
        onLine.add(next.to);
        first = 0;
        if (next.to.position.status === "goal") yield [...line];
      } else {
        const undone = line.pop();
        if (!undone) break;
        onLine.delete(undone.to);
        first = (undone.from.edges ?? []).indexOf(undone) + 1;
      }
    }
  }
}

/** Whether a move begins one of the best solutions known. @param {Edge} edge */
export function leadsOn(edge) {
  return edge.from.most < Infinity && edge.cost + edge.to.most === edge.from.most;
}

/** @param {Node} node */
export function isLost(node) {
  return node.least === Infinity;
}

/** Whether a node may have moves that the graph lacks. @param {Node} node */
export function isFrontier(node) {
  const { status } = node.position;
  return status === "cut" || (!node.edges && (status === "expanded" || status === "pruned"));
}

/** @param {Edge[]} line */
export function pathOf(line) {
  return line.map((edge) => edge.label.name);
}
