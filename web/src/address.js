// The level and the move path, kept in the address as `#level=2&moves=r1c1,r2c3`.

/** @returns {{level: number | null, path: string[]}} */
export function readAddress() {
  const level = /[#&]level=(\d+)/.exec(location.hash);
  const moves = /[#&]moves=([^&]+)/.exec(location.hash);
  return { level: level && Number(level[1]), path: moves ? moves[1].split(",").map(decode) : [] };
}

/** @param {string} text */
function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The hash for a position. Its other parts stay. @param {number} level @param {string[]} path */
export function hashFor(level, path = []) {
  const encode = (/** @type {string} */ name) => encodeURIComponent(name).replaceAll("%2B", "+").replaceAll("%3A", ":");
  const others = location.hash
    .slice(1)
    .split("&")
    .filter((part) => part && !/^(level|moves)=/.test(part));
  return `#${[...others, `level=${level}`, ...(path.length ? [`moves=${path.map(encode).join(",")}`] : [])].join("&")}`;
}

/** Adds no entry to the history. @param {string} hash */
export function replaceHash(hash) {
  try {
    if (hash !== location.hash) history.replaceState(null, "", hash);
  } catch {
    // Some browsers refuse when a held key makes many changes at once. The next change catches up.
  }
}
