// What stands under the board: the level's inputs, and the position's variables.

/** @import { Inset, Level, Picture } from "./wire.js" */
import { make, part } from "./dom.js";
import { Painter } from "./painter.js";

/** @type {Level | null} */
let level = null;
/** @type {Picture | null} */
let picture = null;

/** @param {string} id @param {Inset[]} insets @param {string[]} texts */
function fill(id, insets, texts) {
  const figures = insets.map(({ name, frame, board }) => {
    const painter = new Painter(frame, level?.scene.looks ?? []);
    const canvas = painter.thumbnail({ board }, 60 * Math.min(8, Math.max(painter.rows, painter.columns)));
    canvas.style.height = `${Math.min(66, 24 * painter.rows)}px`;
    return make("figure", "", canvas, make("figcaption", "", name));
  });
  part(id).replaceChildren(...figures, ...texts.map((text) => make("code", "", text)));
}

/** @param {Level} opened */
export function showInputs(opened) {
  [level, picture] = [opened, null];
  fill("inputs", level.insets, level.inputs);
}

/** @param {Picture} shown */
export function showVariables(shown) {
  picture = shown;
  fill("variables", picture.insets ?? [], picture.variables ?? []);
}

addEventListener("themechange", () => {
  if (level) fill("inputs", level.insets, level.inputs);
  if (picture) showVariables(picture);
});
