// The large board: it shows a picture, marks the legal moves, and turns clicks, drags and arrow keys into moves.

/** @import { Edge } from "./graph.js" */
/** @import { Gesture } from "./gestures.js" */
/** @import { Motion } from "./motion.js" */
/** @import { Painter } from "./painter.js" */
/** @import { Arrow, Level, Picture } from "./wire.js" */
import { Surface } from "./dom.js";
import { destinationOf, dragged } from "./dragging.js";
import { anchorsOf, gesturesOf, meanings } from "./gestures.js";
import { motionBetween } from "./motion.js";
import { prefersStillness, theme } from "./theme.js";
import { rank, verdictOf } from "./verdict.js";

/** A press is a drag once it has gone so far: in pixels, and in hundredths of a cell. */
const [LEAST_PIXELS, LEAST_DRAG] = [10, 30];

export class BoardView {
  #surface = new Surface("board", (context) => this.#draw(context));
  #listener;
  /** @type {{painter: Painter, objective: Level["objective"]} | null} */
  #level = null;
  /** @type {Picture | null} */
  #picture = null;
  /** @type {{motion: Motion, began: number, duration: number} | null} */
  #tween = null;
  /** @type {Edge[] | null} */
  #edges = null;
  /** @type {Gesture[]} */
  #gestures = [];
  /** @type {Gesture[]} */
  #chosen = [];
  /** @type {Gesture[]} */
  #lit = [];
  /** @type {{cell: number | null, x: number, y: number} | null} */
  #pressed = null;
  /** Where the piece that the arrows last moved has gone. It stays chosen. @type {number | undefined} */
  #steered;
  /** The idle pieces, and the board that they are on. @type {{board: string, pieces: number[][]} | null} */
  #idle = null;
  /** @type {(edge: Edge) => boolean} */
  #endsFile = () => false;
  #showsMarks = true;
  #isAtRest = true;

  /** @param {{play: (edge: Edge) => void, narrow: (edges: Edge[]) => void}} listener */
  constructor(listener) {
    this.#listener = listener;
    const { canvas } = this.#surface;
    canvas.onpointerdown = (event) => {
      if (event.button !== 0 || !event.isPrimary) return;
      canvas.setPointerCapture(event.pointerId);
      this.#pressed = { cell: this.#cellAt(event), ...this.#surface.point(event) };
    };
    canvas.onpointerup = (event) => {
      const [pressed, drag] = [this.#pressed, this.#dragged(event)];
      this.#pressed = null;
      if (drag?.length) this.#settle(drag);
      else if (pressed && (!drag || pressed.cell === this.#cellAt(event))) this.#click(pressed.cell);
      this.#light([]);
    };
    canvas.onpointercancel = () => (this.#pressed = null);
    canvas.onpointermove = (event) => this.#light(this.#dragged(event) ?? this.#meanings(this.#cellAt(event)));
    canvas.onpointerleave = () => this.#light([]);
  }

  /** @param {Painter} painter @param {Level["objective"]} objective */
  open(painter, objective) {
    this.#level = { painter, objective };
    [this.#picture, this.#idle, this.#steered] = [null, null, undefined];
    this.offer(null);
  }

  /** @param {Picture} picture @param {number} duration @param {boolean} isAtRest Not in the middle of a move. */
  show(picture, duration, isAtRest) {
    const [before, painter] = [this.#picture, this.#level?.painter];
    [this.#picture, this.#isAtRest] = [picture, isAtRest];
    if (before?.board !== picture.board) {
      const moves = before && painter && duration && !prefersStillness.matches;
      const motion = moves && motionBetween(before.board, picture.board, painter.rows, painter.columns);
      this.#tween = motion ? { motion, began: performance.now(), duration } : null;
    }
    this.#surface.redraw();
  }

  /** @param {Edge[] | null} edges @param {(edge: Edge) => boolean} endsFile Whether a saved page has no way on after it. */
  offer(edges, endsFile = () => false) {
    this.#endsFile = endsFile;
    if (edges !== this.#edges && this.#level) {
      const { area, columns } = this.#level.painter;
      [this.#edges, this.#gestures, this.#lit] = [edges, gesturesOf(edges ?? [], area, columns), []];
      const steered = this.#steered;
      this.#choose(this.#gestures.filter(({ grip }) => steered !== undefined && grip.includes(steered)));
      if (edges) this.#steered = undefined;
    }
    this.#surface.redraw();
  }

  /** @param {Edge | null} edge */
  point(edge) {
    this.#light(this.#gestures.filter((gesture) => gesture.edge === edge));
  }

  /** @param {string} board @param {number[][]} pieces */
  markIdle(board, pieces) {
    this.#idle = { board, pieces };
    this.#surface.redraw();
  }

  /** Returns whether the marks are now shown. */
  switchMarks() {
    this.#surface.redraw();
    return (this.#showsMarks = !this.#showsMarks);
  }

  /** Plays the move in a direction. Of a chosen piece's slides, that is the first. @param {Arrow} arrow */
  steer(arrow) {
    const among = this.#chosen.length ? this.#chosen : this.#gestures;
    const fitting = among.filter(({ edge }) => edge.label.arrow === arrow);
    const [first, isOnePiece] = [
      fitting[0],
      this.#chosen.length && among.every(({ grip }) => grip[0] === among[0].grip[0]),
    ];
    if (!first || !this.#level) return;
    if (isOnePiece) this.#steered = destinationOf(first, first.grip[0], this.#level.painter.area);
    this.#settle(isOnePiece ? [first] : fitting);
  }

  cancel() {
    this.#choose([]);
  }

  /** @param {number | null} cell */
  #meanings(cell) {
    return cell === null ? [] : meanings(this.#gestures, this.#chosen, cell);
  }

  /** What the press means as a drag, if it has become one. @param {PointerEvent} event */
  #dragged(event) {
    if (!this.#pressed || !this.#level) return null;
    const [{ x, y }, { painter }] = [this.#surface.point(event), this.#level];
    const [right, down, { scale }] = [x - this.#pressed.x, y - this.#pressed.y, this.#fit(painter)];
    if (Math.hypot(right, down) < Math.max(LEAST_PIXELS, LEAST_DRAG * scale)) return null;
    const drag = { from: this.#pressed.cell, to: this.#cellAt(event), right: right / scale, down: down / scale };
    return dragged(this.#gestures, drag, painter);
  }

  /** A first click on a piece that the arrows can move only chooses it, since an arrow may follow. @param {number | null} cell */
  #click(cell) {
    const meant = this.#meanings(cell);
    const grips = (/** @type {Gesture} */ gesture) =>
      gesture.edge.label.arrow && gesture.edge.label.cells?.includes(cell ?? -1) && !this.#chosen.includes(gesture);
    if (meant.length && meant.every(grips)) this.#choose(meant);
    else this.#settle(meant);
  }

  /** Plays the move, if it is clear which. @param {Gesture[]} gestures */
  #settle(gestures) {
    const isClear = gestures.length > 0 && gestures.every(({ edge }) => edge.to === gestures[0].edge.to);
    this.#choose(isClear ? [] : gestures);
    if (isClear) this.#listener.play(gestures.map(({ edge }) => edge).reduce((a, b) => (b.cost < a.cost ? b : a)));
  }

  /** @param {Gesture[]} gestures */
  #choose(gestures) {
    this.#chosen = gestures;
    this.#listener.narrow(gestures.map(({ edge }) => edge));
    this.#surface.redraw();
  }

  /** @param {Gesture[]} gestures */
  #light(gestures) {
    if (gestures.length === this.#lit.length && gestures.every((gesture, index) => gesture === this.#lit[index]))
      return;
    this.#lit = gestures;
    this.#surface.canvas.style.cursor = gestures.length ? "pointer" : "";
    this.#surface.redraw();
  }

  /** @param {Painter} painter */
  #fit(painter) {
    return painter.fitted(this.#surface.width, this.#surface.height);
  }

  /** @param {MouseEvent} event */
  #cellAt(event) {
    if (!this.#level) return null;
    const [{ x, y }, { scale, left, top }] = [this.#surface.point(event), this.#fit(this.#level.painter)];
    return this.#level.painter.cellAt((x - left) / scale, (y - top) / scale);
  }

  /** @param {CanvasRenderingContext2D} context */
  #draw(context) {
    if (!this.#level || !this.#picture) return;
    const { painter, objective } = this.#level;
    const { scale, left, top } = this.#fit(painter);
    context.transform(scale, 0, 0, scale, left, top);
    const time = this.#tween ? Math.min(1, (performance.now() - this.#tween.began) / this.#tween.duration) : 1;
    if (time === 1) this.#tween = null;
    painter.drawGround(context);
    painter.drawTiles(context, this.#picture, this.#tween?.motion, time * time * (3 - 2 * time));
    if (this.#tween) return this.#surface.redraw();
    if (!this.#isAtRest) return;

    context.fillStyle = `${theme.accent}55`;
    context.fill(
      painter.joined(
        this.#chosen.flatMap(({ grip, drop }) => [...grip, ...drop]),
        2,
        20,
      ),
    );
    context.fillStyle = `${theme.text}30`;
    context.fill(
      painter.joined(
        this.#lit.flatMap(({ grip, drop }) => (this.#lit.length > 1 ? grip : [...grip, ...drop])),
        2,
        20,
      ),
    );
    for (const { name, cells } of this.#picture.zones ?? [])
      this.#drawCaption(context, painter, name, cells, theme.optimal, scale);
    if (!this.#showsMarks) return;
    for (const cells of this.#idle?.board === this.#picture.board ? this.#idle.pieces : []) {
      context.fillStyle = `${theme.panel}80`;
      context.fill(painter.joined(cells, 0, 12));
      this.#drawCaption(context, painter, "idle", cells, theme.unknown, scale);
    }
    if (scale > 0.2) this.#drawMarks(context, painter, objective, scale);
  }

  /** A word at the foot of the last of some cells, if there is room.
   * @param {CanvasRenderingContext2D} context @param {Painter} painter @param {string} word @param {number[]} cells
   * @param {string} colour @param {number} scale */
  #drawCaption(context, painter, word, cells, colour, scale) {
    const [{ x, y, width, height }, size] = [painter.box(cells[cells.length - 1]), Math.min(15 / scale, 34)];
    if (scale < 0.25 || width < 100) return;
    drawBadge(context, word.slice(0, 9), colour, size, (across) => [
      x + (width - across) / 2,
      y + Math.max(0, height - size - 4),
    ]);
  }

  /** @param {CanvasRenderingContext2D} context @param {Painter} painter @param {Level["objective"]} objective @param {number} scale */
  #drawMarks(context, painter, objective, scale) {
    const gestures = [...(this.#chosen.length ? this.#chosen : this.#gestures)].sort(
      (a, b) => rank(a.edge) - rank(b.edge),
    );
    const anchors = anchorsOf(gestures);
    const size = Math.min(19 / scale, 46);
    anchors.forEach((cell, index) => {
      if (cell === undefined || anchors.indexOf(cell) < index) return;
      const [{ edge }, box] = [gestures[index], painter.box(cell)];
      const { kind, mark } = verdictOf(edge, objective);
      const text = this.#endsFile(edge) ? `${mark} ⇥` : mark;
      drawBadge(context, text, theme[kind], size, (width) => [box.x + box.width - width - 1, box.y + 1]);
    });
  }
}

/** @param {CanvasRenderingContext2D} context @param {string} text @param {string} colour @param {number} height
 * @param {(width: number) => number[]} cornerFor */
function drawBadge(context, text, colour, height, cornerFor) {
  Object.assign(context, { font: `700 ${height * 0.6}px ${theme.font}`, textAlign: "center", lineWidth: height / 5 });
  const width = Math.max(height, context.measureText(text).width + height / 2);
  const [x, y] = cornerFor(width);
  context.beginPath();
  context.roundRect(x, y, width, height, height / 2);
  Object.assign(context, { strokeStyle: theme.panel, fillStyle: colour });
  context.stroke();
  context.fill();
  context.fillStyle = theme.panel;
  context.fillText(text, x + width / 2, y + height * 0.72);
}
