// The editor beside the explorer: what is open, keeping it, and handing each version to the engine.

/** @import { ShelvedWork } from "./shelf.js" */
/** @import { PackFile, Work } from "./wire.js" */
import { readAddress, hashFor, replaceHash } from "../src/address.js";
import { make, part } from "../src/dom.js";
import { liveSource } from "../src/live.js";
import { startPage } from "../src/page.js";
import { Easel } from "./easel.js";
import { Editor } from "./editor.js";
import { withWorker } from "./engine-worker.js";
import { Engine } from "./engine.js";
import { fileName } from "./link.js";
import { attempt, download, mount, notify } from "./parts.js";
import { offerSharing } from "./sharing.js";
import { Shelf } from "./shelf.js";
import starter from "./starter.puzzle";

/** The milliseconds with no typing after which the script is solved again. */
const PAUSE = 250;
const MOST_FILE_BYTES = 32 << 20;
const FIRST_PUZZLE = "rush-hour";

/** The title that a script gives itself, or else its file's name. @param {Work} work */
const titleOf = ({ file, script }) => /^puzzle "(.{1,40})"/m.exec(script)?.[1] ?? file;

export class Workbench {
  #engine = new Engine();
  #editor;
  #shelf = new Shelf(({ script }) => this.#editor.change(script));
  #easel;
  #file = "";
  /** @type {PackFile | null} */
  #pack = null;
  /** @type {Work[]} */
  #bundled = [];
  /** @type {ReturnType<typeof startPage> | null} */
  #explorer = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #pause;
  /** The latest version that the engine has been given. @type {Promise<void>} */
  #submitted = Promise.resolve();

  /** @param {HTMLElement} blankPage */
  constructor(blankPage) {
    mount("workbench");
    this.#editor = new Editor(part("editor"), () => this.#changed());
    /** @param {string} route @param {unknown} request */
    const consult = async (route, request) => {
      await (this.#pause ? this.#submit() : this.#submitted);
      return this.#engine.consult(route, request);
    };
    const level = () => readAddress().level ?? this.#engine.level;
    this.#easel = new Easel({
      look: () => consult("easel", { level: level() }),
      paint: async (grid) => this.#editor.change(await consult("paint", { level: level(), ...grid })),
      addLevel: async () => this.#adopt(await consult("copy", { level: level() })),
      isInPack: () => this.#pack !== null,
      undo: () => this.#editor.undo(),
    });
    this.#engine.addEventListener("level", () => this.#easel.refresh());
    offerSharing(blankPage, async (mostBytes) => {
      const folded = this.#pack && (await consult("fold", mostBytes));
      return { file: this.#file, script: folded?.script ?? this.#editor.text, levels: folded?.levels };
    });
    this.#wireButtons();
  }

  /** @param {Work | null} linked */
  async start(linked) {
    /** @type {{name: string, script: string}[]} */
    const bundled = await withWorker((worker) => worker.ask("bundled", {}));
    this.#bundled = bundled.map(({ name, script }) => ({ file: `${name}.puzzle`, script }));
    const first = this.#bundled.find(({ file }) => file === `${FIRST_PUZZLE}.puzzle`) ?? this.#bundled[0];
    // The tab remembers the script, so the address can be short again.
    replaceHash(location.hash.replace(/(?<=[#&])(script|game)=[^&]*&?/, "") || "#");
    this.#load(linked ?? this.#shelf.last() ?? first, linked ? null : this.#shelf.lastPack());
    this.#explorer = startPage(liveSource(this.#engine.ask), { script: this.#editor });
  }

  #wireButtons() {
    const [chooser, scripts] = [/** @type {HTMLInputElement} */ (part("file")), part("scripts")];
    part("open").onclick = () => chooser.click();
    chooser.onchange = () => {
      attempt(this.#read(chooser.files?.[0]));
      chooser.value = "";
    };
    addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    addEventListener(
      "drop",
      (event) => {
        if (!event.dataTransfer?.files.length) return;
        event.preventDefault();
        event.stopPropagation();
        attempt(this.#read(event.dataTransfer.files[0]));
      },
      { capture: true },
    );
    scripts.onfocus = () => this.#listScripts();
    part("download").onclick = () => download(this.#file, this.#editor.text, "text/plain");
    part("pack").onclick = () => this.#usePack(null);
    part("discard").onclick = () => this.#discard();
    part("stop").onclick = () => (this.#engine.state === "stopped" ? this.#engine.resume() : this.#stop());
    setInterval(() => {
      const { state } = this.#engine;
      part("stop").hidden = state === "resting" && !document.body.classList.contains("busy");
      part("stop").textContent = state === "stopped" ? "Resume" : "Stop";
    }, 200);
    addEventListener("beforeunload", (event) => this.#shelf.isAtRisk && event.preventDefault());
  }

  #stop() {
    // An edit that came to the engine afterwards would set it going again.
    if (this.#pause) void this.#submit();
    this.#engine.stop();
  }

  #listScripts() {
    const [menu, own] = [/** @type {HTMLSelectElement} */ (part("scripts")), this.#shelf.list()];
    const when = (/** @type {ShelvedWork} */ { changed }) =>
      new Date(changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    /** @type {Work[]} */
    const works = [];
    const option = (/** @type {string} */ label, /** @type {Work} */ work) =>
      new Option(label, String(works.push(work) - 1));
    const group = (/** @type {string} */ label, /** @type {HTMLOptionElement[]} */ options) =>
      options.length ? [Object.assign(make("optgroup", "", ...options), { label })] : [];
    menu.replaceChildren(
      Object.assign(new Option("Puzzles"), { hidden: true }),
      option("New puzzle", { file: "new.puzzle", script: starter }),
      ...group(
        "Yours",
        own.map((work) => option(`${titleOf(work)}, ${when(work)}`, work)),
      ),
      ...group(
        "Bundled",
        this.#bundled.map((work) => option(titleOf(work), work)),
      ),
    );
    menu.onchange = () => {
      this.#open(works[Number(menu.value)]);
      menu.selectedIndex = 0;
      part("board").focus();
    };
  }

  /** A script, or else levels for the open one. @param {File | undefined} file */
  async #read(file) {
    if (!file) return;
    if (file.size > MOST_FILE_BYTES) return notify(`${file.name} is larger than 32 MiB, which is the limit here.`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (!/\.puzzle(\.txt)?$/i.test(file.name)) return this.#usePack({ name: file.name, bytes });
    const script = await withWorker((worker) => worker.ask("hold", bytes).then(() => worker.ask("decode", file.name)));
    this.#open({ file: fileName(file.name.replace(/\.txt$/i, "")), script });
  }

  /** Turns to other work. @param {Work} work */
  #open(work) {
    if (this.#shelf.isAtRisk && !confirm("This browser has not kept your changes. Leave them?")) return;
    replaceHash(hashFor(1));
    this.#load(work, null);
  }

  /** @param {Work} work @param {PackFile | null} pack */
  #load(work, pack) {
    [this.#file, this.#pack] = [work.file, pack];
    this.#shelf.open(work);
    this.#shelf.keepPack(pack);
    this.#editor.load(work.script);
    this.#listScripts();
    void this.#submit();
  }

  /** @param {PackFile | null} pack */
  #usePack(pack) {
    this.#pack = pack;
    if (!this.#shelf.keepPack(pack)) notify("This pack is too large to keep: open it again after a reload.");
    replaceHash(hashFor(1));
    return this.#submit();
  }

  /** Takes a script with one more level, and goes to that. @param {import("./wire.js").Rewritten} rewritten */
  #adopt({ script, levels }) {
    this.#shelf.keepPack((this.#pack = null));
    this.#editor.change(script);
    replaceHash(hashFor(levels));
    return this.#submit();
  }

  #discard() {
    const work = this.#shelf.list().find(({ key }) => key === this.#shelf.key);
    if (!work) return;
    this.#shelf.remove(work);
    this.#open(this.#shelf.list()[0] ?? this.#bundled[0]);
    const act = () => (this.#shelf.putBack(work), this.#open(work));
    notify(`${titleOf(work)} is deleted.`, { label: "Undo", act });
  }

  #changed() {
    this.#shelf.save({ file: this.#file, script: this.#editor.text });
    this.#showFile();
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.#submit(), PAUSE);
  }

  #showFile() {
    const { key, isAtRisk } = this.#shelf;
    part("script-name").textContent = this.#file;
    part("kept").textContent = isAtRisk ? "not kept: download it" : key ? "kept in this browser" : "";
    part("kept").classList.toggle("lost", isAtRisk);
    part("discard").hidden = !key;
    Object.assign(part("pack"), { hidden: !this.#pack, textContent: `${this.#pack?.name} ✕` });
  }

  #submit() {
    clearTimeout(this.#pause);
    this.#pause = undefined;
    this.#showFile();
    const script = this.#editor.text;
    const opened = this.#engine.open({ file: this.#file, script, pack: this.#pack });
    return (this.#submitted = opened.then((outcome) => {
      if (!outcome) return;
      if (script === this.#editor.text) this.#editor.underline(outcome.problem?.mistakes ?? []);
      if (outcome.warnings.length && this.#pack) notify(outcome.warnings.join("\n"));
      void this.#explorer?.refresh();
      this.#easel.refresh();
    }));
  }
}
