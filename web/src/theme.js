// Light and dark. The colours live in the style sheet, and canvases read them from here.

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
  apply(document.documentElement.dataset.theme !== "dark");
}

export const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");

dark.addEventListener("change", () => apply(dark.matches));
apply(dark.matches);
