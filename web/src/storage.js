// What the browser keeps for the page. It may forbid that, and another page may have written anything.

export const lasting = () => localStorage;
export const ofTab = () => sessionStorage;

/** @param {() => Storage} storage @param {string} key */
export function read(storage, key) {
  try {
    return JSON.parse(storage().getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** Returns whether it worked. @param {() => Storage} storage @param {string} key @param {unknown} value */
export function write(storage, key, value) {
  try {
    if (value === null) storage().removeItem(key);
    else storage().setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
