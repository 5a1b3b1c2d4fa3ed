// Numbers as people read them.

/** @import { Level } from "./wire.js" */

/** @param {number | bigint} number */
export function grouped(number) {
  return number.toLocaleString("en");
}

/** @param {number} count @param {string} noun */
export function plural(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A count of any size, in a few characters. @param {string} digits */
export function brief(digits) {
  return digits.length <= 9 ? grouped(BigInt(digits)) : `${digits[0]}.${digits[1]}e${digits.length - 1}`;
}

/** A cost in the puzzle's own terms. @param {Level["objective"]} objective @param {number} cost */
export function amount(objective, cost) {
  if (objective === "moves") return plural(cost, "move");
  return `${objective} ${grouped(objective === "score" ? 0 - cost : cost)}`;
}
