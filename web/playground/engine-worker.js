// One worker with the engine in it.

/** @import { Draft } from "./wire.js" */
import { part } from "../src/dom.js";
import { Refusal, Silence } from "../src/live.js";
import { fromBase64, inflate } from "./bytes.js";

/** @typedef {{json: string} | {refusal: string} | {crash: string}} WorkerReply */

/** The engine keeps to its own limits, of which the longest is 20 seconds. This is for when it does not. */
const MOST_SECONDS = 45;

/** @type {{module: WebAssembly.Module, address: string}} */
let compiled;

/** Must have ended before the first worker starts. */
export async function compileEngine() {
  const code = /** @type {Blob} */ (await inflate(fromBase64(part("engine").textContent), Infinity));
  const address = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
  compiled = { module: await WebAssembly.compile(await code.arrayBuffer()), address };
}

/** The worker has died, and not because it was told to. */
export class Crash extends Refusal {
  /** @param {string} cause */
  constructor(cause) {
    super({ text: `error: the engine has stopped: ${cause}`, line: null });
  }
}

export class EngineWorker {
  #worker = new Worker(compiled.address);
  /** Replies come in the order of the requests. @type {{resolve: (reply: any) => void, reject: (error: Error) => void}[]} */
  #waiting = [];
  /** Why it answers no more. @type {Error | null} */
  #end = null;
  #began = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #watchdog;

  constructor() {
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = ({ message }) => this.end(new Crash(message || "its worker could not start"));
    // The next request fails too, if this does.
    this.#send(compiled.module).catch(() => {});
  }

  /** The milliseconds that it has spent on its present request. */
  get busyFor() {
    return this.#waiting.length ? performance.now() - this.#began : 0;
  }

  get hasEnded() {
    return this.#end !== null;
  }

  /** @param {string} route @param {unknown} request Bytes go as they are, and all else as JSON. */
  ask(route, request) {
    const body = request instanceof Uint8Array ? request : new TextEncoder().encode(JSON.stringify(request));
    return this.#send({ route, body });
  }

  /** Gives the warnings about the levels. Other requests may follow at once. @param {Draft} draft @returns {Promise<string[]>} */
  async open({ file, script, pack }) {
    const held = pack && this.ask("hold", pack.bytes);
    return (
      await Promise.all([this.ask("open", { file, script: script.toWellFormed(), levels: pack?.name }), held])
    )[0];
  }

  /** Ends it at once, whatever it is doing. @param {Error} why What the unanswered requests throw. */
  end(why = new Silence("")) {
    this.#end ??= why;
    this.#worker.terminate();
    clearTimeout(this.#watchdog);
    for (const { reject } of this.#waiting.splice(0)) reject(why);
  }

  /** @param {unknown} message @returns {Promise<any>} */
  #send(message) {
    return new Promise((resolve, reject) => {
      if (this.#end) return reject(this.#end);
      this.#worker.postMessage(message);
      if (this.#waiting.push({ resolve, reject }) === 1) this.#watch();
    });
  }

  /** @param {WorkerReply} reply */
  #receive(reply) {
    if ("crash" in reply) return this.end(new Crash(reply.crash));
    const asker = this.#waiting.shift();
    this.#watch();
    if ("json" in reply) asker?.resolve(JSON.parse(reply.json));
    else asker?.reject(new Refusal(JSON.parse(reply.refusal)));
  }

  #watch() {
    clearTimeout(this.#watchdog);
    this.#began = performance.now();
    const giveUp = () => this.end(new Crash(`one piece of work took over ${MOST_SECONDS} seconds`));
    if (this.#waiting.length) this.#watchdog = setTimeout(giveUp, 1000 * MOST_SECONDS);
  }
}

/** Does one job in a worker of its own. @template Result @param {(worker: EngineWorker) => Promise<Result>} job */
export function withWorker(job) {
  const worker = new EngineWorker();
  return job(worker).finally(() => worker.end());
}
