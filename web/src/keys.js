// Which key presses are commands to the page.

/** @import { Arrow } from "./wire.js" */

/** @type {Record<string, Arrow | undefined>} */
const ARROWS = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" };
/** Where keys have a meaning of their own. */
const TAKES_KEYS = "input:not([type=checkbox], [type=button]), textarea, select, dialog, [data-own-keys]";

/** Calls `act` for each key that is not typing or a shortcut of the browser's. It returns whether it used the key.
 * @param {(event: KeyboardEvent, arrow: Arrow | undefined) => boolean} act */
export function onCommandKey(act) {
  addEventListener("keydown", (event) => {
    const [target] = event.composedPath();
    const isTyping = target instanceof HTMLElement && (target.isContentEditable || target.closest(TAKES_KEYS));
    if (isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    // Escape also closes popovers.
    if (act(event, ARROWS[event.key]) && event.key !== "Escape") event.preventDefault();
  });
}
