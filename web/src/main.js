// Starts the page, and gives each button and key its action.

/** @import { Arrow } from "./wire.js" */
import { part } from "./dom.js";
import { Explorer } from "./explorer.js";
import { turnLevel } from "./heading.js";
import { live } from "./live.js";
import { offline } from "./offline.js";
import { switchTheme } from "./theme.js";

const bundle = document.getElementById("bundle")?.textContent;
const explorer = new Explorer(bundle ? offline(JSON.parse(bundle)) : live);
const { board, cascade, moves, search, tree } = explorer;

/** @param {"tree" | "search"} chosen */
function showPane(chosen) {
  for (const name of ["tree", "search"]) {
    part(`${name}-tab`).ariaPressed = String(name === chosen);
    part(`${name}-pane`).hidden = part(`${name}-tools`).hidden = name !== chosen;
  }
  search.setVisible(chosen === "search");
}

/** Each action's key, and the id of its button. @type {[key: string | null, id: string | null, action: () => unknown][]} */
const ACTIONS = [
  ["r", "restart", () => explorer.restart()],
  ["z", "undo", () => explorer.undo()],
  ["Backspace", null, () => explorer.undo()],
  ["b", "best", () => explorer.playBest(1)],
  ["p", "finish", () => explorer.playBest(Infinity)],
  ["n", "next-solution", () => explorer.nextSolution()],
  ["m", "marks", () => (part("marks").ariaPressed = String(board.switchMarks()))],
  [",", null, () => cascade.step(-1)],
  [".", null, () => cascade.step(1)],
  ["Escape", null, () => board.cancel()],
  ["[", "previous-level", () => turnLevel(-1)],
  ["]", "next-level", () => turnLevel(1)],
  ["t", "tree-tab", () => showPane("tree")],
  ["s", "search-tab", () => showPane("search")],
  ["e", null, () => tree.toggle()],
  ["c", "tidy", () => tree.tidy()],
  ["f", "fit", () => tree.fit()],
  ["+", "zoom-in", () => tree.magnify(1.5)],
  ["=", null, () => tree.magnify(1.5)],
  ["-", "zoom-out", () => tree.magnify(1 / 1.5)],
  ["x", "dismiss", () => (part("problem").hidden = true)],
  ["d", "theme", switchTheme],
  ["?", "help", () => part("keys").togglePopover()],
];

/** @type {Record<string, Arrow | undefined>} */
const ARROWS = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" };

for (const [key, id, action] of ACTIONS) {
  if (!id) continue;
  part(id).onclick = action;
  part(id).title = `${part(id).ariaLabel ?? part(id).textContent} (${key})`;
}

const growth = /** @type {HTMLSelectElement} */ (part("grow"));
growth.onchange = () => {
  void explorer.grow(Number(growth.value));
  growth.selectedIndex = 0;
  part("tree").focus();
};

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement) return;
  const arrow = ARROWS[event.key];
  const action = ACTIONS.find(([key]) => key === event.key)?.[2];
  if (arrow) (event.shiftKey || event.target === part("tree") ? tree : board).steer(arrow);
  else if (/^[1-9]$/.test(event.key)) moves.pick(Number(event.key) - 1);
  else if (action) action();
  else return;
  if (event.key !== "Escape") event.preventDefault();
});

void explorer.run();
