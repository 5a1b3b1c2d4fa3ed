// The playground's own elements, which it adds to the explorer's page.

import { make, part } from "../src/dom.js";

const NOTICE_TIME = 9000;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let fading;

/** Puts each element of a template of parts.html in its place. @param {"workbench" | "game"} mode */
export function mount(mode) {
  document.body.classList.add(mode);
  for (const element of [.../** @type {HTMLTemplateElement} */ (part(`${mode}-parts`)).content.children]) {
    document.querySelector(element.getAttribute("data-before") ?? "")?.before(element);
  }
}

/** Says something for a while. @param {string} text @param {{label: string, act: () => void}} [offer] */
export function notify(text, offer) {
  const [notice, button] = [part("notice"), make("button", "", offer?.label ?? "OK")];
  button.onclick = () => {
    notice.hidden = true;
    offer?.act();
  };
  notice.replaceChildren(make("span", "", text), button);
  notice.hidden = false;
  clearTimeout(fading);
  fading = setTimeout(() => (notice.hidden = true), NOTICE_TIME + 30 * text.length);
}

/** Tells the user if some work fails. @param {Promise<unknown>} work */
export function attempt(work) {
  work.catch((error) => error.message && notify(error.message));
}

/** @param {string} name @param {string} text @param {string} type */
export function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(make("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
