// Starts the page, and gives each button and key its action.

/** @import { Views } from "./explorer.js" */
/** @import { Source } from "./wire.js" */
import { part } from "./dom.js";
import { Explorer } from "./explorer.js";
import { turnLevel } from "./heading.js";
import { onCommandKey } from "./keys.js";
import { ScriptView } from "./script-view.js";
import { ofTab, read, write } from "./storage.js";
import { switchTheme } from "./theme.js";

const PANE = "gridply.pane";
/** These need the moves of the position, or must keep their turn among those that do. */
const PLAYING = /^([1-9bpzr]|Backspace)$/;

/** @param {Explorer["search"]} search @param {"tree" | "search"} chosen */
function showPane(search, chosen) {
  for (const name of ["tree", "search"]) {
    part(`${name}-tab`).ariaPressed = String(name === chosen);
    part(`${name}-pane`).hidden = part(`${name}-tools`).hidden = name !== chosen;
  }
  write(ofTab, PANE, chosen);
  search.setVisible(chosen === "search");
}

/** Each action's key, and the id of its button.
 * @param {Explorer} explorer @returns {[key: string, id: string | null, action: () => unknown][]} */
function actionsOf(explorer) {
  const { board, cascade, search, tree } = explorer;
  return [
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
    ["t", "tree-tab", () => showPane(search, "tree")],
    ["s", "search-tab", () => showPane(search, "search")],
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
}

/** Brings the elements of index.html to life. Where values are hidden, a key does nothing unless its button shows.
 * @param {Source} source @param {Partial<Views>} views */
export function startPage(source, views = {}) {
  const explorer = new Explorer(source, { ...views, script: views.script ?? new ScriptView() });
  const actions = actionsOf(explorer);
  for (const [key, id, action] of actions) {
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

  onCommandKey(({ key, shiftKey, target }, arrow) => {
    const [, id, action] = actions.find(([own]) => own === key) ?? [];
    const steersTree = (shiftKey || target === part("tree")) && !views.hidesValues;
    const steer = arrow && (() => (steersTree ? explorer.tree : explorer.board).steer(arrow));
    const command = steer ?? (/^[1-9]$/.test(key) ? () => explorer.moves.pick(Number(key) - 1) : action);
    if (!command || (views.hidesValues && id && !part(id).checkVisibility())) return false;
    if (arrow || PLAYING.test(key)) explorer.whenReady(command);
    else command();
    return true;
  });

  if (read(ofTab, PANE) === "search" && !views.hidesValues) showPane(explorer.search, "search");
  void explorer.run();
  return explorer;
}
