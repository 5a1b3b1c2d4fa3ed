// The data source that asks the server.

/** @import { Problem, Source } from "./wire.js" */

/** The server answered, and says what is wrong. */
export class Refusal extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.text);
    this.problem = problem;
  }
}

/** @param {string} route @param {object} request */
async function ask(route, request = {}) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(`api/${route}`, { method: "POST", headers, body: JSON.stringify(request) });
  if (response.ok) return response.json();
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Refusal(isJson ? await response.json() : { text: await response.text(), line: null });
}

/** @type {Source} */
export const live = {
  isLive: true,
  revision: () => ask("revision"),
  pack: () => ask("pack"),
  level: (level) => ask("level", { level }),
  news: (level, cursor) => ask("news", { level, cursor }),
  visit: (level, path) => ask("visit", { level, path }),
  grow: (level, path, nodes) => ask("grow", { level, path, nodes }),
  steps: (level, path) => ask("steps", { level, path }),
  search: (level, switched) => ask("search", { level, switched }),
};
