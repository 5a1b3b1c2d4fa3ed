// Starts the page, and gives each button and key its action.

/** @import { ScriptDisplay } from "./script-view.js" */
/** @import { Source } from "./wire.js" */
import { part } from "./dom.js";
import { Explorer } from "./explorer.js";
import { turnLevel } from "./heading.js";
import { onCommandKey } from "./keys.js";
import { ScriptView } from "./script-view.js";
import { switchTheme } from "./theme.js";

/** @param {Explorer["search"]} search @param {"tree" | "search"} chosen */
function showPane(search, chosen) {
  for (const name of ["tree", "search"]) {
    part(`${name}-tab`).ariaPressed = String(name === chosen);
    part(`${name}-pane`).hidden = part(`${name}-tools`).hidden = name !== chosen;
  }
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

/** Brings the elements of index.html to life. @param {Source} source @param {{script?: ScriptDisplay}} views */
export function startPage(source, { script = new ScriptView() } = {}) {
  const explorer = new Explorer(source, script);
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
    const action = actions.find(([own]) => own === key)?.[2];
    if (arrow) (shiftKey || target === part("tree") ? explorer.tree : explorer.board).steer(arrow);
    else if (/^[1-9]$/.test(key)) explorer.moves.pick(Number(key) - 1);
    else if (action) action();
    else return false;
    return true;
  });

  void explorer.run();
  return explorer;
}
