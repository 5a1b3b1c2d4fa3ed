// The data source that asks the handlers of src/explorer, wherever they run.

/** @import { Problem, Source } from "./wire.js" */

/** The handlers answered, and say what is wrong. */
export class Refusal extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.text);
    this.problem = problem;
  }
}

/** Nobody answered. With no message, that is to be expected, and asking again will do. */
export class Silence extends Error {}

/** @typedef {(route: string, request: object) => Promise<any>} Ask Gives the reply, or throws one of the two above. */

/** @type {Ask} */
export async function askServer(route, request) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(`api/${route}`, { method: "POST", headers, body: JSON.stringify(request) }).catch(() => {
    throw new Silence("the server has stopped");
  });
  if (response.ok) return response.json();
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Refusal(isJson ? await response.json() : { text: await response.text(), line: null });
}

/** @param {Ask} ask @returns {Source} */
export function liveSource(ask) {
  return {
    isLive: true,
    revision: () => ask("revision", {}),
    pack: () => ask("pack", {}),
    level: (level) => ask("level", { level }),
    news: (level, cursor) => ask("news", { level, cursor }),
    visit: (level, path) => ask("visit", { level, path }),
    grow: (level, path, nodes) => ask("grow", { level, path, nodes }),
    steps: (level, path) => ask("steps", { level, path }),
    search: (level, switched) => ask("search", { level, switched }),
    spell: (level, switched, path) => ask("spell", { level, switched, path }),
  };
}
