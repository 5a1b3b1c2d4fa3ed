// The tree's pane: what is open, where the camera looks, and the pointer and the keys.

/** @import { Edge, Graph, Node } from "./graph.js" */
/** @import { Item } from "./outline.js" */
/** @import { Painter } from "./painter.js" */
/** @import { Stage } from "./tree-drawing.js" */
/** @import { Arrow, Level } from "./wire.js" */
import { Camera } from "./camera.js";
import { CARD_WIDTH, Cards, KNOB } from "./cards.js";
import { Surface, part } from "./dom.js";
import { arrange, firstWhere } from "./layout.js";
import { Outline, lineTo } from "./outline.js";
import { prefersStillness } from "./theme.js";
import { LEAST_READABLE, PITCH, drawTree } from "./tree-drawing.js";
import { grouped, plural } from "./words.js";

/** From this many cards on, the tree is laid out sparingly, and after this many milliseconds with no input. */
const [LARGE, PAUSE] = [5000, 600];

export class TreeView {
  #surface = new Surface("tree", (context) => this.#draw(context));
  #listener;
  /** @type {(Stage & {graph: Graph}) | null} */
  #stage = null;
  /** Where the camera is gliding to. @type {{x: number, y: number} | null} */
  #goal = null;
  /** @type {{x: number, y: number, hasMoved: boolean} | null} */
  #drag = null;
  #built = { at: 0, cost: 0 };
  #usedAt = 0;
  #postponed = 0;
  #isPlaced = false;
  /** The user has used the tree, so the camera no longer frames it as it grows. */
  #isSteered = false;
  /** The user has opened or closed something, so the tree no longer opens its best line by itself. */
  #isArranged = false;
  /** @type {{below: Node, most: number, fits: boolean} | null} */
  #spreading = null;

  /** @param {{go: (line: Edge[]) => void, expand: (line: Edge[]) => void}} listener */
  constructor(listener) {
    this.#listener = listener;
    const { canvas } = this.#surface;
    canvas.onpointerdown = (event) => {
      this.#takeCamera();
      canvas.setPointerCapture(event.pointerId);
      this.#drag = { ...this.#surface.point(event), hasMoved: false };
    };
    canvas.onpointermove = (event) => this.#move(this.#surface.point(event));
    canvas.onpointerup = (event) => {
      if (this.#drag && !this.#drag.hasMoved) this.#click(this.#surface.point(event));
      this.#drag = null;
    };
    canvas.onpointercancel = () => (this.#drag = null);
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    addEventListener("themechange", () => this.#stage?.cards.forget());
  }

  /** @param {Graph} graph @param {Painter} painter @param {Level["objective"]} objective @param {boolean} isLive */
  open(graph, painter, objective, isLive) {
    const outline = new Outline(graph);
    const cards = new Cards(painter, outline, objective, isLive);
    this.#stage = {
      graph,
      outline,
      cards,
      camera: new Camera(),
      best: [],
      line: [],
      current: undefined,
      hovered: null,
    };
    [this.#isPlaced, this.#isArranged, this.#spreading, this.#goal] = [false, false, null, null];
    this.#isSteered = false;
    outline.open.add(graph.root);
    this.update();
  }

  get #isLarge() {
    return (this.#stage?.outline.cardCount ?? 0) > LARGE;
  }

  /** Takes in what the graph has gained. @param {boolean} [isGrowing] */
  update(isGrowing = false) {
    clearTimeout(this.#postponed);
    // A large tree takes a while to lay out, so that waits until the user pauses, and never takes most of the time.
    const wait = Math.max(this.#usedAt + PAUSE, this.#built.at + 4 * this.#built.cost) - performance.now();
    if (this.#isLarge && wait > 0)
      return void (this.#postponed = window.setTimeout(() => this.update(isGrowing), wait));
    if (!this.#stage) return;
    const { outline, line } = this.#stage;
    if (!this.#isArranged) outline.showBestLines();
    if (this.#spreading) outline.openBelow(this.#spreading.below, this.#spreading.most);
    outline.reveal(line);
    this.#rebuild();
    this.#isPlaced &&= this.#isSteered;
    if (this.#spreading?.fits) this.#fit();
    if (!isGrowing) this.#spreading = null;
  }

  /** @param {Edge[]} line */
  select(line) {
    const stage = this.#stage;
    if (!stage) return;
    const { graph, outline } = stage;
    const node = graph.end(line);
    const opens = !outline.open.has(node) && !this.#isLarge;
    this.#usedAt = performance.now();
    this.#isSteered ||= line.length > 0;
    stage.line = line;
    if (opens) outline.open.add(node);
    if (outline.reveal(line) || opens || !outline.cards[node.id]) this.#rebuild();
    stage.current = outline.cards[node.id];
    if (stage.current) this.#bringIntoView(stage.current);
    this.#surface.redraw();
  }

  /** Shows up to `most` states below the current one, as they come in. @param {number} most */
  spread(most) {
    this.#takeCamera();
    if (this.#stage) this.#spreading = { below: this.#stage.graph.end(this.#stage.line), most, fits: true };
  }

  /** Folds all but the line played and the best one. */
  tidy() {
    if (!this.#stage) return;
    this.#stage.outline.foldAll();
    this.#rebuild();
    [this.#isArranged, this.#isPlaced, this.#spreading] = [false, false, null];
    this.update();
    this.select(this.#stage.line);
  }

  /** The camera is the user's from now on. */
  #takeCamera() {
    [this.#isSteered, this.#goal, this.#usedAt] = [true, null, performance.now()];
    if (this.#spreading) this.#spreading.fits = false;
  }

  fit() {
    this.#takeCamera();
    this.#fit();
  }

  #fit() {
    this.#stage?.camera.fit();
    this.#surface.redraw();
  }

  /** @param {number} factor */
  magnify(factor) {
    if (!this.#stage?.current) return;
    const { camera, current } = this.#stage;
    const [x, y] = [camera.screenX(current.depth * PITCH + CARD_WIDTH / 2), camera.screenY(current.y)];
    const { width, height } = camera.view;
    this.#takeCamera();
    camera.magnify(factor, x > 0 && x < width && y > 0 && y < height ? { x, y } : { x: width / 2, y: height / 2 });
    this.#surface.redraw();
  }

  /** @param {Arrow} arrow */
  steer(arrow) {
    if (!this.#stage?.current) return;
    const { current, outline, line } = this.#stage;
    if (arrow === "left") return this.#listener.go(line.slice(0, -1));
    if (arrow === "right") {
      const cards = current.children.filter((child) => child.form === "card");
      const onward = outline.merges[current.depth + 1].find((merge) => merge.from === current)?.edge;
      const edge =
        cards.find((card) => card.kind === "optimal")?.edges[0] ??
        onward ??
        (cards[cards.length >> 1] ?? current.children[0])?.edges[0];
      return edge ? this.#listener.go([...line, edge]) : outline.open.has(current.node) ? undefined : this.toggle();
    }
    const column = outline.columns[current.depth];
    const by = arrow === "up" ? -1 : 1;
    let index = firstWhere(column, (item) => item.y >= current.y) + by;
    while (column[index] && column[index].form !== "card") index += by;
    if (column[index]) this.#listener.go(lineTo(column[index]));
  }

  /** Opens or closes a card, by default the current one. */
  toggle(item = this.#stage?.current) {
    if (!this.#stage || !item) return;
    const { outline, line } = this.#stage;
    this.#isArranged = true;
    const onLine = line.findIndex((edge) => edge.from === item.node);
    if (!outline.open.has(item.node)) {
      outline.open.add(item.node);
      this.#listener.expand(lineTo(item));
    } else if (onLine >= 0) {
      // The current position must stay in sight, so the first click only goes back to here.
      return this.#listener.go(line.slice(0, onLine));
    } else {
      outline.close(item.node);
    }
    this.#rebuild(item.node);
  }

  /** @param {Node} [anchor] Stays where it is on the screen. */
  #rebuild(anchor) {
    const stage = this.#stage;
    if (!stage) return;
    const { graph, outline, cards, camera } = stage;
    const current = graph.end(stage.line);
    const before = outline.cards[(anchor ?? current).id] ?? stage.current;
    const began = performance.now();
    outline.rebuild();
    const { columns } = outline;
    for (const column of columns) for (const item of column) item.height = cards.height(item);
    arrange(columns, outline.spine);
    stage.best = columns.map((column) => column.filter((item) => item.isBest));
    [stage.current, stage.hovered] = [outline.cards[current.id], null];
    const after = before && outline.cards[before.node.id];
    for (const point of before && after ? [camera, this.#goal ?? { x: 0, y: 0 }] : []) {
      point.x += ((after?.depth ?? 0) - (before?.depth ?? 0)) * PITCH;
      point.y += (after?.y ?? 0) - (before?.y ?? 0);
    }
    const top = columns.reduce((top, [item]) => Math.min(top, item.y - item.height / 2), Infinity);
    const bottom = columns.reduce((bottom, column) => Math.max(bottom, column[column.length - 1].y + 60), -Infinity);
    camera.tree = { width: (columns.length - 1) * PITCH + CARD_WIDTH, top, bottom };
    this.#built = { at: performance.now(), cost: performance.now() - began };
    part("tree-size").textContent = `${grouped(outline.cardCount)} of ${plural(graph.nodes.length, "state")} found`;
    this.#surface.redraw();
  }

  /** @param {Item} item */
  #bringIntoView(item) {
    if (!this.#stage) return;
    const { camera } = this.#stage;
    const [across, down] = [camera.view.width / 2 / camera.zoomAcross, camera.view.height / 2 / camera.zoom];
    const from = this.#goal ?? camera;
    const middle = item.depth * PITCH + CARD_WIDTH / 2;
    const ahead = Math.min(middle + 1.5 * PITCH, camera.tree.width + KNOB);
    const x = Math.min(Math.max(from.x, ahead - across), middle - PITCH / 2 + across);
    this.#goal = { x, y: Math.abs(item.y - from.y) > down * 0.6 ? item.y : from.y };
  }

  /** @param {{x: number, y: number}} point */
  #itemAt(point) {
    if (!this.#stage) return null;
    const { camera, outline, cards } = this.#stage;
    const { x, y } = camera.treePoint(point);
    const depth = Math.round((x - CARD_WIDTH / 2) / PITCH);
    const column = outline.columns[depth] ?? [];
    const slack = 2 / camera.zoom;
    const item = column.at(firstWhere(column, (item) => item.y + item.height / 2 + slack >= y));
    if (!item || item.y - item.height / 2 - slack > y) return null;
    const across = ((x - depth * PITCH - CARD_WIDTH / 2) * camera.zoomAcross) / camera.zoom;
    const isKnob =
      camera.zoom >= LEAST_READABLE &&
      cards.hasKnob(item) &&
      Math.hypot(across - CARD_WIDTH / 2, y - item.y) < 1.6 * KNOB;
    return isKnob || Math.abs(across) <= CARD_WIDTH / 2 + 3 * slack ? { item, isKnob } : null;
  }

  /** @param {{x: number, y: number}} point */
  #click(point) {
    const found = this.#itemAt(point);
    if (!found || !this.#stage) return;
    const { item, isKnob } = found;
    const { outline } = this.#stage;
    if (isKnob) return this.toggle(item);
    if (item.form === "card" || item.form === "repeat") return this.#listener.go(lineTo(item));
    (item.form === "dead" ? outline.unfoldedDead : outline.unfoldedRepeats).add(item.node);
    this.#rebuild(item.node);
  }

  /** @param {{x: number, y: number}} point */
  #move(point) {
    const [stage, drag] = [this.#stage, this.#drag];
    if (!stage) return;
    if (drag && (drag.hasMoved || Math.hypot(point.x - drag.x, point.y - drag.y) > 4)) {
      stage.camera.pan(drag.x - point.x, drag.y - point.y);
      this.#drag = { ...point, hasMoved: true };
      this.#takeCamera();
      return this.#surface.redraw();
    }
    const hovered = this.#itemAt(point)?.item ?? null;
    if (hovered === stage.hovered) return;
    stage.hovered = hovered;
    const { canvas } = this.#surface;
    canvas.style.cursor = hovered ? "pointer" : "";
    const describe = (/** @type {Edge} */ { label, to }) =>
      to.position.why ? `${label.name}: ${to.position.why}` : label.name;
    canvas.title = hovered?.edges.slice(0, 20).map(describe).join("\n") ?? "";
    this.#surface.redraw();
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    const [right, down] = [event.deltaX * scale, event.deltaY * scale];
    if (event.shiftKey || Math.abs(right) > Math.abs(down)) this.#stage?.camera.pan(right || down, 0);
    else this.#stage?.camera.magnify(Math.exp(-down * (event.ctrlKey ? 0.01 : 0.002)), this.#surface.point(event));
    this.#takeCamera();
    this.#surface.redraw();
  }

  /** @param {CanvasRenderingContext2D} context */
  #draw(context) {
    const stage = this.#stage;
    if (!stage) return;
    const { camera, current } = stage;
    camera.view = { width: this.#surface.width, height: this.#surface.height };
    if (!this.#isPlaced) {
      camera.begin(current?.y ?? 0);
      [this.#goal, this.#isPlaced] = [null, true];
      if (current?.parent) this.#bringIntoView(current);
    }
    if (this.#goal) {
      const [right, down] = [this.#goal.x - camera.x, this.#goal.y - camera.y];
      const share =
        prefersStillness.matches || Math.hypot(right * camera.zoomAcross, down * camera.zoom) < 1 ? 1 : 0.22;
      camera.x += right * share;
      camera.y += down * share;
      if (share === 1) this.#goal = null;
    }
    drawTree(context, stage);
    if (this.#goal || stage.cards.isBehind) this.#surface.redraw();
  }
}
