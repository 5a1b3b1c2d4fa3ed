// Draws the part of the tree that is in view, with less detail the smaller it is. The work follows the pixels, not the nodes.

/** @import { Camera } from "./camera.js" */
/** @import { Cards } from "./cards.js" */
/** @import { Edge } from "./graph.js" */
/** @import { Item, Outline } from "./outline.js" */
import { CARD_WIDTH } from "./cards.js";
import { firstWhere } from "./layout.js";
import { theme } from "./theme.js";

export const PITCH = CARD_WIDTH + 56;
/** Below this zoom an item is a plain mark. */
export const LEAST_READABLE = 0.24;
/** The most lines, and the most marks, drawn in one frame, roughly. */
const [MOST_LINES, MOST_MARKS] = [1000, 6000];

/**
 * @typedef {object} Stage
 * @property {Camera} camera
 * @property {Outline} outline
 * @property {Cards} cards
 * @property {Item[][]} best The cards of each column that lie on a best line.
 * @property {Edge[]} line
 * @property {Item | undefined} current
 * @property {Item | null} hovered
 */

/** @param {CanvasRenderingContext2D} context @param {Stage} stage */
export function drawTree(context, stage) {
  const { camera, outline, cards } = stage;
  const { zoom, zoomAcross, view } = camera;
  const [from, to] = [camera.treePoint({ x: 0, y: 0 }), camera.treePoint({ x: view.width, y: view.height })];
  const first = Math.max(0, Math.floor(from.x / PITCH));
  const last = Math.min(outline.columns.length - 1, Math.ceil(to.x / PITCH));
  const isReadable = zoom >= LEAST_READABLE;
  const width = Math.max(CARD_WIDTH * zoom, Math.min(5, CARD_WIDTH * zoomAcross));
  const [top, bottom] = [from.y - 100, to.y + 100];
  const crowded = Math.max(1, outline.columns.slice(first, last + 1).filter((column) => column.length > 40).length);
  // Items closer together than this are drawn as one.
  const grain = Math.max(1, (crowded * view.height) / MOST_MARKS) / zoom;
  const left = (/** @type {Item} */ item) => camera.screenX(item.depth * PITCH + CARD_WIDTH / 2) - width / 2;

  /** @param {Path2D} path @param {Item} parent @param {Item} child */
  const link = (path, parent, child) => {
    const [x1, y1, x2, y2] = [left(parent) + width, camera.screenY(parent.y), left(child), camera.screenY(child.y)];
    path.moveTo(x1, y1);
    if (isReadable) path.bezierCurveTo((x1 + x2) / 2, y1, (x1 + x2) / 2, y2, x2, y2);
    else path.lineTo(x2, y2);
  };
  /** @param {Path2D} path @param {string} colour @param {number} thickness */
  const stroke = (path, colour, thickness) => {
    context.strokeStyle = colour;
    context.lineWidth = thickness;
    context.stroke(path);
  };
  /** The items whose lines cross the view. Lines never cross each other, so both ends are in order. @param {Item[]} column */
  const linked = (column) => {
    const start = firstWhere(column, (item) => Math.max(item.y, item.parent?.y ?? item.y) >= top);
    const end = firstWhere(column, (item) => Math.min(item.y, item.parent?.y ?? item.y) > bottom);
    const stride = isReadable && end - start < 200 ? 1 : Math.ceil((end - start) / Math.max(12, MOST_LINES / crowded));
    const items = [];
    for (let index = start; index < end; index += stride) items.push(column[index]);
    return items;
  };
  /** @param {Item[]} column */
  const seen = (column) => {
    const items = [];
    for (let index = firstWhere(column, (item) => item.y >= top); column[index]?.y <= bottom;) {
      const { y } = column[index];
      items.push(column[index]);
      index = isReadable ? index + 1 : firstWhere(column, (item) => item.y >= y + grain, index + 1);
    }
    return items;
  };

  const [plain, best, played] = [new Path2D(), new Path2D(), new Path2D()];
  for (let depth = Math.max(1, first); depth <= last; depth++) {
    for (const item of linked(outline.columns[depth])) if (item.parent) link(plain, item.parent, item);
    for (const item of linked(stage.best[depth])) if (item.parent) link(best, item.parent, item);
    for (const merge of outline.merges[depth].slice(0, 200)) link(best, merge.from, merge.to);
  }
  for (const edge of stage.line) {
    const [parent, child] = [outline.cards[edge.from.id], outline.cards[edge.to.id]];
    if (parent && child?.depth === parent.depth + 1) link(played, parent, child);
  }
  stroke(plain, theme.faint + (isReadable ? "70" : "48"), 1);
  stroke(played, `${theme.accent}60`, Math.max(5, 9 * zoom));
  stroke(best, theme[outline.columns[0][0].kind], Math.max(1.5, 2.5 * zoom));

  const { hovered, current } = stage;
  const twins = hovered?.form.startsWith("repeat")
    ? hovered.edges.flatMap((edge) => outline.cards[edge.to.id] ?? [])
    : [];
  cards.beginFrame();
  for (let depth = first; depth <= last; depth++) {
    for (const item of isReadable
      ? seen(outline.columns[depth])
      : [...seen(outline.columns[depth]), ...seen(stage.best[depth])]) {
      if (isReadable) {
        context.save();
        context.transform(zoom, 0, 0, zoom, left(item), camera.screenY(item.y));
        cards.draw(context, item, zoom);
        context.restore();
      } else {
        const height = Math.max(item.height * zoom, grain * zoom, item.isBest ? 5 : 2);
        const isOptimalAside = item.kind === "optimal" && !item.isBest;
        context.fillStyle = item.form.startsWith("repeat")
          ? theme.line
          : isOptimalAside
            ? theme.faint
            : theme[item.kind];
        context.fillRect(left(item), camera.screenY(item.y) - height / 2, width, height);
      }
    }
  }

  /** @param {Item} item */
  const ring = (item) => {
    const [path, height, gap] = [new Path2D(), item.height * zoom, Math.max(3, 4 * zoom)];
    path.roundRect(
      left(item) - gap,
      camera.screenY(item.y) - height / 2 - gap,
      width + 2 * gap,
      height + 2 * gap,
      10 * zoom + gap,
    );
    return path;
  };
  if (current) stroke(ring(current), theme.accent, 2.5);
  if (hovered && hovered !== current) stroke(ring(hovered), `${theme.accent}80`, 1.5);
  context.setLineDash([5, 4]);
  for (const twin of twins) {
    const path = ring(twin);
    if (hovered) link(path, hovered, twin);
    stroke(path, theme.accent, 1.5);
  }
}
