// Runs in each worker. The first message is the compiled engine, and each one after it is a request.

/** @import { WorkerReply } from "./engine-worker.js" */
import { initSync, Playground } from "gridply-engine";

/** @type {Playground} */
let playground;
let panic = "";
Object.assign(globalThis, { notePanic: (/** @type {string} */ message) => (panic = message) });

/** @param {unknown} error */
function causeOf(error) {
  if (panic) return `this is a bug in gridply: ${panic}`;
  if (/call stack|recursion/i.test(String(error))) return "the script nests too deeply for this browser";
  // Rust gives up without a panic when it cannot allocate.
  if (/unreachable|memory/i.test(String(error))) return "it ran out of memory";
  return String(error);
}

/** @param {WebAssembly.Module | {route: string, body: Uint8Array}} message @returns {WorkerReply} */
function answer(message) {
  try {
    if ("route" in message) return { json: playground.ask(message.route, message.body) };
    initSync({ module: message });
    playground = Playground.start();
    return { json: "null" };
  } catch (error) {
    return typeof error === "string" ? { refusal: error } : { crash: causeOf(error) };
  }
}

onmessage = ({ data }) => postMessage(answer(data));
