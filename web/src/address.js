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

/** @param {number} level @param {string[]} path */
export function writeAddress(level, path) {
  const encode = (/** @type {string} */ name) => encodeURIComponent(name).replaceAll("%2B", "+").replaceAll("%3A", ":");
  const hash = `#level=${level}${path.length ? `&moves=${path.map(encode).join(",")}` : ""}`;
  try {
    if (hash !== location.hash) history.replaceState(null, "", hash);
  } catch {
    // Some browsers refuse when a held key makes many changes at once. The next change catches up.
  }
}
