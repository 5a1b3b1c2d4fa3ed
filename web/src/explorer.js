// Ties the views to a data source: the open level, the line played on it, and news from the solver.

/** @import { Edge, Node } from "./graph.js" */
/** @import { ScriptDisplay } from "./script-view.js" */
/** @import { Standing } from "./standing.js" */
/** @import { Figures, Level, Pack, Problem, Source } from "./wire.js" */
import { hashFor, readAddress, replaceHash } from "./address.js";
import { BoardView } from "./board-view.js";
import { Cascade } from "./cascade.js";
import { enable, part } from "./dom.js";
import { showInputs } from "./facts.js";
import { showFigures } from "./figures-view.js";
import { Graph, isFrontier, isLost, leadsOn, pathOf } from "./graph.js";
import { showPack, showVerdict } from "./heading.js";
import { Refusal, Silence } from "./live.js";
import { MovesView } from "./moves-view.js";
import { Painter } from "./painter.js";
import { SearchView } from "./search-view.js";
import { standingOf } from "./standing.js";
import { TreeView } from "./tree-view.js";
import { brief, grouped } from "./words.js";

/** Milliseconds between two polls, while the solver works and while it rests. */
const [BUSY_POLL, IDLE_POLL] = [120, 400];
/** A key that is held down should not go on playing long after. */
const MOST_HELD_BACK = 30;

/** @typedef {{script: ScriptDisplay, standing?: Standing, hidesValues?: boolean}} Views */

/**
 * @typedef {object} Open
 * @property {number} position
 * @property {Level} level
 * @property {Graph} graph
 * @property {Edge[]} line
 * @property {Figures | null} figures
 * @property {Set<Node> | null} withWays In a saved page, the nodes from which it holds a way to a goal.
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
  /** The address as it was last read or written. If it is another now, the user is on the way there. */
  #hash = "";
  /** Why the position is not the one that was asked for. */
  #remark = "";
  /** Commands that wait for the position's moves. @type {(() => void)[]} */
  #heldBack = [];

  #script;
  moves;
  /** @type {BoardView} */
  board = new BoardView({ play: (edge) => this.play(edge), narrow: (edges) => this.moves.narrow(edges) });
  cascade;
  tree = new TreeView({ go: (line) => this.#go(line), expand: (line) => this.#visit(line) });
  search = new SearchView((path) => this.#enqueue(async () => this.#goTo(await path)));

  /** @param {Source} source @param {Views} views */
  constructor(source, { script, standing = standingOf, hidesValues = false }) {
    this.#script = script;
    /** @type {ConstructorParameters<typeof MovesView>[0]} */
    const listener = {
      play: (edge) => this.play(edge),
      point: (edge) => this.board.point(edge),
      rewind: (length) => this.#go(this.#line.slice(0, length)),
    };
    this.moves = new MovesView(listener, standing, hidesValues);
    if (hidesValues) this.board.switchMarks();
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

  redraw() {
    if (this.#open) this.#show(this.#open);
  }

  /** Asks for what is new now, without waiting for the next poll. */
  refresh() {
    return this.#enqueue(() => this.#poll());
  }

  /** @param {() => Promise<unknown>} work */
  #enqueue(work) {
    const failed = (/** @type {unknown} */ error) => {
      if (error instanceof Silence && !error.message) return;
      if (error instanceof Silence) Object.assign(part("offline"), { hidden: false, textContent: error.message });
      else this.#complain(error instanceof Refusal ? error.problem : { text: String(error), line: null });
      this.#heldBack = [];
      this.redraw();
    };
    return (this.#queue = this.#queue.then(work).then(() => {}, failed));
  }

  /** @param {Problem | null} problem */
  #complain(problem) {
    // One that the user has hidden stays hidden.
    if (problem && part("problem-text").textContent === problem.text) return;
    part("problem").hidden = !problem;
    part("problem-text").textContent = problem?.text ?? "";
    this.#script.blame(problem?.lines ?? (problem?.line ? [problem.line] : []));
  }

  async #poll() {
    const revision = await this.#source.revision();
    const wasSilent = !part("offline").hidden;
    part("offline").hidden = true;
    if (revision === this.#pack?.revision) return wasSilent ? this.#followAddress() : this.#catchUp();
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
    this.#hash = location.hash;
    const { position } = this.#pack.levels.find(({ position }) => position === level) ?? this.#pack.levels[0];
    if (position !== this.#open?.position) await this.#openLevel(this.#pack, position);
    if (level === null || level === position) await this.#goTo(path);
    else await this.#goTo([], `There is no level ${level}, so this is level ${position}.`);
  }

  /** @param {Pack} pack @param {number} position */
  async #openLevel(pack, position) {
    const source = this.#source;
    this.#close();
    this.#complain(null);
    showPack(pack, position);
    const [level, graph] = [await source.level(position), new Graph()];
    /** @type {Open} */
    const open = { position, level, graph, line: [], figures: null, withWays: null, isBusy: true, isGrowing: false };
    if ((await this.#fetchNews(open)) === null) return void (this.#pack = null);
    const painter = new Painter(level.scene.frame, level.scene.looks);
    this.#open = open;
    if (!source.isLive) open.withWays = graph.withWays();
    showInputs(level);
    this.moves.open(painter);
    this.board.open(painter, level.objective);
    this.tree.open(graph, painter, level.objective, source.isLive);
    this.cascade.rest(graph.root.position);
    this.#show(open);
    this.#showFigures(open);
    const spell = source.spell.bind(source, position);
    this.search.open({
      painter,
      objective: level.objective,
      ask: (switched) => source.search(position, switched),
      spell,
    });
  }

  /** Returns whether the graph changed, or `null` if the server has begun it afresh. @param {Open} open */
  async #fetchNews(open) {
    for (let hasChanged = false; ;) {
      const { study, changes, glance, busy, growing, problem } = await this.#source.news(
        open.position,
        open.graph.cursor,
      );
      if (study !== open.level.study) return null;
      hasChanged = open.graph.apply(changes) || hasChanged || growing !== open.isGrowing || busy !== open.isBusy;
      [open.isBusy, open.isGrowing] = [busy, growing];
      if (problem) this.#complain(problem);
      const isNews = JSON.stringify(open.figures) !== JSON.stringify(glance);
      open.figures = glance;
      if (isNews && open === this.#open) this.#showFigures(open);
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
  #showFigures(open) {
    const { figures, graph, level } = open;
    if (figures) showFigures(figures, level.scene.frame.xs.length - 1);
    this.board.markIdle(graph.root.position.board, figures?.idle?.pieces ?? []);
    this.#showPlace(open);
  }

  /** @param {Open} open */
  #showPlace({ graph, line, figures }) {
    const [place, all] = [graph.root.least === graph.root.most && graph.placeOf(line), figures?.solutions];
    const of = all ? ` of ${all.exact ? "" : "≥ "}${brief(all.count)}` : "";
    part("solution-place").textContent = place ? `${all ? "" : "number "}${grouped(place)}${of}` : "";
  }

  /** @param {Open} open */
  #show(open) {
    const { graph, line, level, withWays } = open;
    const node = graph.end(line);
    const endsFile = (/** @type {Edge} */ { to }) => Boolean(withWays?.has(node) && !withWays.has(to) && !isLost(to));
    const isCut = !this.#source.isLive && isFrontier(node);
    const isAdrift = withWays?.has(graph.root) && !withWays.has(node) && !isLost(node);
    const stop = isCut
      ? `This file stops here (${node.position.why ?? "cut"}).`
      : "This file holds no way on to a goal.";
    const waiting = part("offline").hidden && part("problem").hidden ? "Finding the moves…" : "The moves are not known";
    const unknown = this.#source.isLive ? waiting : "The moves are not in this file";
    showVerdict(graph.root, level.objective);
    this.board.offer(node.edges, endsFile);
    this.moves.show({ line, node, level, unknown, endsFile, remark: this.#remark || (isCut || isAdrift ? stop : "") });
    this.#showPlace(open);
    for (const id of ["restart", "undo"]) enable(id, line.length > 0);
    for (const id of ["best", "finish"]) enable(id, node.edges?.some(leadsOn) ?? false);
    enable("next-solution", graph.root.most < Infinity);
  }

  /** @param {string[]} path */
  async #goTo(path, remark = "") {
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
    const isUnknown = isFrontier(open.graph.end(line)) || open.level.only_best;
    const why = isUnknown ? "is not in this file" : "cannot be played here";
    void this.#go(line, line.length < path.length ? `The move ${path[line.length]} ${why}.` : remark);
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
  async #go(line, remark = "") {
    const [open, last] = [this.#open, line.at(-1)];
    if (!open) return;
    const isOnward = line.length === open.line.length + 1 && last?.from === open.graph.end(open.line);
    this.#turn++;
    [open.line, this.#remark] = [line, remark];
    if (location.hash === this.#hash) {
      replaceHash(hashFor(open.position, pathOf(line)));
      this.#hash = location.hash;
    }
    this.tree.select(line);
    this.#show(open);
    const steps = last
      ? this.#source.steps(open.position, pathOf(line), last.from.id).catch(() => [])
      : Promise.resolve([]);
    if (!isOnward) this.cascade.rest(open.graph.end(line).position);
    await Promise.all([
      isOnward ? this.cascade.play(last, steps) : this.cascade.recall(steps),
      this.#visit(line, () => open.line === line).then(() => this.#release()),
    ]);
  }

  /** Runs a command as soon as the moves of the position are known, and after those before it. @param {() => void} command */
  whenReady(command) {
    if (this.#heldBack.length < MOST_HELD_BACK && part("offline").hidden && !this.#pack?.problem)
      this.#heldBack.push(command);
    this.#release();
  }

  #release() {
    const isLoading = () =>
      !this.#open ||
      location.hash !== this.#hash ||
      document.body.classList.contains("stale") ||
      (this.#source.isLive && isFrontier(this.#open.graph.end(this.#line)));
    while (this.#heldBack.length && !isLoading()) this.#heldBack.shift()?.();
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

  /** The first move of the best way known from here. */
  bestMove() {
    return this.#open?.graph.bestLine(this.#open.graph.end(this.#line)).at(0);
  }

  /** Plays the best moves known, one after another, until the user does something else. @param {number} most */
  async playBest(most) {
    for (let played = 0; played < most && this.#open; played++) {
      const [line, edge] = [this.#line, this.bestMove()];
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
