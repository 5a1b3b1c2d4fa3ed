// Painting a level with the pointer. Each stroke rewrites its rows in the script.

/** @import { Grid, WrittenLevel } from "./wire.js" */
import { Surface, enable, make, part, refill } from "../src/dom.js";
import { Painter } from "../src/painter.js";
import { plural } from "../src/words.js";
import { attempt, notify } from "./parts.js";

/**
 * @typedef {object} Desk
 * @property {() => Promise<WrittenLevel>} look
 * @property {(grid: Grid) => Promise<void>} paint
 * @property {() => Promise<void>} addLevel Copies the open level to the end of the script, and opens that.
 * @property {() => boolean} isInPack
 * @property {() => void} undo
 */

/** Equal cells, since a maze's walls are too thin to aim at. @param {number} columns @param {boolean[]} ground */
function frameOf(columns, ground) {
  const edges = (/** @type {number} */ count) => Array.from({ length: count + 1 }, (_, edge) => 100 * edge);
  return { xs: edges(columns), ys: edges(ground.length / columns), ground };
}

/** The line is added or taken away inside a border of one tile, such as walls, and otherwise at the end.
 * @param {(number | null)[][]} lines @param {number} by */
function resized(lines, by) {
  const last = lines[lines.length - 1];
  const isBorder = lines.length > 2 && last[0] !== 0 && last.every((cell) => cell === last[0]);
  const place = lines.length - Number(isBorder);
  const keeps = (/** @type {number} */ index) => isBorder && (index === 0 || index === last.length - 1);
  const added = last.map((_, index) => (keeps(index) ? lines[place - 1][index] : 0));
  return by > 0 ? lines.toSpliced(place, 0, added) : lines.toSpliced(place - 1, 1);
}

/** @template Item @param {Item[][]} lines */
const transposed = (lines) => lines[0].map((_, index) => lines.map((line) => line[index]));

export class Easel {
  #surface = new Surface("easel-board", (context) => this.#draw(context));
  #desk;
  /** @type {WrittenLevel | null} */
  #level = null;
  #gridPlace = 0;
  /** A glyph, or `null` for the outside. @type {number | null} */
  #brush = 1;
  /** Strokes that are being made or written. Until they are done, the script is behind what is shown. */
  #unwritten = 0;
  #writing = Promise.resolve();

  /** @param {Desk} desk */
  constructor(desk) {
    this.#desk = desk;
    part("paint").onclick = () => attempt(this.#switch());
    part("unpaint").onclick = desk.undo;
    part("new-level").onclick = () => attempt(desk.addLevel());
    part("grids").onchange = () => {
      this.#gridPlace = /** @type {HTMLSelectElement} */ (part("grids")).selectedIndex;
      this.#show();
    };
    for (const [word, by] of /** @type {const} */ ([
      ["fewer", -1],
      ["more", 1],
    ])) {
      part(`${word}-rows`).onclick = () => this.#reshape((rows) => resized(rows, by));
      part(`${word}-columns`).onclick = () => this.#reshape((rows) => transposed(resized(transposed(rows), by)));
    }
    const { canvas } = this.#surface;
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onpointerdown = (down) => {
      if (canvas.onpointermove) return;
      canvas.setPointerCapture(down.pointerId);
      // The other button rubs out.
      const stroke = (/** @type {PointerEvent} */ event) => this.#dab(event, down.button === 2 ? 0 : this.#brush);
      this.#unwritten++;
      (canvas.onpointermove = stroke)(down);
      canvas.onlostpointercapture = () => {
        canvas.onpointermove = null;
        this.#write();
      };
    };
    addEventListener("themechange", () => this.#show());
  }

  get #grid() {
    return this.#level?.grids[this.#gridPlace] ?? this.#level?.grids[0];
  }

  /** Takes in the script as it now is. One that does not compile leaves the last picture. */
  refresh() {
    if (part("easel").hidden) return;
    if (this.#desk.isInPack()) return void this.#switch();
    const take = (/** @type {WrittenLevel} */ level) => {
      if (this.#unwritten) return;
      // How tiles look depends on how they move, which a level that is half painted cannot show.
      const isAlike = !level.is_playable && level.scene.looks.length === this.#level?.scene.looks.length;
      this.#level = isAlike && this.#level ? { ...level, scene: this.#level.scene } : level;
      this.#show();
    };
    this.#desk.look().then(take, () => {});
  }

  async #switch() {
    const isOn = part("easel").hidden;
    if (isOn && this.#desk.isInPack()) {
      await this.#desk.addLevel();
      notify("The level is copied into the script, to be painted there.");
    }
    this.#level = isOn ? await this.#desk.look() : null;
    part("easel").hidden = !isOn;
    part("paint").ariaPressed = String(isOn);
    this.#show();
  }

  /** @param {PointerEvent} event @param {number | null} glyph */
  #dab(event, glyph) {
    const [grid, view] = [this.#grid, this.#view()];
    if (!grid || !view) return;
    const { x, y } = this.#surface.point(event);
    const cell = view.painter.cellAt((x - view.left) / view.scale, (y - view.top) / view.scale);
    if (cell !== null) grid.cells[cell] = glyph;
    this.#surface.redraw();
  }

  /** @param {(rows: (number | null)[][]) => (number | null)[][]} change */
  #reshape(change) {
    const grid = this.#grid;
    if (!grid) return;
    const { cells, columns } = grid;
    const rows = change(
      Array.from({ length: cells.length / columns }, (_, row) => cells.slice(row * columns, (row + 1) * columns)),
    );
    Object.assign(grid, { columns: rows[0].length, cells: rows.flat() });
    this.#unwritten++;
    this.#write();
    this.#show();
  }

  #write() {
    const grid = structuredClone(this.#grid);
    const written = this.#writing.then(() => grid && this.#desk.paint(grid));
    attempt(written);
    this.#writing = written.catch(() => {}).then(() => void (--this.#unwritten || this.refresh()));
  }

  #show() {
    const [level, grid] = [this.#level, this.#grid];
    if (!level || !grid) return;
    const one = new Painter(frameOf(1, [true]), level.scene.looks);
    const button = (
      /** @type {number | null} */ glyph,
      /** @type {string} */ label,
      /** @type {Node | string} */ face,
    ) => {
      const button = Object.assign(make("button", "", face), { title: label, ariaLabel: label });
      button.ariaPressed = String(glyph === this.#brush);
      button.onclick = () => {
        this.#brush = glyph;
        this.#show();
      };
      return button;
    };
    if (this.#brush === null ? !level.has_outside : this.#brush >= level.brushes.length) this.#brush = 0;
    const brushes = level.brushes.flatMap(({ glyph, name, board }, index) => {
      const isFirstSpelling = level.brushes.findIndex((other) => other.board === board) === index;
      return isFirstSpelling ? button(index, name ? `${name} ${glyph}` : "empty", one.thumbnail({ board }, 72)) : [];
    });
    refill("brushes", level.has_outside ? [...brushes, button(null, "outside the board", "✕")] : brushes);
    part("grids").replaceChildren(
      ...level.grids.map((other) => new Option(other.name ?? "board", "", false, other === grid)),
    );
    part("grids").hidden = level.grids.length < 2;
    for (const [side, count] of Object.entries({ row: grid.cells.length / grid.columns, column: grid.columns })) {
      part(`${side}s`).textContent = plural(count, side);
      enable(`fewer-${side}s`, count > 1);
      enable(`more-${side}s`, count < level.longest_side);
    }
    this.#surface.redraw();
  }

  #view() {
    const [level, grid, { width, height }] = [this.#level, this.#grid, this.#surface];
    if (!level || !grid) return null;
    const painter = new Painter(
      frameOf(
        grid.columns,
        grid.cells.map((glyph) => glyph !== null),
      ),
      level.scene.looks,
    );
    return { level, grid, painter, ...painter.fitted(width, height) };
  }

  /** @param {CanvasRenderingContext2D} context */
  #draw(context) {
    const view = this.#view();
    if (!view) return;
    const { level, grid, painter, scale, left, top } = view;
    const stacks = grid.cells.map((glyph) => level.brushes[glyph ?? 0].board);
    const board = [...stacks[0]].flatMap((_, layer) => stacks.map((stack) => stack[layer])).join("");
    context.transform(scale, 0, 0, scale, left, top);
    painter.drawGround(context);
    painter.drawTiles(context, { board });
  }
}
