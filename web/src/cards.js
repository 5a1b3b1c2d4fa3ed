// Draws one item of the tree, close enough to be read. The origin is at the middle of its left edge.

/** @import { Edge, Node } from "./graph.js" */
/** @import { Item, Outline } from "./outline.js" */
/** @import { Painter } from "./painter.js" */
/** @import { Level } from "./wire.js" */
import { isFrontier } from "./graph.js";
import { theme } from "./theme.js";
import { verdictOf } from "./verdict.js";
import { grouped, plural } from "./words.js";

export const CARD_WIDTH = 120;
export const KNOB = 8;
const [PADDING, FOOTER, CAPTION, TALLEST_BOARD] = [7, 20, 14, 88];
/** The most pixels held in small boards, and the milliseconds of a frame that may go to new ones. */
const [MOST_PIXELS, DRAWING_TIME] = [24e6, 6];

/** Why some moves are lost, where that is one thing and shows at once. @param {Edge[]} edges */
function causeOf(edges) {
  const { why, status } = edges[0].to.position;
  return why && status !== "cut" && edges.every(({ to }) => to.position.why === why)
    ? why.replace(/^pruned by /, "✂ ")
    : "";
}

export class Cards {
  #painter;
  #outline;
  #objective;
  #isLive;
  #board;
  /** @type {Map<Node, HTMLCanvasElement>} */
  #thumbnails = new Map();
  #pixels = 0;
  #timeLeft = 0;
  /** Some board had to wait for the next frame. */
  isBehind = false;

  /** @param {Painter} painter @param {Outline} outline @param {Level["objective"]} objective @param {boolean} isLive */
  constructor(painter, outline, objective, isLive) {
    this.#painter = painter;
    this.#outline = outline;
    this.#objective = objective;
    this.#isLive = isLive;
    const scale = Math.min((CARD_WIDTH - 2 * PADDING) / painter.width, TALLEST_BOARD / painter.height);
    this.#board = { width: painter.width * scale, height: painter.height * scale };
  }

  forget() {
    this.#thumbnails.clear();
    this.#pixels = 0;
  }

  beginFrame() {
    [this.#timeLeft, this.isBehind] = [DRAWING_TIME, false];
  }

  /** @param {Item} item */
  height({ form, node, edges }) {
    if (form !== "card") return form === "dead" ? 40 + (causeOf(edges) ? CAPTION : 0) : 24;
    return PADDING + this.#board.height + FOOTER + 2 + (this.#caption(node) ? CAPTION : 0);
  }

  /** @param {Node} node */
  #caption(node) {
    return node.position.why?.replace(/^pruned by /, "✂ ") ?? (!this.#isLive && isFrontier(node) ? "cut" : "");
  }

  /** @param {Item} item */
  hasKnob({ form, node }) {
    return form === "card" && (node.edges ? node.edges.length > 0 : this.#isLive && isFrontier(node));
  }

  /** @param {CanvasRenderingContext2D} context @param {Item} item @param {number} zoom */
  draw(context, item, zoom) {
    if (item.form === "card") this.#drawCard(context, item, zoom);
    else this.#drawChip(context, item, zoom);
  }

  /** @param {CanvasRenderingContext2D} context @param {Item} item @param {number} zoom */
  #drawCard(context, item, zoom) {
    const { node, height, kind, isBest, edges } = item;
    const top = -height / 2;
    const isCut = !this.#isLive && isFrontier(node) && node.position.status !== "pruned";
    const isGoal = node.position.status === "goal";
    context.beginPath();
    context.roundRect(0, top, CARD_WIDTH, height, 10);
    context.fillStyle = theme.card;
    context.fill();
    if (isBest || kind === "lost") {
      context.fillStyle = theme[kind] + (isGoal ? "38" : "12");
      context.fill();
    }
    context.strokeStyle = isBest ? theme[kind] : isCut ? theme.faint : theme.line;
    context.lineWidth = isBest ? 2 : 1;
    context.setLineDash(isCut ? [5, 4] : []);
    context.stroke();
    context.setLineDash([]);

    const { width, height: tall } = this.#board;
    const thumbnail = this.#thumbnail(node, Math.max(width, tall) * zoom * devicePixelRatio);
    context.globalAlpha = kind === "lost" ? 0.55 : 1;
    if (thumbnail) context.drawImage(thumbnail, (CARD_WIDTH - width) / 2, top + PADDING, width, tall);
    context.globalAlpha = 1;
    if (zoom < 0.45) return;

    const baseline = top + PADDING + tall + 15;
    const { mark } = edges.length ? verdictOf(edges[0], this.#objective) : { mark: "" };
    const markWidth = write(
      context,
      isGoal ? `solved ${mark}` : mark,
      CARD_WIDTH - 9,
      baseline,
      theme[kind],
      "right",
      700,
      70,
    );
    write(context, edges[0]?.label.name ?? "start", 9, baseline, theme.text, "left", 600, CARD_WIDTH - 22 - markWidth);
    write(
      context,
      this.#caption(node),
      9,
      baseline + CAPTION,
      isCut ? theme.faint : theme.lost,
      "left",
      400,
      CARD_WIDTH - 16,
      10,
    );
    if (this.hasKnob(item)) this.#drawKnob(context, item);
    if (item.arrivals < 2) return;
    context.beginPath();
    context.roundRect(-9, top - 5, 30, 15, 8);
    context.fillStyle = isBest ? theme[kind] : theme.faint;
    context.fill();
    write(context, `×${item.arrivals}`, 6, top + 6, theme.panel, "center", 700, 26, 10);
  }

  /** @param {CanvasRenderingContext2D} context @param {Item} item */
  #drawKnob(context, { node, isBest, kind }) {
    context.beginPath();
    context.arc(CARD_WIDTH, 0, KNOB - 1, 0, 2 * Math.PI);
    context.fillStyle = theme.card;
    context.fill();
    context.lineWidth = isBest ? 2 : 1;
    context.stroke();
    context.fillStyle = isBest ? theme[kind] : theme.faint;
    context.fillRect(CARD_WIDTH - 3.5, -0.7, 7, 1.4);
    if (!this.#outline.open.has(node)) context.fillRect(CARD_WIDTH - 0.7, -3.5, 1.4, 7);
  }

  /** @param {CanvasRenderingContext2D} context @param {Item} item @param {number} zoom */
  #drawChip(context, item, zoom) {
    const { form, edges, height, isBest } = item;
    const colour = form === "dead" ? theme.lost : isBest ? theme.optimal : theme.faint;
    context.beginPath();
    context.roundRect(0, -height / 2, CARD_WIDTH, height, 12);
    context.fillStyle = theme.panel;
    context.fill();
    context.fillStyle = `${colour}1c`;
    context.fill();
    if (zoom < 0.45) return;
    if (form === "dead") {
      const { states, isPartial } = this.#outline.count(item);
      write(
        context,
        `✕ ${plural(edges.length, "lost move")}`,
        10,
        17 - height / 2,
        colour,
        "left",
        600,
        CARD_WIDTH - 16,
      );
      write(
        context,
        isPartial ? `${grouped(states)}+ states` : plural(states, "state"),
        10,
        32 - height / 2,
        theme.faint,
        "left",
        400,
        CARD_WIDTH - 16,
        10.5,
      );
      write(context, causeOf(edges), 10, 46 - height / 2, theme.faint, "left", 400, CARD_WIDTH - 16, 10.5);
    } else {
      const text = form === "repeat" ? `↺ ${edges[0].label.name} repeats` : `↺ ${edges.length} repeats`;
      write(context, text, 10, 4, colour, "left", 500, CARD_WIDTH - 16);
    }
  }

  /** @param {Node} node @param {number} side In pixels. */
  #thumbnail(node, side) {
    const old = this.#thumbnails.get(node);
    const oldSide = old ? Math.max(old.width, old.height) : 0;
    if (oldSide >= side && oldSide < 2 * side) return old;
    if (this.#timeLeft <= 0) {
      this.isBehind = true;
      return old;
    }
    const began = performance.now();
    const fresh = this.#painter.thumbnail(node.position, side * 1.3);
    this.#timeLeft -= performance.now() - began;
    this.#thumbnails.delete(node);
    this.#thumbnails.set(node, fresh);
    this.#pixels += fresh.width * fresh.height - (old ? old.width * old.height : 0);
    for (const [oldest, canvas] of this.#thumbnails) {
      if (this.#pixels <= MOST_PIXELS) break;
      this.#thumbnails.delete(oldest);
      this.#pixels -= canvas.width * canvas.height;
    }
    return fresh;
  }
}

/**
 * Writes as much of a text as fits in `room`, and returns its width.
 * @param {CanvasRenderingContext2D} context @param {string} text @param {number} x @param {number} y
 * @param {string} colour @param {CanvasTextAlign} align @param {number} weight @param {number} room
 */
function write(context, text, x, y, colour, align, weight, room, size = 11.5) {
  if (!text) return 0;
  context.font = `${weight} ${size}px ${theme.font}`;
  context.fillStyle = colour;
  context.textAlign = align;
  const { width } = context.measureText(text);
  context.fillText(width > room * 1.2 ? `${text.slice(0, (text.length * room * 1.1) / width)}…` : text, x, y, room);
  return Math.min(width, room);
}
