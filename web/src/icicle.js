// One pass of the search: each visit lies under the one that led to it, as wide as all that came of it.

/** @import { Painter } from "./painter.js" */
/** @import { Pass, Search } from "./wire.js" */
import { Surface, make, part } from "./dom.js";
import { theme } from "./theme.js";
import { plural } from "./words.js";

const TALLEST_ROW = 64;

/**
 * @typedef {object} Block
 * @property {Block | null} parent
 * @property {string} name
 * @property {string} board
 * @property {number} fate
 * @property {number} depth
 * @property {number} left
 * @property {number} width In leaves.
 * @property {boolean} solves A goal lies in it.
 * @property {number} size The visits in it, itself included.
 */

/** @param {Search} search @param {Pass} pass */
function rowsOf(search, pass) {
  /** @type {Block[]} */
  const blocks = [];
  for (const [from, name, board, fate] of pass.visits) {
    const parent = from === null ? null : blocks[from];
    const depth = parent ? parent.depth + 1 : 0;
    blocks.push({
      parent,
      name: search.names[name],
      board: search.boards[board],
      fate,
      depth,
      left: 0,
      width: 0,
      size: 1,
      solves: search.fates[fate] === "goal",
    });
  }
  for (const block of [...blocks].reverse()) {
    block.width ||= 1;
    if (!block.parent) continue;
    block.parent.width += block.width;
    block.parent.solves ||= block.solves;
    block.parent.size += block.size;
  }
  /** @type {Map<Block | null, number>} */
  const filled = new Map();
  /** @type {Block[][]} */
  const rows = [];
  for (const block of blocks) {
    block.left = filled.get(block.parent) ?? block.parent?.left ?? 0;
    filled.set(block.parent, block.left + block.width);
    (rows[block.depth] ??= []).push(block);
  }
  for (const row of rows) row.sort((a, b) => a.left - b.left);
  return { rows, width: filled.get(null) ?? 1 };
}

/** @param {Block} last */
function pathTo(last) {
  const path = [];
  for (let block = last; block.parent; block = block.parent) path.push(block.name);
  return path.reverse();
}

export class Icicle {
  #surface = new Surface("icicle", (context) => this.#draw(context));
  /** @type {{rows: Block[][], width: number, fates: string[], colours: string[], painter: Painter} | null} */
  #shown = null;
  /** The block that fills the width. @type {Block | null} */
  #focus = null;
  /** @type {Block | null} */
  #hovered = null;

  /** @param {(path: string[]) => void} go */
  constructor(go) {
    const { canvas } = this.#surface;
    canvas.onpointermove = (event) => this.#hover(this.#blockAt(event), this.#surface.point(event));
    canvas.onpointerleave = () => this.#hover(null, { x: 0, y: 0 });
    canvas.onclick = (event) => {
      const block = this.#blockAt(event);
      if (!block) return;
      if (block.size > 1) this.#focus = block.parent && block;
      this.#surface.redraw();
      go(pathTo(block));
    };
  }

  /** @param {Search} search @param {Pass} pass @param {string[]} colours By fate. @param {Painter} painter */
  show(search, pass, colours, painter) {
    this.clear();
    this.#shown = { ...rowsOf(search, pass), fates: search.fates, colours, painter };
  }

  clear() {
    this.#shown = this.#focus = this.#hovered = null;
    this.#surface.redraw();
  }

  #scale() {
    const { left, width } = this.#focus ?? { left: 0, width: this.#shown?.width ?? 1 };
    const row = Math.min(TALLEST_ROW, this.#surface.height / (this.#shown?.rows.length ?? 1));
    return { left, leaf: this.#surface.width / width, row };
  }

  /** @param {MouseEvent} event */
  #blockAt(event) {
    const [{ x, y }, { left, leaf, row }] = [this.#surface.point(event), this.#scale()];
    const at = left + x / leaf;
    return (
      this.#shown?.rows[Math.floor(y / row)]?.find((block) => block.left <= at && at < block.left + block.width) ?? null
    );
  }

  /** @param {Block | null} block @param {{x: number, y: number}} point */
  #hover(block, { x, y }) {
    const tip = part("tip");
    tip.hidden = !block;
    if (block && this.#shown && block !== this.#hovered) {
      const path = pathTo(block);
      tip.replaceChildren(
        this.#shown.painter.thumbnail(block, 260),
        make("code", "", `${path.length > 8 ? "… " : ""}${path.slice(-8).join(" ")}` || "start"),
        make("b", "", this.#shown.fates[block.fate]),
        block.size > 1 ? `${plural(block.size - 1, "visit")} below` : "",
      );
    }
    tip.style.left = `${x > this.#surface.width / 2 ? x - tip.offsetWidth - 14 : x + 14}px`;
    tip.style.top = `${Math.max(0, Math.min(y + 14, this.#surface.height - tip.offsetHeight))}px`;
    if (block !== this.#hovered) this.#surface.redraw();
    this.#hovered = block;
  }

  /** @param {CanvasRenderingContext2D} context */
  #draw(context) {
    if (!this.#shown) return;
    const { rows, colours, fates } = this.#shown;
    const [{ left, leaf, row }, room] = [this.#scale(), this.#surface.width];
    const isHinted = fates.map((fate) => fate.startsWith("cut by ") && fate !== "cut by the table");
    const onPath = new Set();
    for (let block = this.#hovered; block; block = block.parent) onPath.add(block);
    context.font = `600 11px ${theme.font}`;
    context.textBaseline = "middle";
    const height = row > 6 ? row - 1.5 : row;
    for (const blocks of rows) {
      let drawnTo = -Infinity;
      for (const block of blocks) {
        const [x, end] = [
          Math.max(0, (block.left - left) * leaf),
          Math.min(room, (block.left + block.width - left) * leaf),
        ];
        if (end <= x || (end <= drawnTo && !block.solves)) continue;
        const width = Math.max(block.solves ? 3 : 1, end - x > 4 ? end - x - 1 : end - x);
        drawnTo = x + width;
        context.fillStyle = block.solves ? theme.optimal : colours[block.fate];
        // A streak runs down through the space that a hint spared the search.
        context.globalAlpha = 0.2;
        if (isHinted[block.fate]) context.fillRect(x, block.depth * row, width, (rows.length - block.depth) * row);
        context.globalAlpha = block.size > 1 && !onPath.has(block) ? 0.62 : 1;
        context.beginPath();
        context.roundRect(Math.min(x, room - width), block.depth * row, width, height, width > 8 && height > 8 ? 3 : 0);
        context.fill();
        context.globalAlpha = 1;
        const name = block.parent ? block.name : "start";
        if (row < 14 || width < 7 * name.length + 8) continue;
        context.fillStyle = block.size > 1 ? theme.text : "#10131a";
        context.fillText(name, x + 5, block.depth * row + height / 2 + 0.5);
      }
    }
  }
}
