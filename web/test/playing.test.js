// The pointer, the keys and the address do what the player meant.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { WALK, cell, drag, explore, files, goTo, played, shows } from "./harness.js";

const JAM = [6, 6];

/** Keeps the replies of one route back until the function that it gives is called. @param {Page} page @param {string} route */
async function holdBack(page, route) {
  let release = () => {};
  const released = new Promise((resolve) => (release = () => resolve(null)));
  await page.route(`**/api/${route}`, (request) => released.then(() => request.continue()));
  return release;
}

test("a drag plays the move that was dragged, or none", async (context) => {
  const { page } = await explore(context, "rush-hour", "--level", "1");
  await shows(page, "#move-count", "4 legal moves");
  await drag(page, JAM, [6, 3], [6, 2]);
  await drag(page, JAM, [6, 2], [5, 2]);
  assert.equal(await played(page, 1), "B-1");

  await goTo(page, "B-1", "D-1", "K+1", "L+1");
  await drag(page, JAM, [3, 2], [3, 4]);
  assert.match(await played(page, 5), / A\+2$/);
  await page.keyboard.press("z");
  await played(page, 4);
  await drag(page, JAM, [3, 3], [3, 4]);
  assert.match(await played(page, 5), / A\+1$/);
});

for (const [puzzle, size, from, to, move] of /** @type {[string, number[], number[], number[], string][]} */ ([
  ["ennichi", [5, 6], [5, 4], [5, 3], "r5c3"],
  ["vexed", [6, 7], [4, 4], [4, 3], "Dd"],
  ["sixteen", [2, 3], [1, 2], [1, 1], "r1w"],
  ["sixteen", [2, 3], [2, 1], [1, 1], "c1n"],
])) {
  test(`a drag in ${puzzle} plays ${move}`, async (context) => {
    const { page } = await explore(context, puzzle, "--level", "1");
    await shows(page, "#move-count", "legal moves");
    await drag(page, size, from, to);
    assert.equal(await played(page, 1), move);
  });
}

test("a click and an arrow play one move", async (context) => {
  const { page } = await explore(context, "rush-hour", "--level", "1");
  await shows(page, "#move-count", "4 legal moves");
  await page.mouse.click(...(await cell(page, JAM, [5, 2])));
  await shows(page, "#move-count", "press its arrow");
  await page.keyboard.press("ArrowUp");
  assert.equal(await played(page, 1), "B-1");
});

test("keys that are pressed while moves load are played in turn", async (context) => {
  const [script, levels] = files(context, { "walk.puzzle": WALK, "levels.txt": "@.....\n......\n......\n.....<\n" });
  const { page } = await explore(context, script, levels);
  const release = await holdBack(page, "visit");
  for (const key of ["Down", "Down", "Down", "Up", "Right", "Up", "Left"]) await page.keyboard.press(`Arrow${key}`);
  assert.doesNotMatch(await page.innerText("#move-count"), /^0/);
  release();
  assert.equal(await played(page, 7), "down down down up right up left");
});

test("turning the level during a load holds, and a level that is not there is named", async (context) => {
  const [script, levels] = files(context, { "walk.puzzle": WALK, "levels.txt": "@<\n\n@.<\n\n@..<\n" });
  const { page } = await explore(context, script, levels);
  const release = await holdBack(page, "level");
  await page.click("#next-level");
  await page.click("#next-level");
  release();
  await shows(page, "#verdict", "3 moves");
  await page.goBack();
  await shows(page, "#verdict", "2 moves");
  await page.goForward();
  await shows(page, "#verdict", "3 moves");

  await page.evaluate(() => (location.hash = "#level=999"));
  await shows(page, "#cut", "There is no level 999");
});

test("the focus goes to the board after the list, and stays on moves and hints", async (context) => {
  const [script, levels] = files(context, { "walk.puzzle": WALK, "levels.txt": "@<\n\n@..\n..<\n\n@..<\n" });
  const { page } = await explore(context, script, levels);
  await page.focus("#levels");
  await page.selectOption("#levels", "2");
  await page.keyboard.press("ArrowDown");
  assert.equal(await played(page, 1), "down");
  assert.equal(await page.inputValue("#levels"), "2");

  await page.locator("#moves button").first().press("Enter");
  await played(page, 2);
  await page.locator("#moves button:focus").waitFor();

  await page.click("#search-tab");
  await page.locator("#hints input").first().press("Space");
  await shows(page, "#search-summary", "the usual");
  await page.locator("#hints input:focus").waitFor();
});

test("a second hint that is switched during a search leaves the first off", async (context) => {
  const { page } = await explore(context, "gem-prince", "--level", "1");
  await page.click("#search-tab");
  const boxes = page.locator("#hints input");
  await boxes.first().waitFor();
  const release = await holdBack(page, "search");
  await boxes.first().click();
  await boxes.last().click();
  release();
  await shows(page, "#search-summary", "the usual");
  assert.deepEqual([await boxes.first().isChecked(), await boxes.last().isChecked()], [false, false]);
});
