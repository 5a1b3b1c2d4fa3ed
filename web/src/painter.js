// Draws boards on a canvas. src/drawing chooses each tile's look, and draws the same in SVG.

/** @import { Frame, Look, Picture } from "./wire.js" */
/** @import { Motion } from "./motion.js" */
import { contextOf } from "./dom.js";
import { theme } from "./theme.js";

/** The character of colour 0 in a board. */
const FIRST = 40;
/** The rim round the cells. */
export const RIM = 12;
/** In pixels. */
const LARGEST_CELL = 84;

/** @param {string} board @param {number} slot */
export function colourAt(board, slot) {
  return board.charCodeAt(slot) - FIRST;
}

export class Painter {
  #looks;
  /** @type {Path2D[][]} */
  #paths = [];

  /** @param {Frame} frame @param {Look[]} looks */
  constructor(frame, looks) {
    this.frame = frame;
    this.#looks = looks;
    this.columns = frame.xs.length - 1;
    this.rows = frame.ys.length - 1;
    this.area = this.rows * this.columns;
    this.width = frame.xs[this.columns] + 2 * RIM;
    this.height = frame.ys[this.rows] + 2 * RIM;
  }

  /** The scale and the corner at which it stands in the middle of a canvas. @param {number} width @param {number} height */
  fitted(width, height) {
    const scale = Math.min((width - 8) / this.width, (height - 8) / this.height, LARGEST_CELL / 100);
    return { scale, left: (width - this.width * scale) / 2, top: (height - this.height * scale) / 2 };
  }

  /** @param {number} cell */
  box(cell) {
    const [row, column] = [Math.floor(cell / this.columns), cell % this.columns];
    const { xs, ys } = this.frame;
    return { x: RIM + xs[column], y: RIM + ys[row], width: xs[column + 1] - xs[column], height: ys[row + 1] - ys[row] };
  }

  /** @param {number} x @param {number} y */
  cellAt(x, y) {
    const column = this.frame.xs.findIndex((edge) => edge > x - RIM) - 1;
    const row = this.frame.ys.findIndex((edge) => edge > y - RIM) - 1;
    return row < 0 || column < 0 ? null : row * this.columns + column;
  }

  /**
   * The outline of some cells, with neighbours joined: rounded boxes over each cell, pair and square of them.
   * @param {Iterable<number>} cells @param {number} inset @param {number} radius
   * @param {(cell: number) => {x: number, y: number}} [place]
   */
  joined(cells, inset, radius, place = (cell) => this.box(cell)) {
    const [set, path, below] = [new Set(cells), new Path2D(), this.columns];
    for (const cell of set) {
      const [first, { x, y }] = [this.box(cell), place(cell)];
      const hasRight = (cell + 1) % below > 0 && set.has(cell + 1);
      const lasts = [cell];
      if (hasRight) lasts.push(cell + 1);
      if (set.has(cell + below)) lasts.push(cell + below);
      if (lasts.length === 3 && set.has(cell + below + 1)) lasts.push(cell + below + 1);
      for (const last of lasts.map((other) => this.box(other))) {
        const [width, height] = [last.x + last.width - first.x, last.y + last.height - first.y];
        path.roundRect(x + inset, y + inset, width - 2 * inset, height - 2 * inset, radius);
      }
    }
    return path;
  }

  /** @param {CanvasRenderingContext2D} context */
  drawGround(context) {
    const cells = this.frame.ground.flatMap((isGround, cell) => (isGround ? [cell] : []));
    context.fillStyle = theme.ground;
    context.fill(this.joined(cells, -RIM, 26));
    context.fillStyle = theme.cell;
    for (const { x, y, width, height } of cells.map((cell) => this.box(cell))) {
      if (width !== height || width < 100) continue;
      context.beginPath();
      context.roundRect(x + 5, y + 5, 90, 90, 16);
      context.fill();
    }
  }

  /** @param {CanvasRenderingContext2D} context @param {Picture} picture @param {Motion} [motion] @param {number} time */
  drawTiles(context, { board, trail, zones }, motion, time = 1) {
    /** @param {number} slot */
    const place = (slot) => {
      const to = this.box(slot % this.area);
      const from = this.box((motion?.origins.get(slot) ?? slot) % this.area);
      return { x: from.x + (to.x - from.x) * time, y: from.y + (to.y - from.y) * time };
    };
    for (let layer = board.length / this.area - 1; layer >= 0; layer--) {
      /** @type {Map<number, number[]>} */
      const joined = new Map();
      const loose = [];
      for (let slot = layer * this.area; slot < (layer + 1) * this.area; slot++) {
        const colour = colourAt(board, slot);
        if (!colour) continue;
        const { form } = this.#looks[colour];
        if (form !== "wall" && form !== "piece") loose.push(slot);
        else if (!joined.get(colour)?.push(slot)) joined.set(colour, [slot]);
      }
      for (const [colour, cells] of joined) this.#drawJoined(context, this.#looks[colour], cells, place);
      for (const [slot, colour] of motion?.gone ?? []) {
        if (Math.floor(slot / this.area) === layer)
          this.#drawToken(context, colour, this.box(slot % this.area), 1 - time);
      }
      if (layer === 0 && trail) this.#drawTrail(context, board, trail, place);
      for (const slot of loose)
        this.#drawToken(context, colourAt(board, slot), place(slot), motion?.born.has(slot) ? time : 1);
    }
    // A covered floor tile still shows, as a ring round whatever stands on it.
    for (let slot = this.area; slot < board.length; slot++) {
      if (!colourAt(board, slot) || !colourAt(board, slot % this.area)) continue;
      const { x, y } = this.box(slot % this.area);
      context.strokeStyle = this.#looks[colourAt(board, slot)].fill;
      context.lineWidth = 8;
      context.beginPath();
      context.roundRect(x + 5, y + 5, 90, 90, 18);
      context.stroke();
    }
    for (const { cells } of zones ?? []) this.drawOutline(context, cells, theme.optimal);
  }

  /** A dashed line round some cells. @param {CanvasRenderingContext2D} context @param {number[]} cells @param {string} colour */
  drawOutline(context, cells, colour) {
    const [set, path] = [new Set(cells), new Path2D()];
    for (const cell of set) {
      const [{ x, y, width, height }, column] = [this.box(cell), cell % this.columns];
      if (!set.has(cell - this.columns)) path.addPath(new Path2D(`M${x} ${y}h${width}`));
      if (!set.has(cell + this.columns)) path.addPath(new Path2D(`M${x} ${y + height}h${width}`));
      if (column === 0 || !set.has(cell - 1)) path.addPath(new Path2D(`M${x} ${y}v${height}`));
      if (column === this.columns - 1 || !set.has(cell + 1)) path.addPath(new Path2D(`M${x + width} ${y}v${height}`));
    }
    context.save();
    Object.assign(context, { strokeStyle: colour, lineWidth: 6, lineCap: "round" });
    context.setLineDash([9, 11]);
    context.stroke(path);
    context.restore();
  }

  /**
   * @param {CanvasRenderingContext2D} context @param {Look} look @param {number[]} cells
   * @param {(cell: number) => {x: number, y: number}} place
   */
  #drawJoined(context, look, cells, place) {
    const path = look.form === "wall" ? this.joined(cells, 0, 12) : this.joined(cells, 7, 20, place);
    context.save();
    context.translate(0, 3);
    context.fillStyle = look.shade;
    context.fill(path);
    context.translate(0, -6);
    context.fillStyle = look.fill;
    context.fill(path);
    context.restore();
    context.fillStyle = `${look.shade}38`;
    for (const { x, y, width, height } of look.form === "wall" ? cells.map((cell) => this.box(cell)) : []) {
      if (width < 100 || height < 100) continue;
      context.beginPath();
      context.roundRect(x + 9, y + 6, 82, 82, 12);
      context.fill();
    }
    if (!look.label) return;
    const places = cells.map(place);
    const [xs, ys] = [places.map(({ x }) => x), places.map(({ y }) => y)];
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const isRectangle = Math.round(((right - left) / 100 + 1) * ((bottom - top) / 100 + 1)) === cells.length;
    const middles =
      look.form === "wall" ? places : [isRectangle ? { x: (left + right) / 2, y: (top + bottom) / 2 } : places[0]];
    for (const { x, y } of middles) this.#drawLabel(context, look, x, y);
  }

  /**
   * @param {CanvasRenderingContext2D} context @param {string} board @param {number[]} trail
   * @param {(cell: number) => {x: number, y: number}} place
   */
  #drawTrail(context, board, trail, place) {
    context.lineWidth = 52;
    context.lineCap = "round";
    for (let index = 1; index < trail.length; index++) {
      const [from, to] = [place(trail[index - 1]), place(trail[index])];
      const colour = colourAt(board, trail[index]);
      if (!colour || !colourAt(board, trail[index - 1]) || Math.hypot(from.x - to.x, from.y - to.y) > 150) continue;
      context.strokeStyle = this.#looks[colour].shade;
      context.beginPath();
      context.moveTo(from.x + 50, from.y + 50);
      context.lineTo(to.x + 50, to.y + 50);
      context.stroke();
    }
  }

  /** @param {CanvasRenderingContext2D} context @param {number} colour @param {{x: number, y: number}} at @param {number} size */
  #drawToken(context, colour, { x, y }, size) {
    const look = this.#looks[colour];
    const paths = (this.#paths[colour] ??= look.shapes.map((shape) => new Path2D(shape.path)));
    context.save();
    context.transform(size, 0, 0, size, x + 50 * (1 - size), y + 50 * (1 - size));
    paths.forEach((path, index) => {
      context.fillStyle = look.shapes[index].fill;
      context.fill(path);
    });
    if (look.label) this.#drawLabel(context, look, 0, 0);
    context.restore();
  }

  /** @param {CanvasRenderingContext2D} context @param {Look} look @param {number} x @param {number} y */
  #drawLabel(context, { label, ink }, x, y) {
    const size = Math.min(44, 104 / [...label].length);
    context.font = `700 ${size}px ${theme.font}`;
    context.textAlign = "center";
    context.fillStyle = ink;
    context.fillText(label, x + 50, y + 47 + size * 0.36, 76);
  }

  /** A small copy of a board. @param {Picture} picture @param {number} longestSide In pixels. */
  thumbnail(picture, longestSide) {
    const scale = longestSide / Math.max(this.width, this.height);
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [Math.ceil(this.width * scale), Math.ceil(this.height * scale)];
    const context = contextOf(canvas);
    context.scale(scale, scale);
    this.drawGround(context);
    this.drawTiles(context, picture);
    return canvas;
  }
}
