// The large board: it shows a picture, marks the legal moves, and turns clicks and arrow keys into moves.

/** @import { Edge } from "./graph.js" */
/** @import { Gesture } from "./gestures.js" */
/** @import { Motion } from "./motion.js" */
/** @import { Painter } from "./painter.js" */
/** @import { Arrow, Level, Picture } from "./wire.js" */
import { Surface } from "./dom.js";
import { anchorsOf, gesturesOf, meanings } from "./gestures.js";
import { motionBetween } from "./motion.js";
import { prefersStillness, theme } from "./theme.js";
import { rank, verdictOf } from "./verdict.js";

const LARGEST_CELL = 84;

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
  /** @type {number | null} */
  #pressed = null;
  #showsMarks = true;
  #isAtRest = true;

  /** @param {{play: (edge: Edge) => void, narrow: (edges: Edge[]) => void}} listener */
  constructor(listener) {
    this.#listener = listener;
    const { canvas } = this.#surface;
    canvas.onpointerdown = (event) => {
      if (event.button === 0) this.#pressed = this.#pick(this.#cellAt(event)) ? null : this.#cellAt(event);
    };
    canvas.onpointerup = (event) => {
      const cell = this.#cellAt(event);
      if (this.#pressed !== null && cell !== this.#pressed && this.#chosen.length) this.#pick(cell);
      this.#pressed = null;
    };
    canvas.onpointermove = (event) => this.#light(this.#meanings(this.#cellAt(event)));
    canvas.onpointerleave = () => this.#light([]);
  }

  /** @param {Painter} painter @param {Level["objective"]} objective */
  open(painter, objective) {
    this.#level = { painter, objective };
    this.#picture = null;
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

  /** @param {Edge[] | null} edges */
  offer(edges) {
    if (edges !== this.#edges && this.#level) {
      const { area, columns } = this.#level.painter;
      [this.#edges, this.#gestures, this.#lit] = [edges, gesturesOf(edges ?? [], area, columns), []];
      this.#choose([]);
    }
    this.#surface.redraw();
  }

  /** @param {Edge | null} edge */
  point(edge) {
    this.#light(this.#gestures.filter((gesture) => gesture.edge === edge));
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
    if (fitting.length) this.#settle(this.#chosen.length ? fitting.slice(0, 1) : fitting);
  }

  cancel() {
    this.#choose([]);
  }

  /** @param {number | null} cell */
  #meanings(cell) {
    return cell === null ? [] : meanings(this.#gestures, this.#chosen, cell);
  }

  /** @param {number | null} cell */
  #pick(cell) {
    return this.#settle(this.#meanings(cell));
  }

  /** Returns whether a move was played. @param {Gesture[]} gestures */
  #settle(gestures) {
    const isClear = gestures.length > 0 && gestures.every(({ edge }) => edge.to === gestures[0].edge.to);
    this.#choose(isClear ? [] : gestures);
    if (isClear) this.#listener.play(gestures.map(({ edge }) => edge).reduce((a, b) => (b.cost < a.cost ? b : a)));
    return isClear;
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
  #fit({ width, height }) {
    const surface = this.#surface;
    const scale = Math.min((surface.width - 8) / width, (surface.height - 8) / height, LARGEST_CELL / 100);
    return { scale, left: (surface.width - width * scale) / 2, top: (surface.height - height * scale) / 2 };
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
    if (this.#showsMarks && scale > 0.2) this.#drawMarks(context, painter, objective, scale);
  }

  /** @param {CanvasRenderingContext2D} context @param {Painter} painter @param {Level["objective"]} objective @param {number} scale */
  #drawMarks(context, painter, objective, scale) {
    const gestures = [...(this.#chosen.length ? this.#chosen : this.#gestures)].sort(
      (a, b) => rank(a.edge) - rank(b.edge),
    );
    const anchors = anchorsOf(gestures);
    const size = Math.min(19 / scale, 46);
    context.font = `700 ${size * 0.6}px ${theme.font}`;
    context.textAlign = "center";
    context.lineWidth = size / 5;
    context.strokeStyle = theme.panel;
    anchors.forEach((cell, index) => {
      if (cell === undefined || anchors.indexOf(cell) < index) return;
      const { kind, mark } = verdictOf(gestures[index].edge, objective);
      const box = painter.box(cell);
      const width = Math.max(size, context.measureText(mark).width + size / 2);
      const [x, y] = [box.x + box.width - width - 1, box.y + 1];
      context.beginPath();
      context.roundRect(x, y, width, size, size / 2);
      context.stroke();
      context.fillStyle = theme[kind];
      context.fill();
      context.fillStyle = theme.panel;
      context.fillText(mark, x + width / 2, y + size * 0.72);
    });
  }
}
