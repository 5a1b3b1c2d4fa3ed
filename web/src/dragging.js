// Which move a drag or a swipe means.

/** @import { Gesture } from "./gestures.js" */
/** @import { Painter } from "./painter.js" */
import { wayBetween } from "./gestures.js";
import { colourAt } from "./painter.js";

/**
 * @typedef {object} Drag
 * @property {number | null} from The cell held.
 * @property {number | null} to The cell under the pointer.
 * @property {number} right How far it has gone, where a usual cell is 100.
 * @property {number} down
 */

/** The two cells whose tiles a move exchanges before anything else. @param {Gesture} gesture */
function swapOf({ edge, changed }) {
  const [[a, b], before, after] = [changed, edge.from.position.board, edge.to.position.board];
  return edge.label.swap ?? (changed.length === 2 && before[a] === after[b] && before[b] === after[a] ? changed : null);
}

/** Where a move carries the tile in a cell, if it can be seen to. @param {Gesture} gesture @param {number} cell @param {number} area */
export function destinationOf(gesture, cell, area) {
  const { label, from, to } = gesture.edge;
  const [before, chosen] = [from.position.board, label.cells ?? []];
  if (!colourAt(before, cell)) return undefined;
  if (chosen.length > 1) {
    const after = [...to.position.board.slice(0, area)].flatMap((tile, other) => (tile === before[cell] ? other : []));
    const by = after[0] - chosen[0];
    const isWhole = after.length === chosen.length && chosen.every((was, index) => after[index] === was + by);
    return isWhole && by && chosen.includes(cell) ? cell + by : undefined;
  }
  const swap = swapOf(gesture);
  if (swap?.includes(cell)) return swap[0] + swap[1] - cell;
  return chosen[0] === cell && (label.arrow || label.target !== undefined) ? gesture.drop.at(0) : undefined;
}

/** The way that a move which chooses no cell is seen to go. Its arrow may be that of a gap, not of the tile.
 * @param {Gesture} gesture @param {number} columns */
function headingOf(gesture, columns) {
  const { label, from } = gesture.edge;
  const [gap, tile] = [...(swapOf(gesture) ?? [])].sort(
    (a, b) => colourAt(from.position.board, a) - colourAt(from.position.board, b),
  );
  const fillsGap = gap !== undefined && !colourAt(from.position.board, gap);
  return label.arrow && !label.cells ? (fillsGap && wayBetween(tile, gap, columns)) || label.arrow : undefined;
}

/** @param {Gesture[]} gestures @param {Drag} drag @param {Painter} painter @returns {Gesture[]} */
export function dragged(gestures, { from, to, right, down }, painter) {
  const { area, columns } = painter;
  const isAcross = Math.abs(right) > Math.abs(down);
  const way = isAcross ? (right > 0 ? "right" : "left") : down > 0 ? "down" : "up";

  const carrying = gestures.flatMap((gesture) => {
    const end = from === null ? undefined : destinationOf(gesture, from, area);
    if (from === null || end === undefined || (end !== to && wayBetween(from, end, columns) !== way)) return [];
    // A row that wraps round carries its last tile back the other way.
    if ((headingOf(gesture, columns) ?? way) !== way) return [];
    const [was, is] = [painter.box(from), painter.box(end)];
    return { gesture, miss: end === to ? 0 : Math.hypot(is.x - was.x - right, is.y - was.y - down) };
  });
  const nearest = Math.min(...carrying.map(({ miss }) => miss));
  if (carrying.length) return carrying.filter(({ miss }) => miss === nearest).map(({ gesture }) => gesture);

  const heading = gestures.filter((gesture) => headingOf(gesture, columns) === way);
  const lineOf = (/** @type {number} */ cell) => (isAcross ? Math.floor(cell / columns) : cell % columns);
  const isFull = ({ edge } = heading[0]) =>
    [...edge.from.position.board.slice(0, area)].every((tile) => colourAt(tile, 0));
  if (heading.length === 1 && !isFull()) return heading;
  if (heading.length)
    return heading.filter(({ changed }) => from !== null && changed.some((cell) => lineOf(cell) === lineOf(from)));

  // Such a move takes tiles from one place and puts them in another.
  const joins = (/** @type {Gesture} */ { edge: { label, from: start, to: end }, changed }) =>
    !label.cells &&
    !label.arrow &&
    changed.some((cell) => cell === from && !colourAt(end.position.board, cell)) &&
    changed.some((cell) => to !== null && cell % columns === to % columns && !colourAt(start.position.board, cell));
  return gestures.filter(joins);
}
