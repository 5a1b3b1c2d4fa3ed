// The data source of an export or a saved tree: all of it is in the page.

/** @import { Bundle, Source } from "./wire.js" */
import { Refusal } from "./live.js";

/** @param {string} text */
const refusal = (text) => new Refusal({ text, line: null });

/** @param {Bundle} bundle @returns {Source} */
export function offline(bundle) {
  /** @param {number} level */
  const sheet = (level) => {
    const found = bundle.levels[level];
    if ("problem" in found) throw new Refusal(found.problem);
    return found;
  };
  return {
    isLive: false,
    revision: async () => bundle.pack.revision,
    pack: async () => bundle.pack,
    level: async (level) => sheet(level).level,
    news: async (level, cursor) => {
      const { news } = sheet(level);
      const nothing = { nodes: [], labels: [], expansions: [], values: [], cursor, more: false };
      return cursor.nodes ? { ...news, changes: nothing } : news;
    },
    visit: async () => {},
    grow: async () => {},
    steps: async (level, path, from) => sheet(level).steps[`${from} ${path.at(-1)}`] ?? [],
    search: async (level, switched) => {
      const { searches } = sheet(level);
      const found = searches.find((search) => String(search.switched) === String(switched));
      if (found) return found;
      if (!searches.length) throw refusal("This file holds no search.");
      if (switched.length > 1) throw refusal("This file holds one switch at a time.");
      throw refusal(`When this file was made, the time ran out before the search that switches ${switched[0]}.`);
    },
    spell: () => Promise.reject(refusal("This file cannot turn a shortcut's moves into real ones.")),
  };
}
