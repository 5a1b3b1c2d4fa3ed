// What a move or a position leads to, as far as it is proved.

/** @import { Edge, Node } from "./graph.js" */
/** @import { Level } from "./wire.js" */
import { isLost, leadsOn } from "./graph.js";
import { amount, grouped } from "./words.js";

/** @typedef {"optimal" | "worse" | "unknown" | "lost"} Kind */

/** @param {Edge} edge @returns {Kind} */
export function kindOf(edge) {
  const { from, to, cost } = edge;
  if (isLost(to)) return "lost";
  if (from.least === from.most && leadsOn(edge)) return "optimal";
  return cost + to.least > from.most ? "worse" : "unknown";
}

/** Orders moves from the best to the lost. @param {Edge} edge */
export function rank(edge) {
  const kind = kindOf(edge);
  if (kind === "worse") return edge.cost + edge.to.least - edge.from.most;
  return { optimal: 0, unknown: leadsOn(edge) ? 0.25 : 0.5, lost: Number.MAX_VALUE }[kind];
}

/** A mark short enough for a badge, and the same in words. @param {Edge} edge @param {Level["objective"]} objective */
export function verdictOf(edge, objective) {
  const { from, to, cost } = edge;
  const kind = kindOf(edge);
  if (kind === "optimal") return { kind, mark: "✓", words: to.position.status === "goal" ? "solves" : "optimal" };
  if (kind === "lost") return { kind, mark: "✕", words: "lost" };
  if (kind === "unknown") return { kind, mark: "?", words: leadsOn(edge) ? "best so far" : "not known" };
  const isExact = from.least === from.most && to.least === to.most;
  const difference = grouped(cost + to.least - from.most);
  const mark = `${isExact ? "" : "≥"}${objective === "score" ? "−" : isExact ? "+" : ""}${difference}`;
  return { kind, mark, words: `${isExact ? "" : "≥ "}${difference} worse` };
}

/**
 * The best total that can still be had.
 * @param {Node} node @param {number} paid @param {Level["objective"]} objective
 * @returns {{kind: Kind, words: string}}
 */
export function outlookOf(node, paid, objective) {
  const { least, most, position } = node;
  if (isLost(node)) return { kind: "lost", words: position.why ?? "no solution from here" };
  if (least === most) return { kind: "optimal", words: amount(objective, paid + most) };
  const found = most < Infinity ? `found ${amount(objective, paid + most)}` : "no solution found yet";
  const isBounded = objective === "score" ? least > -Infinity : least > 0;
  const bound = objective === "score" ? `at most ${grouped(0 - paid - least)}` : `at least ${grouped(paid + least)}`;
  return { kind: "unknown", words: isBounded ? `${found}, ${bound}` : found };
}
