// Keeps the user's work in the browser. A script goes on the shelf with its first change, under a key of its own, so
// nothing that is opened can take another's place. Each tab also remembers what it has open.

/** @import { PackFile, Work } from "./wire.js" */
import { lasting, ofTab, read, write } from "../src/storage.js";
import { fromBase64, toBase64 } from "./bytes.js";

/** @typedef {Work & {key: string, changed: number}} ShelvedWork */

const [WORK, OPEN, PACK] = ["gridply.work.", "gridply.open", "gridply.pack"];

/** @param {any} value @returns {value is Work} */
const isWork = (value) => typeof value?.script === "string" && typeof value.file === "string";

/** @param {string | null} key @returns {ShelvedWork | null} */
function shelved(key) {
  const work = key && read(lasting, key);
  return key && isWork(work) ? { changed: 0, ...work, key } : null;
}

export class Shelf {
  /** Where the open script is kept. @type {string | null} */
  key = null;
  /** The text that this tab last saw there. */
  #seen = "";
  /** The open script has changes that the browser would not keep. */
  isAtRisk = false;

  /** @param {(work: Work) => void} follow Hears of another tab's changes to the open script. */
  constructor(follow) {
    addEventListener("storage", ({ key }) => {
      const work = key === this.key && !this.isAtRisk && shelved(key);
      if (!work) return;
      this.open(work);
      follow(work);
    });
  }

  /** The latest first. */
  list() {
    try {
      const keys = Object.keys(lasting()).filter((key) => key.startsWith(WORK));
      return keys.flatMap((key) => shelved(key) ?? []).sort((a, b) => b.changed - a.changed);
    } catch {
      return [];
    }
  }

  /** What this tab had open, or else the latest work. @returns {(Work & {key?: string}) | null} */
  last() {
    const open = read(ofTab, OPEN);
    return shelved(open?.key) ?? (isWork(open) ? { file: open.file, script: open.script } : (this.list()[0] ?? null));
  }

  /** @param {Work & {key?: string}} work */
  open({ file, script, key }) {
    [this.key, this.#seen, this.isAtRisk] = [key ?? null, script, false];
    write(ofTab, OPEN, { key, file, script });
  }

  /** @param {Work} work */
  save({ file, script }) {
    // If another tab has changed it unseen, both versions are kept.
    const isMine = this.key && (shelved(this.key)?.script ?? this.#seen) === this.#seen;
    const key = (isMine && this.key) || WORK + crypto.getRandomValues(new Uint32Array(2)).join("-");
    if (write(lasting, key, { file, script, changed: Date.now() })) return this.open({ file, script, key });
    this.isAtRisk = true;
    write(ofTab, OPEN, { file, script });
  }

  /** @param {ShelvedWork} work */
  remove({ key }) {
    write(lasting, key, null);
  }

  /** @param {ShelvedWork} work */
  putBack({ key, ...work }) {
    write(lasting, key, work);
  }

  /** @returns {PackFile | null} */
  lastPack() {
    const pack = read(ofTab, PACK);
    return pack && { name: pack.name, bytes: fromBase64(pack.bytes) };
  }

  /** A pack is on disk already, so it never takes room from work. Returns whether it fits. @param {PackFile | null} pack */
  keepPack(pack) {
    write(ofTab, PACK, null);
    return !pack || (pack.bytes.length < 2 << 20 && write(ofTab, PACK, { ...pack, bytes: toBase64(pack.bytes) }));
  }
}
