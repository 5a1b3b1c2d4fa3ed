// Carries errands from the worker that keeps the graph to those that search, and their findings back.

/** @import { Figures, News, Problem } from "../src/wire.js" */
/** @import { Agenda, Draft } from "./wire.js" */
import { Refusal } from "../src/live.js";
import { EngineWorker } from "./engine-worker.js";

/** A search that is no longer the most urgent may still end by itself in this many milliseconds, and keep its worker. */
const PATIENCE = 1200;

/** A worker that starts when it is first needed, and again after it has been stopped. */
export class Helper {
  #draft;
  /** @type {EngineWorker | null} */
  #worker = null;

  /** @param {Draft} draft */
  constructor(draft) {
    this.#draft = draft;
  }

  get busyFor() {
    return this.#worker?.busyFor ?? 0;
  }

  /** @param {string} route @param {object} request */
  async ask(route, request) {
    if (this.#worker && !this.#worker.hasEnded) return this.#worker.ask(route, request);
    this.#worker = new EngineWorker();
    return (await Promise.all([this.#worker.open(this.#draft), this.#worker.ask(route, request)]))[1];
  }

  /** @param {Error} [why] */
  end(why) {
    this.#worker?.end(why);
  }
}

/** @typedef {"short" | "long" | "figures"} Lane */

/** The work on one opening of one level. */
export class Solver {
  #keeper;
  #helpers;
  #wants;
  /** The errand that each lane is on. @type {Map<Lane, string | null>} */
  #running = new Map();
  /** @type {Figures | null} */
  #figures = null;
  #needsFigures = true;
  /** @type {Problem | null} */
  #problem = null;
  #isTending = false;
  #isOverdue = false;
  #hasEnded = false;

  /**
   * @param {EngineWorker} keeper @param {Draft} draft @param {number} level @param {number} study
   * @param {(lane: Lane) => boolean} wants
   */
  constructor(keeper, draft, level, study, wants) {
    this.level = level;
    this.study = study;
    this.#keeper = keeper;
    this.#wants = wants;
    this.#helpers = { short: new Helper(draft), long: new Helper(draft), figures: new Helper(draft) };
  }

  get isWorking() {
    return this.#running.size > 0;
  }

  /** Adds what only the helpers know. @param {News} news @returns {News} */
  complete(news) {
    const isCounting = this.#needsFigures && this.#wants("figures");
    const isOn = this.#wants("short");
    return {
      ...news,
      glance: this.#figures ?? { ...news.glance, finished: !isCounting },
      busy: isOn && (news.busy || isCounting),
      growing: isOn && news.growing,
      problem: news.problem ?? this.#problem,
    };
  }

  /** Sees to it that each lane is on its most urgent errand. */
  async tend() {
    this.#isOverdue = true;
    if (this.#isTending) return;
    this.#isTending = true;
    while (this.#isOverdue && !this.#hasEnded && this.#wants("short")) {
      this.#isOverdue = false;
      /** If the keeper fails, the page's own next request says why. @type {Agenda | null} */
      const agenda = await this.#keeper.ask("tend", { level: this.level }).catch(() => null);
      if (agenda && !this.#hasEnded) this.#assign(agenda);
    }
    this.#isTending = false;
  }

  /** Ends the errands under way. They begin again if they are still wanted. */
  interrupt() {
    for (const helper of Object.values(this.#helpers)) helper.end();
  }

  end() {
    this.#hasEnded = true;
    this.interrupt();
  }

  /** @param {Agenda} agenda */
  #assign({ short, long, again }) {
    this.#isOverdue ||= again;
    const isOvertaken = this.#running.get("long") !== long || !this.#wants("long");
    if (isOvertaken && this.#helpers.long.busyFor > PATIENCE) this.#helpers.long.end();
    if (short) void this.#run("short", short);
    if (long) void this.#run("long", long);
    if (this.#needsFigures) void this.#run("figures", null);
  }

  /** @param {Lane} lane @param {string | null} search */
  async #run(lane, search) {
    if (this.#running.has(lane) || !this.#wants(lane)) return;
    this.#running.set(lane, search);
    const request = { level: this.level, search };
    const failed = (/** @type {unknown} */ error) => {
      if (!(error instanceof Refusal)) return null;
      this.#problem ??= error.problem;
      return { findings: null, figures: null };
    };
    const done = await this.#helpers[lane].ask("errand", request).catch(failed);
    if (done) await this.#keeper.ask("learn", { ...request, findings: done.findings }).catch(failed);
    if (done && lane === "figures") {
      [this.#figures, this.#needsFigures] = [done.figures, false];
      // WebAssembly gives no memory back.
      this.#helpers.figures.end();
    }
    this.#running.delete(lane);
    void this.tend();
  }
}
