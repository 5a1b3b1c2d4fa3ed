// What the page says of the puzzle and the level as a whole.

/** @import { Node } from "./graph.js" */
/** @import { Level, Pack } from "./wire.js" */
import { hashFor, readAddress } from "./address.js";
import { enable, focusBoard, make, part } from "./dom.js";
import { outlookOf } from "./verdict.js";

const picker = /** @type {HTMLSelectElement} */ (part("levels"));
/** @type {Pack | null} */
let listed = null;

picker.onchange = () => {
  location.hash = hashFor(Number(picker.value));
  focusBoard();
};

/** Counts from the address, which is ahead of the list while a level loads. @param {number} by */
export function turnLevel(by) {
  const asked = [...picker.options].findIndex(({ value }) => Number(value) === readAddress().level);
  const option = picker.options[(asked < 0 ? picker.selectedIndex : asked) + by];
  if (option) location.hash = hashFor(Number(option.value));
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
  const pieces = pack.description.split("`").map((piece, index) => (index % 2 ? make("code", "", piece) : piece));
  part("description").replaceChildren(...pieces);
  document.title = `${pack.title}, level ${position} · gridply`;
}

/** @param {Node} root @param {Level["objective"]} objective */
export function showVerdict(root, objective) {
  const { kind, words } = outlookOf(root, 0, objective);
  part("verdict").className = kind;
  part("verdict").textContent =
    kind === "lost" ? "proved unsolvable" : kind === "optimal" ? `${words}, proved optimal` : words;
}
