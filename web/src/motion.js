// Guesses which tile went where between two boards, for animation.

/** @import { Picture } from "./wire.js" */
import { colourAt } from "./painter.js";

/**
 * @typedef {object} Motion A slot is a cell of one layer.
 * @property {Map<number, number>} origins
 * @property {Set<number>} born
 * @property {Map<number, number>} gone The colour that a slot lost.
 */

/** @param {number} length @param {(index: number) => number} item */
const range = (length, item) => Array.from({ length }, (_, index) => item(index));

/** @param {string} before @param {string} after @param {number} rows @param {number} columns @returns {Motion} */
export function motionBetween(before, after, rows, columns) {
  /** @type {Motion} */
  const motion = { origins: new Map(), born: new Set(), gone: new Map() };
  const area = rows * columns;
  for (let first = 0; first < after.length; first += area) {
    const down = Array.from({ length: columns }, (_, x) => range(rows, (y) => first + y * columns + x));
    const across = Array.from({ length: rows }, (_, y) => range(columns, (x) => first + y * columns + x));
    const pairs = alongLines(before, after, down) ?? alongLines(before, after, across);
    if (pairs) pairs.forEach(([from, to]) => motion.origins.set(to, from));
    else byColour(before, after, across.flat(), motion);
  }
  return motion;
}

/** Pairs the tiles if each line keeps its own, in order, as in a fall or a push.
 * @param {string} before @param {string} after @param {number[][]} lines */
function alongLines(before, after, lines) {
  const pairs = [];
  for (const line of lines) {
    const [from, to] = [before, after].map((board) => line.filter((slot) => colourAt(board, slot)));
    if (from.length !== to.length || from.some((slot, index) => before[slot] !== after[to[index]])) return null;
    pairs.push(...from.map((slot, index) => [slot, to[index]]));
  }
  return pairs;
}

/** @param {string} before @param {string} after @param {number[]} slots @param {Motion} motion */
function byColour(before, after, slots, motion) {
  const changed = slots.filter((slot) => before[slot] !== after[slot]);
  for (const colour of new Set(changed.flatMap((slot) => [colourAt(before, slot), colourAt(after, slot)]))) {
    if (!colour) continue;
    const holding = (/** @type {number[]} */ among) =>
      [before, after].map((board) => among.filter((slot) => colourAt(board, slot) === colour));
    const [was, is] = holding(slots);
    const isRigid = was.length === is.length && was.every((slot, index) => is[index] - slot === is[0] - was[0]);
    const [from, to] = isRigid ? [was, is] : holding(changed);
    if (from.length === to.length) {
      to.forEach((slot, index) => motion.origins.set(slot, from[index]));
    } else {
      from.forEach((slot) => motion.gone.set(slot, colour));
      to.forEach((slot) => motion.born.add(slot));
    }
  }
}

/**
 * For each step, whether its board is worth showing at speed: one that lifts tiles only to put them back is not.
 * @param {Picture} start @param {Picture[]} steps
 */
export function worthShowing(start, steps) {
  const tiles = (/** @type {Picture} */ { board }) =>
    range(board.length, (slot) => colourAt(board, slot)).filter(Boolean).length;
  const counts = steps.map(tiles);
  let shown = tiles(start);
  return counts.map((count, index) => {
    if (count < shown && counts.slice(index + 1, index + 3).some((later) => later >= shown)) return false;
    shown = count;
    return true;
  });
}
