// The search, pass by pass: its hints and their switches, its passes, and an icicle of the chosen one.

/** @import { Painter } from "./painter.js" */
/** @import { Level, Search } from "./wire.js" */
import { make, part, refill } from "./dom.js";
import { Icicle } from "./icicle.js";
import { grouped, plural } from "./words.js";

/** For the hints, in the script's order. */
const HINT_COLOURS = ["#f0a232", "#e5648f", "#9d7bf0", "#25b3c4", "#c9b82b", "#e2703a", "#c46fd6", "#7fa83a"];
/** @type {Record<string, string | undefined>} */
const FATE_COLOURS = { expanded: "#5b83ee", goal: "#22b573", "dead end": "#e5484d" };
const OTHER_FATES = ["#8b93a7", "#5f8f96", "#a3917a", "#6f6a94"];
/** The work that belongs to no pass. @type {Record<string, string | undefined>} */
const PHASE_WORDS = { sweep: "sweeps for any solution" };

/** @param {string} colour */
function swatch(colour) {
  const element = make("i", "swatch");
  element.style.background = colour;
  return element;
}

/**
 * @typedef {object} SearchedLevel
 * @property {Painter} painter
 * @property {Level["objective"]} objective
 * @property {(switched: string[]) => Promise<Search>} ask
 * @property {(switched: string[], path: string[]) => Promise<string[]>} spell
 */

export class SearchView {
  #icicle;
  /** @type {SearchedLevel | null} */
  #level = null;
  /** The search with no switch touched. @type {Search | null} */
  #usual = null;
  /** @type {Search | null} */
  #shown = null;
  /** As the user has set them, which is ahead of what is shown while a search runs. @type {string[]} */
  #switched = [];
  #isVisible = false;
  #turn = 0;

  /** @param {(path: Promise<string[]> | string[]) => void} go */
  constructor(go) {
    this.#icicle = new Icicle((path) =>
      go(this.#level && this.#shown?.shortcut ? this.#level.spell(this.#shown.switched, path) : path),
    );
  }

  /** @param {SearchedLevel} level */
  open(level) {
    [this.#level, this.#usual, this.#shown] = [level, null, null];
    this.#turn++;
    for (const id of ["hints", "passes", "fates"]) part(id).replaceChildren();
    this.#icicle.clear();
    this.setVisible(this.#isVisible);
  }

  /** @param {boolean} isVisible */
  setVisible(isVisible) {
    this.#isVisible = isVisible;
    if (isVisible && !this.#usual) void this.#run([]);
  }

  /** @param {string[]} switched */
  async #run(switched) {
    if (!this.#level) return;
    const turn = ++this.#turn;
    this.#switched = switched;
    part("search-summary").textContent = "Searching…";
    try {
      const search = await this.#level.ask(switched);
      if (turn !== this.#turn) return;
      this.#usual ??= search;
      this.#show(search, this.#usual);
    } catch (error) {
      if (turn !== this.#turn) return;
      if (this.#shown && this.#usual) this.#show(this.#shown, this.#usual);
      part("search-summary").textContent = error instanceof Error ? error.message : String(error);
    }
  }

  /** @param {Search} search @param {Search} usual */
  #show(search, usual) {
    [this.#shown, this.#switched] = [search, search.switched];
    const summary = [make("b", "", plural(search.expanded, "state")), ` expanded; ${search.verdict}`];
    if (search.switched.length) {
      const ratio = (search.expanded / Math.max(1, usual.expanded)).toLocaleString("en", {
        maximumSignificantDigits: 3,
      });
      const text = usual.proved
        ? `${search.proved ? "" : "over "}${ratio}× the usual ${grouped(usual.expanded)}`
        : "the usual search was stopped";
      summary.push(make("span", `pill ${search.expanded > usual.expanded ? "worse" : "optimal"}`, text));
      if (search.proved && usual.proved && search.value !== usual.value)
        summary.push(make("span", "pill lost", "the answers differ: a hint is unsound"));
    }
    if (search.shortcut) summary.push(make("span", "pill unknown", `by the moves of ${search.shortcut}`));
    part("search-summary").replaceChildren(...summary);

    refill(
      "hints",
      search.hints.map(({ name, kind, on, cuts }) => {
        const box = Object.assign(make("input"), { type: "checkbox", checked: on, disabled: !kind });
        box.onchange = () => {
          const others = this.#switched.filter((other) => other !== name);
          void this.#run(this.#switched.includes(name) ? others : [...others, name].sort());
        };
        return make(
          "label",
          "",
          box,
          make("code", "", name),
          make("span", "", [kind, on && cuts && plural(cuts, "cut")].filter(Boolean).join(" · ")),
        );
      }),
    );
    // A record that filled up leaves little or nothing of its last passes.
    const most = Math.max(...search.passes.map((pass) => pass.visits.length));
    const shown = search.passes.findLastIndex((pass) => pass.visits.length > (pass.complete ? 1 : most / 4));
    this.#showPass(search, Math.max(0, shown));
  }

  /** @param {Search} search @param {number} chosen */
  #showPass(search, chosen) {
    if (!this.#level) return;
    const { painter, objective } = this.#level;
    const most = search.passes.reduce((most, pass) => Math.max(most, pass.expanded), 1);
    const buttons = search.passes.map(({ threshold, expanded }, index) => {
      const bar = make("i");
      bar.style.width = `${(100 * expanded) / most}%`;
      const aim =
        threshold === null
          ? "any solution"
          : `${objective} ${objective === "score" ? "≥" : "≤"} ${grouped(objective === "score" ? 0 - threshold : threshold)}`;
      const button = make("button", "", make("b", "", aim), make("span", "", grouped(expanded)), bar);
      button.ariaPressed = String(index === chosen);
      button.onclick = () => this.#showPass(search, index);
      return button;
    });
    const outside = search.phases
      .filter(({ name }) => name !== "ida")
      .map(({ name, expanded }) =>
        make("p", "", make("span", "", PHASE_WORDS[name] ?? name), make("span", "", grouped(expanded))),
      );
    refill("passes", [...buttons, ...outside]);

    const pass = search.passes.at(chosen);
    let others = 0;
    const colours = search.fates.map((fate) => {
      const hint = search.hints.findIndex(({ name }) => fate === `cut by ${name}`);
      return hint >= 0
        ? HINT_COLOURS[hint % HINT_COLOURS.length]
        : (FATE_COLOURS[fate] ?? OTHER_FATES[others++ % OTHER_FATES.length]);
    });
    const counts = search.fates.map(() => 0);
    for (const visit of pass?.visits ?? []) counts[visit[3]]++;
    const legend = search.fates.flatMap((fate, index) =>
      counts[index] ? [make("span", "", swatch(colours[index]), fate, make("b", "", grouped(counts[index])))] : [],
    );
    const remark = !pass
      ? "The answer needed no pass."
      : pass.complete
        ? ""
        : `Only ${plural(pass.visits.length, "visit")} of this pass are drawn.`;
    part("fates").replaceChildren(...legend, make("span", "", remark));
    if (pass) this.#icicle.show(search, pass, colours, painter);
    else this.#icicle.clear();
  }
}
