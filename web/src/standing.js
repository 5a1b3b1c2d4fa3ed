// Where the line played so far stands, in words.

/** @import { Edge, Node } from "./graph.js" */
/** @import { Kind } from "./verdict.js" */
/** @import { Level } from "./wire.js" */
import { outlookOf } from "./verdict.js";
import { grouped } from "./words.js";

/** @typedef {(line: Edge[], node: Node, objective: Level["objective"]) => {kind: Kind, heading: string, words: string}} Standing */

/** @param {Edge[]} line */
export const paidOn = (line) => line.reduce((sum, edge) => sum + edge.cost, 0);

/** @type {Standing} */
export function standingOf(line, node, objective) {
  const [paid, best] = [paidOn(line), (line[0]?.from ?? node).most];
  const { kind, words } = outlookOf(node, paid, objective);
  const shortfall = kind === "optimal" && paid + node.most > best ? `, ${grouped(paid + node.most - best)} worse` : "";
  const isSolved = node.position.status === "goal";
  const rest =
    kind === "optimal" && !isSolved && line.length
      ? ` · ${grouped(Math.abs(node.most))} to ${objective !== "score" ? "go" : node.most > 0 ? "lose" : "gain"}`
      : "";
  const heading = isSolved ? "Solved" : { optimal: "Best total", lost: "Lost", unknown: "Not proved", worse: "" }[kind];
  return { kind: shortfall ? "worse" : kind, heading, words: words + shortfall + rest };
}
