// What stands in for the explorer's server: workers for the latest version of the script.

/** @import { Ask } from "../src/live.js" */
/** @import { News, Pack } from "../src/wire.js" */
/** @import { Lane } from "./solver.js" */
/** @import { Draft, ScriptProblem } from "./wire.js" */
import { Refusal, Silence } from "../src/live.js";
import { Crash, EngineWorker } from "./engine-worker.js";
import { Helper, Solver } from "./solver.js";

/** A request that has taken this many milliseconds is one that the user may want to stop. */
const SLOW = 400;
const STOPPED = { text: "Stopped. Press Resume, or change the script.", line: null };

/**
 * @typedef {object} Version
 * @property {Draft} draft
 * @property {EngineWorker} keeper It holds the graph, and answers the page.
 * @property {Helper} searcher For the Search tab.
 * @property {Solver | null} solver
 * @property {Promise<ScriptProblem | null>} problem Why there is nothing to explore.
 */

export class Engine extends EventTarget {
  /** @type {Version | null} */
  #version = null;
  #revision = 0;
  /** The revision that the page has been told of. Until it hears of the next, it asks about a script that is gone. */
  #told = 0;
  #isStopped = false;
  #wants;
  /** The level that the page last opened. A `level` event tells of a change. */
  level = 1;

  /** @param {(lane: Lane) => boolean} wants Whether a kind of errand is worth running just now. */
  constructor(wants = () => true) {
    super();
    this.#wants = wants;
  }

  get state() {
    const version = this.#version;
    if (this.#isStopped) return "stopped";
    const isWorking =
      version && (version.solver?.isWorking || version.searcher.busyFor || version.keeper.busyFor > SLOW);
    return isWorking ? "working" : "resting";
  }

  /** Drops all work on the last draft. Gives `null` if the next comes before this one has been read.
   * @param {Draft} draft @returns {Promise<{problem: ScriptProblem | null, warnings: string[]} | null>} */
  async open(draft) {
    this.#version?.solver?.end();
    this.#version?.searcher.end();
    this.#version?.keeper.end();
    const keeper = new EngineWorker();
    const opened = keeper.open(draft).then(
      (warnings) => ({ problem: null, warnings }),
      (error) => ({ problem: error instanceof Refusal ? error.problem : STOPPED, warnings: [] }),
    );
    const problem = opened.then(({ problem }) => problem);
    const version = { draft, keeper, searcher: new Helper(draft), solver: null, problem };
    [this.#version, this.#isStopped] = [version, false];
    this.#revision++;
    const outcome = await opened;
    return version === this.#version ? outcome : null;
  }

  /** What is known stays, and moves can still be played, unless the rules themselves are what takes so long. */
  stop() {
    const version = this.#version;
    if (!version) return;
    this.#isStopped = true;
    version.solver?.interrupt();
    version.searcher.end(new Refusal({ text: "Stopped.", line: null }));
    if (version.keeper.busyFor > SLOW) this.#lose(version, STOPPED);
  }

  resume() {
    this.#isStopped = false;
    if (this.#version?.keeper.hasEnded) void this.open(this.#version.draft);
  }

  /** A request about the script as it was last opened. @param {string} route @param {unknown} request */
  async consult(route, request) {
    const version = this.#current();
    const problem = await version.problem;
    if (problem) throw new Refusal(problem);
    return version.keeper.ask(route, request).catch((error) => {
      if (error instanceof Crash) this.#lose(version, error.problem);
      throw error;
    });
  }

  /** @type {Ask} */
  ask = async (route, request) => {
    if (route === "revision") return (this.#told = this.#revision);
    if (this.#told !== this.#revision) throw new Silence("");
    const version = this.#current();
    if (route === "pack") return this.#describe(version);
    if (route === "search") {
      if (version.searcher.busyFor) version.searcher.end();
      return version.searcher.ask(route, request);
    }
    const level = "level" in request ? Number(request.level) : this.level;
    if (route === "level") this.#turnTo(version, level);
    const reply = await this.consult(route, request);
    if (route === "news") return this.#complete(version, level, reply);
    if (route === "visit" || route === "grow") void version.solver?.tend();
    return reply;
  };

  #current() {
    if (!this.#version) throw new Silence("");
    return this.#version;
  }

  /** @param {Version} version @param {ScriptProblem} problem */
  #lose(version, problem) {
    version.problem = Promise.resolve(problem);
    version.solver?.end();
    version.keeper.end();
    this.#isStopped = true;
    this.#revision++;
  }

  /** @param {Version} version @returns {Promise<Pack>} */
  async #describe(version) {
    const [{ file, script }, revision, problem] = [version.draft, this.#revision, await version.problem];
    if (version !== this.#version) throw new Silence("");
    if (problem)
      return { revision, title: file, description: "", file, script, levels: [], more_levels: false, problem };
    return { ...(await this.consult("pack", {})), revision };
  }

  /** @param {Version} version @param {number} level */
  #turnTo(version, level) {
    if (level === this.level) return;
    version.solver?.end();
    version.solver = null;
    [this.level, this.#isStopped] = [level, false];
    this.dispatchEvent(new Event("level"));
  }

  /** The solver works only while the page asks for news. @param {Version} version @param {number} level @param {News} news */
  #complete(version, level, news) {
    if (version !== this.#version || level !== this.level) return news;
    if (version.solver?.study !== news.study) {
      version.solver?.end();
      const wants = (/** @type {Lane} */ lane) => !this.#isStopped && this.#wants(lane);
      version.solver = new Solver(version.keeper, version.draft, level, news.study, wants);
    }
    void version.solver.tend();
    return version.solver.complete(news);
  }
}
