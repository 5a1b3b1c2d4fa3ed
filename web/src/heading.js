// What the page says of the puzzle and the level as a whole.

/** @import { Node } from "./graph.js" */
/** @import { Level, Pack } from "./wire.js" */
import { enable, make, part } from "./dom.js";
import { Painter } from "./painter.js";
import { outlookOf } from "./verdict.js";

const picker = /** @type {HTMLSelectElement} */ (part("levels"));
/** @type {Pack | null} */
let listed = null;
/** @type {Level | null} */
let shown = null;

picker.onchange = () => (location.hash = `level=${picker.value}`);
addEventListener("themechange", () => shown && showInputs(shown));

/** @param {number} by */
export function turnLevel(by) {
  const option = picker.options[picker.selectedIndex + by];
  if (option) location.hash = `level=${option.value}`;
}

/** @param {Pack} pack @param {number} position */
export function showPack(pack, position) {
  if (pack !== listed) {
    const options = pack.levels.map(
      ({ position, title }) =>
        new Option(title === null ? `Level ${position}` : `${position}. ${title}`, String(position)),
    );
    picker.replaceChildren(...options);
    if (pack.more_levels) picker.append(Object.assign(make("optgroup"), { label: "Reach the rest with --level" }));
    listed = pack;
  }
  picker.value = String(position);
  enable("previous-level", picker.selectedIndex > 0);
  enable("next-level", picker.selectedIndex < pack.levels.length - 1);
  part("title").textContent = pack.title;
  document.title = `${pack.title}, level ${position} · gridply`;
}

/** @param {Node} root @param {Level["objective"]} objective */
export function showVerdict(root, objective) {
  const { kind, words } = outlookOf(root, 0, objective);
  part("verdict").className = kind;
  part("verdict").textContent =
    kind === "lost" ? "proved unsolvable" : kind === "optimal" ? `${words}, proved optimal` : words;
}

/** What the level supplies besides its board. @param {Level} level */
export function showInputs(level) {
  shown = level;
  const [{ insets }, { looks }] = [level, level.scene];
  const pictures = insets.map(({ name, frame, board }) =>
    make("figure", "", new Painter(frame, looks).thumbnail({ board }, 200), make("figcaption", "", name)),
  );
  part("inputs").replaceChildren(...pictures, ...level.inputs.map((text) => make("code", "", text)));
}
