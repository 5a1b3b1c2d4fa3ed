// Light and dark. The colours live in the style sheet, and canvases read them from here.

import { lasting, read, write } from "./storage.js";

const KEY = "gridply.dark";
const dark = matchMedia("(prefers-color-scheme: dark)");

export const theme = {
  text: "",
  faint: "",
  line: "",
  panel: "",
  card: "",
  ground: "",
  cell: "",
  accent: "",
  optimal: "",
  worse: "",
  lost: "",
  unknown: "",
  font: "",
};

/** @param {boolean} isDark */
function apply(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  const style = getComputedStyle(document.documentElement);
  for (const name of /** @type {(keyof typeof theme)[]} */ (Object.keys(theme))) {
    theme[name] = style.getPropertyValue(`--${name}`).trim();
  }
  dispatchEvent(new Event("themechange"));
}

export function switchTheme() {
  const isDark = document.documentElement.dataset.theme !== "dark";
  // Switching back to the system's theme is to follow it again.
  write(lasting, KEY, isDark === dark.matches ? null : isDark);
  apply(isDark);
}

export const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");

const applyChosen = () => apply(read(lasting, KEY) ?? dark.matches);
dark.addEventListener("change", applyChosen);
applyChosen();
