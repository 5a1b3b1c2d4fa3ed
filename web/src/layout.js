// Places the tree's items in columns, each as near to its parent as its neighbours allow, in linear time.

/** @import { Item } from "./outline.js" */

const GAP = 12;
/** How much harder the spine holds its place than the items round it. */
const STIFFNESS = 1000;
/** Past this many items in a column, the columns before it spread out to follow their children. */
const CROWD = 60;

/**
 * Keeps the order and the gaps, and otherwise comes closest to the targets: isotonic regression, by pooling.
 * @param {Item[]} column @param {number[]} targets @param {(item: Item) => number} weigh
 */
function settle(column, targets, weigh) {
  /** @type {{first: number, weight: number, moment: number}[]} */
  const pools = [];
  let top = 0;
  column.forEach((item, index) => {
    item.y = top + item.height / 2;
    top += item.height + GAP;
    const weight = weigh(item);
    const pool = { first: index, weight, moment: weight * (targets[index] - item.y) };
    for (let last = pools.at(-1); last && last.moment / last.weight > pool.moment / pool.weight; last = pools.at(-1)) {
      pool.first = last.first;
      pool.weight += last.weight;
      pool.moment += last.moment;
      pools.pop();
    }
    pools.push(pool);
  });
  pools.forEach(({ first, weight, moment }, index) => {
    const end = pools[index + 1]?.first ?? column.length;
    for (let place = first; place < end; place++) column[place].y += moment / weight;
  });
}

/** @param {Item[][]} columns @param {Set<Item>} spine */
export function arrange(columns, spine) {
  const weigh = (/** @type {Item} */ item) => (spine.has(item) ? STIFFNESS : 1);
  for (const column of columns)
    settle(
      column,
      column.map((item) => item.parent?.y ?? 0),
      weigh,
    );
  const widest = columns.reduce(
    (widest, column, depth) => (column.length > columns[widest].length ? depth : widest),
    0,
  );
  if (columns[widest].length <= CROWD) return;
  for (const column of columns.slice(0, widest).reverse()) {
    const middle = (/** @type {Item} */ { children }) => (children[0].y + children[children.length - 1].y) / 2;
    let last = middle(/** @type {Item} */ (column.find((item) => item.children.length)));
    const targets = column.map((item) => (last = item.children.length ? middle(item) : last));
    settle(column, targets, (item) => (item.children.length ? STIFFNESS : 1));
  }
}

/** The first index from which `isPast` holds. @param {Item[]} column @param {(item: Item) => boolean} isPast */
export function firstWhere(column, isPast, low = 0) {
  let high = column.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(column[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}
