// The figures of a level: its states, its solutions and the moves that they need.

/** @import { Figures } from "./wire.js" */
import { make, part } from "./dom.js";
import { brief, grouped, plural } from "./words.js";

const MOST_BARS = 120;

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** @param {string} value @param {string} caption */
const figure = (value, caption) => make("div", "figure", make("b", "", value), make("span", "", caption));

/** @param {number} lost @param {number} all */
function share(lost, all) {
  const percent = (100 * lost) / all;
  if (lost === 0 || lost === all) return `${percent}%`;
  return `${percent < 1 || percent > 99 ? Math.min(99.9, Math.max(0.1, percent)).toFixed(1) : Math.round(percent)}%`;
}

/** @param {NonNullable<Figures["census"]>} census */
function bars({ states, lost, complete }) {
  const each = Math.ceil(states.length / MOST_BARS);
  const bins = Array.from({ length: Math.ceil(states.length / each) }, (_, bin) => {
    const [first, end] = [bin * each, Math.min(states.length, (bin + 1) * each)];
    const depths = each === 1 ? `depth ${first}` : `depths ${first} to ${end - 1}`;
    return { depths, all: sum(states.slice(first, end)), lost: sum(lost.slice(first, end)) };
  });
  const tallest = Math.max(...bins.map((bin) => bin.all));
  return bins.map(({ depths, all, lost }) => {
    const [bar, dead] = [make("div", "bar"), make("div", "dead")];
    bar.style.height = `${(100 * all) / tallest}%`;
    dead.style.height = `${(100 * lost) / all}%`;
    bar.append(dead);
    const column = make("div", "", bar);
    column.title = `${depths}: ${plural(all, "state")}, ${complete ? "" : "at least "}${grouped(lost)} lost`;
    return column;
  });
}

/** @param {Figures} figures @param {number} columns */
function needs({ needed, needed_by_optimal: byOptimal, idle, solutions, finished }, columns) {
  if (solutions?.count === "0") return ["No solution exists."];
  const row = (/** @type {string} */ caption, /** @type {string[]} */ moves, /** @type {string} */ otherwise) =>
    make(
      "p",
      "",
      make("span", "", caption),
      ...(moves.length ? moves.map((name) => make("code", "", name)) : [otherwise]),
    );
  const unknown = finished ? "(not known)" : "…";
  const every = row("Every solution needs", needed?.moves ?? [], needed?.complete ? "no move in particular" : unknown);
  if (needed?.moves.length && !needed.complete) every.append("and perhaps more");
  const further = byOptimal?.filter((name) => !needed?.moves.includes(name)) ?? [];
  const cells = idle?.pieces.map(([cell]) => `r${Math.floor(cell / columns) + 1}c${(cell % columns) + 1}`) ?? [];
  return [
    every,
    ...(further.length ? [row(needed?.moves.length ? "Optimal ones also" : "Optimal ones need", further, "")] : []),
    ...(idle ? [row("Idle pieces", cells, idle.complete ? "none" : unknown)] : []),
  ];
}

/** @param {Figures} figures @param {number} columns */
export function showFigures(figures, columns) {
  const { census, solutions, finished } = figures;
  const unknown = finished ? "?" : "…";
  const [all, atLeast] = [sum(census?.states ?? []), census?.complete ? "" : "≥ "];
  part("figures").replaceChildren(
    figure(census ? atLeast + grouped(all) : unknown, all === 1 ? "state" : "states"),
    figure(
      solutions ? (solutions.exact ? "" : "≥ ") + brief(solutions.count) : unknown,
      `optimal solution${solutions?.count === "1" ? "" : "s"}`,
    ),
    figure(
      census && (census.complete || sum(census.lost)) ? atLeast + share(sum(census.lost), all) : unknown,
      census?.complete === false ? "of those are lost" : "of states are lost",
    ),
  );
  part("depths").replaceChildren(...(census ? bars(census) : []));
  part("last-depth").textContent = census ? `${census.states.length - 1}${census.complete ? "" : ", and on"}` : "";
  part("needs").replaceChildren(...needs(figures, columns));
}
