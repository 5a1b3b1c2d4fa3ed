// The page in a real browser, against the real binary.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { HOSTILE, WALK, cell, drag, explore, files, gridply, open, shows } from "./harness.js";

/** Waits until the solver rests, and gives the number of states in the tree. @param {Page} page */
async function cardsAtRest(page) {
  await page.locator("body:not(.busy)").waitFor();
  return parseInt((await page.innerText("#tree-size")).replace(",", ""));
}

test("arrow keys play a level to its end, and the address brings the position back", async (context) => {
  const { page } = await explore(context, "sokoban", "--level", "1");
  await shows(page, "#verdict", "cost 17, proved optimal");
  /** @type {Record<string, string>} */
  const keys = { u: "ArrowUp", d: "ArrowDown", l: "ArrowLeft", r: "ArrowRight" };
  /** @type {string[]} */
  const moves = JSON.parse(gridply("solve", "sokoban", "--level", "1", "--json")).moves;
  for (const [index, move] of moves.entries()) {
    await shows(page, "#moves .optimal code", new RegExp(`^${move}$`));
    if (index === 2) await shows(page, "#moves .lost", "lost");
    await page.keyboard.press(keys[move.toLowerCase()]);
    await shows(page, "#played", `after ${index + 1} move`);
  }
  await shows(page, "#standing", "Solved cost 17");
  assert.ok(page.url().endsWith(`#level=1&moves=${moves.join(",")}`));
  await page.reload();
  await shows(page, "#standing", "Solved cost 17");
});

test("a click takes a group, and its cascade steps through the script", async (context) => {
  const { page } = await explore(context, "gem-prince", "--level", "3");
  await shows(page, "#moves .optimal", "optimal");
  await page.mouse.click(...(await cell(page, [3, 3], [2, 2])));
  await shows(page, "#line", "r1c2");
  await page.locator("#steps button").first().click();
  await shows(page, "#script .running", "remove g");
  await page.keyboard.press("p");
  await shows(page, "#standing", /^Solved/);
});

test("a piece is clicked or dragged to where it should go", async (context) => {
  const [level] = files(context, { "a.txt": "......\n......\nAA....\n......\n......\n......\n" });
  const { page } = await explore(context, "rush-hour", level);
  await shows(page, "#move-count", "4 legal moves");
  await page.mouse.click(...(await cell(page, [6, 6], [3, 1])));
  await shows(page, "#move-count", "Which of these 4?");
  await page.mouse.click(...(await cell(page, [6, 6], [3, 4])));
  await shows(page, "#line", /^A\+2$/);
  await drag(page, [6, 6], [3, 4], [3, 6]);
  await shows(page, "#standing", "Solved 2 moves, 1 worse");
});

test("the tree expands, is walked by keys and clicks, and goes from solution to solution", async (context) => {
  const { page } = await explore(context, "vexed", "--level", "1");
  await shows(page, "#figures", "3optimal solutions");
  const first = await cardsAtRest(page);
  const solutions = new Set();
  for (let count = 0; count < 4; count++) {
    await page.click("#next-solution");
    await shows(page, "#standing", /^Solved 6 moves$/);
    solutions.add(page.url());
  }
  assert.equal(solutions.size, 3);

  await page.keyboard.press("r");
  await page.selectOption("#grow", "1000");
  await shows(page, "#tree-size", "134 of 134");
  assert.ok(first < 134);
  await page.keyboard.press("ArrowRight");
  await shows(page, "#played", "after 1 move");
  await page.keyboard.press("ArrowLeft");
  await shows(page, "#played", "at the start");
  await page.click("#tidy");
  assert.equal(await cardsAtRest(page), first);

  // The whole tree is in view, so a sweep down its middle meets a card.
  const box = await page.locator("#tree").boundingBox();
  assert.ok(box);
  for (let y = 10; y < box.height && !page.url().includes("moves"); y += 20)
    await page.mouse.click(box.x + box.width / 2, box.y + y);
  await shows(page, "#played", "after 3 moves");
});

test("the search shows its cuts, and what a hint saves", async (context) => {
  const { page } = await explore(context, "former", "--level", "1");
  await page.click("#search-tab");
  await shows(page, "#fates", "cut by column_runs");
  await page.locator("#hints label", { hasText: "column_runs" }).click();
  await shows(page, "#search-summary .worse", "× the usual");
  assert.doesNotMatch(await page.innerText("#fates"), /column_runs/);
  await page.hover("#icicle", { position: { x: 50, y: 5 } });
  await shows(page, "#tip", "visits below");
});

test("the search accounts for work outside its passes", async (context) => {
  const [script, levels] = files(context, { "walk.puzzle": WALK, "levels.txt": "@......\n.......\n" });
  const { page } = await explore(context, script, levels);
  await page.click("#search-tab");
  await shows(page, "#passes", "sweeps for any solution");
});

test("saving a file reloads the page, and an error shows in place", async (context) => {
  const [script, levels] = files(context, { "walk.puzzle": WALK, "levels.txt": "@..<\n\n@<\n" });
  const { page } = await explore(context, script, levels);
  await shows(page, "#verdict", "3 moves");
  await page.keyboard.press("ArrowRight");

  writeFileSync(levels, "@....<\n\n@<\n");
  await shows(page, "#verdict", "5 moves");
  await shows(page, "#played", "after 1 move");
  writeFileSync(script, WALK.replace("shift man", "shift mann"));
  await shows(page, "#problem", "walk.puzzle:6");
  await shows(page, "#script .faulty", "shift mann");
  writeFileSync(script, WALK.replace("in orthogonal", "in [left]"));
  await shows(page, "#verdict", "proved unsolvable");
  await shows(page, "#cut", "cannot be played");
  assert.ok(await page.isHidden("#problem"));

  writeFileSync(script, WALK);
  await shows(page, "#verdict", "5 moves");
  await page.click("#next-level");
  await shows(page, "#verdict", "1 move,");
});

test("an export works with no server, and a hostile title stays text", async (context) => {
  const [script, levels, html] = files(context, { "walk.puzzle": WALK, "levels.txt": "@..\n..<\n", "out.html": "" });
  const { server, page: served } = await explore(context, script, levels);
  gridply("explore", script, levels, "--export", html);
  await server.stop();
  await served.locator("#offline").waitFor();

  const page = await open(context, pathToFileURL(html).href);
  for (const each of [served, page]) {
    assert.equal(await each.textContent("#title"), HOSTILE);
    assert.equal(await each.locator("img").count(), 0);
  }
  await shows(page, "#figures", "6states3optimal solutions");
  await page.click("#finish");
  await shows(page, "#standing", "Solved 3 moves");
  await shows(page, "#script .running", "shift man");
  await page.click("#search-tab");
  await page.locator("#hints label", { hasText: "table" }).click();
  await shows(page, "#search-summary", "× the usual");
});

test("a saved tree opens, and says where it was cut", async (context) => {
  const [tree] = files(context, {
    "tree.json": gridply("tree", "gem-prince", "--level", "1", "--view", "all", "--depth", "1"),
  });
  const { page } = await explore(context, tree);
  await shows(page, "#verdict", "score 138");
  await page.click("#best");
  await shows(page, "#cut", "cut: depth");
});

test("a tree of 100,000 states is drawn with work that follows the pixels", async (context) => {
  const [script, levels] = files(context, {
    "three.puzzle":
      'tile man = "A".."C"\nmove step(m in palette(man), d in [right, down]) { shift m, d }\ngoal false\n',
    "levels.txt": `ABC.....\n${"........\n".repeat(7)}`,
  });
  const { page } = await explore(context, script, levels);
  page.setDefaultTimeout(180_000);
  await page.selectOption("#grow", "100000");
  await shows(page, "#tree-size", /^1\d\d,\d{3} of/);
  for (let zooms = 0; zooms < 8; zooms++) {
    const calls = await page.evaluate(async () => {
      let calls = 0;
      const context = /** @type {any} */ (document.querySelector("#tree")).getContext("2d");
      for (const name of ["fillRect", "fill"]) {
        const original = Object.getPrototypeOf(context)[name];
        context[name] = (/** @type {unknown[]} */ ...words) => (calls++, original.apply(context, words));
      }
      for (const key of "+++") dispatchEvent(new KeyboardEvent("keydown", { key }));
      await new Promise(requestAnimationFrame);
      return calls;
    });
    assert.ok(calls > 0 && calls < 10_000, `${calls} shapes in one frame`);
  }
  await page.keyboard.press("ArrowRight");
  await shows(page, "#played", "after 1 move");
});
