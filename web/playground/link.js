// A script in an address, as `#script=…` or `#game=…`: JSON, deflated, in base 64. Links are kept by their readers, so
// the JSON may only gain optional fields. Anyone can write one.

/** @import { Work } from "./wire.js" */
import { deflate, fromBase64, inflate, toBase64 } from "./bytes.js";

/** @typedef {Work & {warns?: boolean}} Parcel `warns`: a game says when there is no way to win. */

/** In characters. */
export const LONGEST_LINK = 200_000;
/** The most bytes of JSON. The engine takes no script of over half that. */
const MOST_BYTES = 2 << 20;

/** @param {Parcel} parcel */
export async function wrap({ file, script, warns }) {
  return toBase64(await deflate(JSON.stringify({ file, script, warns })));
}

/** Throws words that end "This link …". @param {string} text @returns {Promise<Parcel>} */
export async function unwrap(text) {
  let parcel;
  try {
    const json = await inflate(fromBase64(text), MOST_BYTES);
    parcel = json ? JSON.parse(await json.text()) || {} : null;
  } catch {
    parcel = {};
  }
  if (!parcel) throw new Error("holds more than a script may");
  if (typeof parcel.script !== "string") throw new Error("is damaged, or was cut short");
  return { file: fileName(parcel.file), script: parcel.script, warns: parcel.warns === true };
}

/** A name that is safe to download under. @param {unknown} name */
export function fileName(name) {
  const stem = typeof name === "string" ? name.slice(0, 80).replace(/\.[^.]*$/, "") : "";
  return `${stem.replace(/[^\p{L}\p{N}_]+/gu, "-").replace(/^-|-$/g, "") || "untitled"}.puzzle`;
}

/** What the address holds, if it is a link. */
export function readLink() {
  const [, kind, text] = /[#&](script|game)=([^&]*)/.exec(location.hash) ?? [];
  return kind ? { kind, text } : null;
}

/** This page's address with another hash. @param {string} hash */
export function addressWith(hash) {
  return `${location.href.split("#")[0]}#${hash}`;
}
