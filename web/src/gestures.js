// Which cells stand for which moves.

/** @import { Edge } from "./graph.js" */
import { colourAt } from "./painter.js";

/**
 * @typedef {object} Gesture
 * @property {Edge} edge
 * @property {number[]} changed
 * @property {number[]} grip The cells that the move chooses, or else those that it changes.
 * @property {number[]} drop The cells that tell it from other moves with the same grip.
 */

/** @param {number} from @param {number} to @param {number} columns */
export function wayBetween(from, to, columns) {
  if (to < 0 || to === from) return null;
  if (from % columns === to % columns) return to < from ? "up" : "down";
  return Math.floor(from / columns) === Math.floor(to / columns) ? (to < from ? "left" : "right") : null;
}

/** The character of the one tile that the arrows steer, if there is one.
 * @param {Edge[]} edges @param {number} area @param {number} columns */
function walkerOf(edges, area, columns) {
  const steered = edges.filter(({ label }) => label.arrow && !label.cells);
  if (!steered.length || new Set(steered.map(({ label }) => label.arrow)).size < steered.length) return undefined;
  const before = steered[0].from.position.board.slice(0, area);
  return [...new Set(before)].sort().find((tile) => {
    const from = before.indexOf(tile);
    const ends = steered.map(({ to }) => to.position.board.indexOf(tile));
    if (!colourAt(before, from) || from !== before.lastIndexOf(tile)) return false;
    const obeying = ends.filter((to, index) => wayBetween(from, to, columns) === steered[index].label.arrow);
    return obeying.length > 0 && 2 * ends.filter((to) => to !== from).length > ends.length;
  });
}

/** @param {Edge[]} edges @param {number} area @param {number} columns @returns {Gesture[]} */
export function gesturesOf(edges, area, columns) {
  const steps = { up: -columns, down: columns, left: -1, right: 1 };
  const walker = walkerOf(edges, area, columns);
  const gestures = edges.map((edge) => {
    const [before, after] = [edge.from.position.board, edge.to.position.board];
    const changed = new Set();
    for (let slot = 0; slot < after.length; slot++) if (before[slot] !== after[slot]) changed.add(slot % area);
    const { cells, target, arrow } = edge.label;
    if (!cells && arrow && walker) {
      const [from, to] = [before.indexOf(walker), after.indexOf(walker)];
      return {
        edge,
        changed: [...changed],
        grip: [wayBetween(from, to, columns) === arrow ? to : from + steps[arrow]].filter(
          (cell) => cell >= 0 && cell < area,
        ),
        drop: [],
      };
    }
    if (!cells) return { edge, changed: [...changed], grip: [...changed], drop: [] };
    const filled = [...changed].filter((cell) => colourAt(after, cell) && !colourAt(before, cell));
    const ahead = arrow && cells.length === 1 ? [cells[0] + steps[arrow]] : [];
    const drop = filled.length === 1 || !ahead.length ? filled : ahead.filter((cell) => cell >= 0 && cell < area);
    return {
      edge,
      changed: [...changed],
      grip: cells,
      drop: target === undefined || cells.includes(target) ? drop : [target, ...drop],
    };
  });
  // A longer slide fills the cells of a shorter one too, so the shorter one claims them first.
  /** @type {Set<string>} */
  const claimed = new Set();
  for (const gesture of [...gestures].sort((a, b) => a.drop.length - b.drop.length)) {
    gesture.drop = gesture.drop.filter((cell) => !claimed.has(`${gesture.grip[0]} ${cell}`));
    gesture.drop.forEach((cell) => claimed.add(`${gesture.grip[0]} ${cell}`));
  }
  return gestures;
}

/** The moves that a click on a cell may mean, after an earlier click left `chosen`.
 * @param {Gesture[]} all @param {Gesture[]} chosen @param {number} cell */
export function meanings(all, chosen, cell) {
  const dropping = (/** @type {Gesture} */ gesture) => gesture.drop.includes(cell);
  const gripping = (/** @type {Gesture} */ gesture) => gesture.grip.includes(cell);
  const narrowed = chosen.filter(gripping);
  const readings = [chosen.filter(dropping), narrowed.length < chosen.length ? narrowed : [], all.filter(gripping)];
  return readings.find((reading) => reading.length) ?? all.filter(dropping);
}

/** The cell on which to mark each move. @param {Gesture[]} gestures */
export function anchorsOf(gestures) {
  /** @type {Map<number, number>} */
  const grips = new Map();
  for (const { grip } of gestures) for (const cell of grip) grips.set(cell, (grips.get(cell) ?? 0) + 1);
  return gestures.map(({ grip, drop }) => grip.find((cell) => grips.get(cell) === 1) ?? drop.at(0));
}
