// The page says what is so, shows the goal, and can be read.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { PHONE, WALK, explore, files, goTo, gridply, open, played, shows } from "./harness.js";

/** The player has far to walk, and most steps are off the best line. */
const HALL = "#########\n#       #\n# $ $   #\n#   @   #\n#   . . #\n#       #\n#########\n";
const FIFTEEN = "1 0 2 3\n4 5 6 7\n8 9 10 11\n12 13 14 15\n";

test("moves that are not known are not counted as none", async (context) => {
  const { page, server } = await explore(context, "sliding-tiles", ...files(context, { "15.txt": FIFTEEN }));
  await page.locator("body:not(.busy)").waitFor();
  await server.stop();
  await page.locator("#offline").waitFor();
  const count = page.locator("#move-count");
  // Round and round the edge, which leads ever farther from the start.
  const round = [2, 3, 7, 11, 15, 14, 13, 12, 8, 4, 1];
  for (const move of [...round, ...round]) {
    if (!(await count.innerText()).includes("legal")) break;
    await page.locator("#moves code", { hasText: new RegExp(`^${move}$`) }).click();
  }
  assert.match(await count.innerText(), /not known|perhaps more/);
});

test("a saved tree of best lines does not call its moves the legal ones", async (context) => {
  const [tree] = files(context, { "tree.json": gridply("tree", "rush-hour", "--level", "1", "--view", "best") });
  const { page } = await explore(context, tree);
  await shows(page, "#move-count", "2 optimal moves");
});

test("an export holds a way on from every step off its best line, and marks its edge", async (context) => {
  const [level, wide, narrow] = files(context, { "hall.xsb": HALL, "wide.html": "", "narrow.html": "" });
  gridply("explore", "sokoban", level, "--export", wide);
  const page = await open(context, pathToFileURL(wide).href);
  let steps = 0;
  while (await page.isEnabled("#best")) {
    assert.doesNotMatch(await page.innerText("#moves"), /⇥/);
    await page.click("#best");
    await played(page, ++steps);
  }
  await shows(page, "#standing", /^Solved/);
  await page.click("#search-tab");
  await shows(page, "#fates", "goal");

  gridply("explore", "sokoban", level, "--export", narrow, "--max-nodes", "1");
  await page.goto(pathToFileURL(narrow).href);
  await page.click("#best");
  await page.locator("#moves button", { hasText: "⇥" }).first().click();
  await shows(page, "#cut", "This file");
  assert.doesNotMatch(await page.innerText("#move-count"), /^0/);
});

test("a typo in a level's row shows the new text, with that row marked", async (context) => {
  const rows = "level\n    |@..\n    |...\n    |..<\n";
  const [script] = files(context, { "walk.puzzle": WALK + rows });
  const { page } = await explore(context, script);
  writeFileSync(script, WALK + rows.replace("|...", "|.?."));
  await shows(page, "#problem", "walk.puzzle:11");
  assert.deepEqual(await page.locator("#script .faulty").allTextContents(), ["    |.?."]);
});

test("the Search tab goes by the shortcut, and a saved search has its hints' colours", async (context) => {
  const search = gridply("tree", "former", "--level", "1", "--view", "search");
  const [level, tree] = files(context, { "hall.xsb": HALL, "tree.json": search });
  const { page } = await explore(context, "sokoban", level);
  await page.click("#search-tab");
  await shows(page, "#search-summary", /proved optimal.*by the moves of/);

  const { page: saved } = await explore(context, tree);
  await saved.click("#search-tab");
  const swatch = saved.locator("#fates > span", { hasText: "cut by column_runs" }).locator(".swatch");
  assert.equal(await swatch.evaluate((it) => it.style.background), "rgb(240, 162, 50)");
});

for (const [puzzle, caption] of [
  ["sliding-tiles", "goal"],
  ["puyo", "next"],
]) {
  test(`${puzzle} has a description, and a picture called ${caption}`, async (context) => {
    const { page } = await explore(context, puzzle);
    await shows(page, "#description", /\w/);
    await shows(page, ".facts figure:has(canvas)", caption);
  });
}

for (const [puzzle, captions] of Object.entries({ "rush-hour": ["exit", "idle"], klotski: ["target"] })) {
  test(`the board of ${puzzle} is marked with ${captions.join(" and ")}`, async (context) => {
    const { page } = await explore(context, puzzle, "--level", "1");
    await page.locator("body:not(.busy)").waitFor();
    const written = await page.evaluate(async () => {
      /** @type {string[]} */
      const texts = [];
      /** @type {any} */ (document.querySelector("#board")).getContext("2d").fillText = texts.push.bind(texts);
      for (const key of "mm") dispatchEvent(new KeyboardEvent("keydown", { key }));
      await new Promise(requestAnimationFrame);
      return texts;
    });
    for (const caption of captions) assert.ok(written.includes(caption), caption);
  });
}

test("solutions are numbered, and the theme and the tab outlast a reload", async (context) => {
  const { page } = await explore(context, "rush-hour", "--level", "1");
  await page.locator("body:not(.busy)").waitFor();
  for (const place of [1, 2, 3]) {
    await page.click("#next-solution");
    await shows(page, "#solution-place", `${place} of 8`);
  }
  await goTo(page);
  await page.click("#theme");
  await page.click("#search-tab");
  await page.reload();
  await page.locator("html[data-theme=dark] #search-pane").waitFor();
});

test("the Search tab fits a phone, and verdicts have a contrast of 4.5 in both themes", async (context) => {
  const { server } = await explore(context, "former", "--level", "1");
  const page = await open(context, server.address, PHONE);
  await page.click("#search-tab");
  await shows(page, "#fates", "cut by");
  for (const id of ["icicle", "hints", "search-summary"]) {
    const box = await page.locator(`#${id}`).boundingBox();
    assert.ok(box && box.width > 300 && box.x + box.width <= PHONE.viewport.width, id);
  }
  for (const theme of ["light", "dark"]) {
    const contrast = await page.locator("#verdict.optimal").evaluate((verdict) => {
      const pixel = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
      const luminanceUnder = (/** @type {string} */ fillStyle) => {
        Object.assign(pixel, { fillStyle }).fillRect(0, 0, 1, 1);
        const [red, green, blue] = [...pixel.getImageData(0, 0, 1, 1).data].map((it) => (it / 255) ** 2.2);
        return 0.05 + 0.2126 * red + 0.7152 * green + 0.0722 * blue;
      };
      luminanceUnder(getComputedStyle(document.body).backgroundColor);
      const { backgroundColor, color } = getComputedStyle(verdict);
      const [back, front] = [luminanceUnder(backgroundColor), luminanceUnder(color)];
      return Math.max(back / front, front / back);
    });
    assert.ok(contrast >= 4.5, `${contrast} in the ${theme} theme`);
    await page.click("#theme");
  }
});
