// Ties the views to a data source: the open level, the line played on it, and news from the solver.

/** @import { Edge } from "./graph.js" */
/** @import { ScriptDisplay } from "./script-view.js" */
/** @import { Level, Pack, Problem, Source } from "./wire.js" */
import { readAddress, writeAddress } from "./address.js";
import { BoardView } from "./board-view.js";
import { Cascade } from "./cascade.js";
import { enable, part } from "./dom.js";
import { showFigures } from "./figures-view.js";
import { Graph, leadsOn, pathOf } from "./graph.js";
import { showInputs, showPack, showVerdict } from "./heading.js";
import { Refusal, Silence } from "./live.js";
import { MovesView } from "./moves-view.js";
import { Painter } from "./painter.js";
import { SearchView } from "./search-view.js";
import { TreeView } from "./tree-view.js";

/** Milliseconds between two polls, while the solver works and while it rests. */
const [BUSY_POLL, IDLE_POLL] = [120, 400];

/**
 * @typedef {object} Open
 * @property {number} position
 * @property {Level} level
 * @property {Graph} graph
 * @property {Edge[]} line
 * @property {string} figures What the panel shows, as JSON.
 * @property {boolean} isBusy
 * @property {boolean} isGrowing
 */

export class Explorer {
  #source;
  /** @type {Pack | null} */
  #pack = null;
  /** @type {Open | null} */
  #open = null;
  /** Whatever asks the source for a level or its news waits its turn here. */
  #queue = Promise.resolve();
  /** Changes whenever the user goes somewhere, which ends any play-through. */
  #turn = 0;

  #script;
  /** @type {MovesView} */
  moves = new MovesView({
    play: (edge) => this.play(edge),
    point: (edge) => this.board.point(edge),
    rewind: (length) => this.#go(this.#line.slice(0, length)),
  });
  /** @type {BoardView} */
  board = new BoardView({ play: (edge) => this.play(edge), narrow: (edges) => this.moves.narrow(edges) });
  cascade;
  tree = new TreeView({ go: (line) => this.#go(line), expand: (line) => this.#visit(line) });
  search = new SearchView((path) => this.#enqueue(() => this.#goTo(path)));

  /** @param {Source} source @param {ScriptDisplay} script */
  constructor(source, script) {
    this.#script = script;
    this.cascade = new Cascade(this.board, script);
    this.#source = source;
    addEventListener("hashchange", () => this.#enqueue(() => this.#followAddress()));
  }

  get #line() {
    return this.#open?.line ?? [];
  }

  async run() {
    do {
      if (!document.hidden || !this.#pack) await this.refresh();
      await new Promise((resolve) => setTimeout(resolve, this.#open?.isBusy ? BUSY_POLL : IDLE_POLL));
    } while (this.#source.isLive);
  }

  /** Asks for what is new now, without waiting for the next poll. */
  refresh() {
    return this.#enqueue(() => this.#poll());
  }

  /** @param {() => Promise<unknown>} work */
  #enqueue(work) {
    const failed = (/** @type {unknown} */ error) => {
      if (error instanceof Silence) Object.assign(part("offline"), { hidden: false, textContent: error.message });
      else this.#complain(error instanceof Refusal ? error.problem : { text: String(error), line: null });
    };
    return (this.#queue = this.#queue.then(work).then(() => {}, failed));
  }

  /** @param {Problem | null} problem */
  #complain(problem) {
    // One that the user has hidden stays hidden.
    if (problem && part("problem-text").textContent === problem.text) return;
    part("problem").hidden = !problem;
    part("problem-text").textContent = problem?.text ?? "";
    this.#script.blame(problem?.line ?? null);
  }

  async #poll() {
    const revision = await this.#source.revision();
    part("offline").hidden = true;
    if (revision === this.#pack?.revision) return this.#catchUp();
    this.#pack = await this.#source.pack();
    this.#close();
    this.#script.open(this.#pack.file, this.#pack.script);
    this.#complain(null);
    this.#complain(this.#pack.problem);
    await this.#followAddress();
  }

  /** The views keep their last picture, dimmed, until a level opens. */
  #close() {
    this.#open = null;
    this.#turn++;
    document.body.classList.add("stale");
  }

  async #followAddress() {
    if (!this.#pack || this.#pack.problem) return;
    const { level, path } = readAddress();
    const { position } = this.#pack.levels.find(({ position }) => position === level) ?? this.#pack.levels[0];
    if (position !== this.#open?.position) await this.#openLevel(this.#pack, position);
    await this.#goTo(level === null || level === position ? path : []);
  }

  /** @param {Pack} pack @param {number} position */
  async #openLevel(pack, position) {
    const source = this.#source;
    this.#close();
    this.#complain(null);
    showPack(pack, position);
    const [level, graph] = [await source.level(position), new Graph()];
    /** @type {Open} */
    const open = { position, level, graph, line: [], figures: "", isBusy: true, isGrowing: false };
    if ((await this.#fetchNews(open)) === null) return void (this.#pack = null);
    const painter = new Painter(level.scene.frame, level.scene.looks);
    this.#open = open;
    showInputs(level);
    this.moves.open(painter);
    this.board.open(painter, level.objective);
    this.tree.open(graph, painter, level.objective, source.isLive);
    this.cascade.rest(graph.root.position);
    this.#show(open);
    this.search.open(painter, level.objective, (switched) => source.search(position, switched));
  }

  /** Returns whether the graph changed, or `null` if the server has begun it afresh. @param {Open} open */
  async #fetchNews(open) {
    for (let hasChanged = false; ;) {
      const { study, changes, glance, busy, growing, problem } = await this.#source.news(
        open.position,
        open.graph.cursor,
      );
      if (study !== open.level.study) return null;
      hasChanged = open.graph.apply(changes) || hasChanged || growing !== open.isGrowing;
      [open.isBusy, open.isGrowing] = [busy, growing];
      if (problem) this.#complain(problem);
      if (open.figures !== JSON.stringify(glance)) showFigures(glance);
      open.figures = JSON.stringify(glance);
      document.body.classList.toggle("busy", busy);
      if (!changes.more) return hasChanged;
    }
  }

  async #catchUp() {
    const open = this.#open;
    const hasChanged = open && (await this.#fetchNews(open));
    if (open && hasChanged === null) this.#pack = null;
    if (!open || !hasChanged) return;
    this.tree.update(open.isGrowing);
    this.#show(open);
  }

  /** @param {Open} open */
  #show({ graph, line, level }) {
    const node = graph.end(line);
    showVerdict(graph.root, level.objective);
    this.board.offer(node.edges);
    this.moves.show(line, node, level.objective, this.#source.isLive);
    for (const id of ["restart", "undo"]) enable(id, line.length > 0);
    for (const id of ["best", "finish"]) enable(id, node.edges?.some(leadsOn) ?? false);
    enable("next-solution", graph.root.most < Infinity);
  }

  /** @param {string[]} path */
  async #goTo(path) {
    const open = this.#open;
    if (!open) return;
    const turn = this.#turn;
    await this.#source.visit(open.position, path);
    await this.#catchUp();
    if (open !== this.#open) return;
    document.body.classList.remove("stale");
    // The user has gone somewhere else meanwhile.
    if (turn !== this.#turn) return;
    const line = open.graph.follow(path);
    void this.#go(line);
    if (line.length < path.length) part("cut").textContent = `The move ${path[line.length]} cannot be played here.`;
  }

  /** @param {Edge[]} line @param {() => boolean} isStillWanted */
  #visit(line, isStillWanted = () => true) {
    const open = this.#open;
    return this.#enqueue(async () => {
      if (!open || open !== this.#open || !isStillWanted()) return;
      await this.#source.visit(open.position, pathOf(line));
      await this.#catchUp();
    });
  }

  /** Resolves once the position is on the board and its moves are known. @param {Edge[]} line */
  async #go(line) {
    const [open, last] = [this.#open, line.at(-1)];
    if (!open) return;
    const isOnward = line.length === open.line.length + 1 && last?.from === open.graph.end(open.line);
    this.#turn++;
    open.line = line;
    writeAddress(open.position, pathOf(line));
    this.tree.select(line);
    this.#show(open);
    const steps = last
      ? this.#source.steps(open.position, pathOf(line), last.from.id).catch(() => [])
      : Promise.resolve([]);
    if (!isOnward) this.cascade.rest(open.graph.end(line).position);
    await Promise.all([
      isOnward ? this.cascade.play(last, steps) : this.cascade.recall(steps),
      this.#visit(line, () => open.line === line),
    ]);
  }

  /** @param {Edge} edge */
  play(edge) {
    if (edge.from === this.#open?.graph.end(this.#line)) void this.#go([...this.#line, edge]);
  }

  undo() {
    void this.#go(this.#line.slice(0, -1));
  }

  restart() {
    void this.#go([]);
  }

  /** Plays the best moves known, one after another, until the user does something else. @param {number} most */
  async playBest(most) {
    for (let played = 0; played < most && this.#open; played++) {
      const { graph, line } = this.#open;
      const [edge] = graph.bestLine(graph.end(line));
      if (!edge) return;
      const turn = this.#turn + 1;
      await this.#go([...line, edge]);
      if (turn !== this.#turn) return;
    }
  }

  nextSolution() {
    const line = this.#open?.graph.nextSolution(this.#line);
    if (line) void this.#go(line);
  }

  /** @param {number} nodes */
  grow(nodes) {
    const open = this.#open;
    return this.#enqueue(async () => {
      if (!open || open !== this.#open) return;
      await this.#source.grow(open.position, pathOf(open.line), nodes);
      this.tree.spread(nodes);
      open.isGrowing = true;
      await this.#catchUp();
    });
  }
}
