// The built playground, opened from disk.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { HOSTILE, PHONE, PLAYGROUND, WALK, cell, drag, files, gridply, open, played, shows } from "./harness.js";

const ADDRESS = pathToFileURL(PLAYGROUND).href;
const FIELD = `${WALK}level\n    |@..\n    |..<\n`;

/** @param {"script" | "game"} kind @param {object} parcel */
const link = (kind, parcel) => `${ADDRESS}#${kind}=${deflateSync(JSON.stringify(parcel)).toString("base64url")}`;

/** Replaces the whole script. @param {Page} page @param {string} script */
async function type(page, script) {
  await page.locator(".cm-content").press("Control+a");
  await page.keyboard.insertText(script);
}

/** @param {Page} page @param {string} button @param {string} path */
async function download(page, button, path) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  await file.saveAs(path);
  return file.suggestedFilename();
}

test("it is one file of at most 5 MB, which asks for nothing else", async (context) => {
  assert.ok(statSync(PLAYGROUND).size <= 5e6);
  const page = await open(context, ADDRESS, { offline: true });
  /** @type {string[]} */
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  await page.reload();
  await shows(page, "#figures", "420states8optimal solutions");
  await page.selectOption("#grow", "1000");
  await shows(page, "#tree-size", "420 of 420");
  await page.click("#search-tab");
  await shows(page, "#fates", "cut by blockers");
  assert.deepEqual(
    asked.filter((url) => !url.startsWith("blob:")).map((url) => url.split("#")[0]),
    [ADDRESS],
  );
});

test("an edit is solved as it is typed, a mistake shows in place, and play goes on off the best line", async (context) => {
  const page = await open(context, ADDRESS);
  await type(page, FIELD.replace("shift man", "shift mann"));
  await shows(page, ".cm-lintRange-error", /^mann$/);
  await type(page, FIELD);
  await shows(page, "#verdict", "3 moves, proved optimal");
  await page.focus("#board");
  for (const key of ["Down", "Up", "Right", "Left", "Right", "Right", "Down"]) await page.keyboard.press(`Arrow${key}`);
  await shows(page, "#standing", "Solved 7 moves, 4 worse");
});

test("a level is painted, and a pack is opened from disk", async (context) => {
  const page = await open(context, ADDRESS);
  await page.selectOption("#scripts", { label: "New puzzle" });
  await shows(page, "#verdict", "4 moves");
  await page.click("#paint");
  await page.getByLabel("wall #").click();
  await drag(page, [5, 6], [4, 1], [4, 6], "#easel-board");
  await shows(page, ".cm-line", "|######");
  await shows(page, "#verdict", "proved unsolvable");
  await page.click("#unpaint");
  await shows(page, "#verdict", "4 moves");

  await page.setInputFiles("#file", files(context, { "pack.txt": "@.F\n\n@..\n..F\n" }));
  await shows(page, "#verdict", "1 move,");
  await page.click("#next-level");
  await shows(page, "#verdict", "2 moves");
});

test("work survives a reload and another's link, and downloads", async (context) => {
  const [saved] = files(context, { "saved.puzzle": "" });
  const page = await open(context, ADDRESS);
  await type(page, FIELD);
  await page.reload();
  await shows(page, "#verdict", "3 moves");

  await page.goto(link("script", { file: "other.puzzle", script: `${WALK}level\n    |@<\n` }));
  await shows(page, "#verdict", "1 move,");
  await type(page, `${WALK}level\n    |@.<\n`);
  await shows(page, "#verdict", "2 moves");
  await page.focus("#scripts");
  const own = page.locator("#scripts optgroup[label=Yours] option");
  assert.equal(await own.count(), 2);
  await page.selectOption("#scripts", await own.last().getAttribute("value"));
  await shows(page, "#verdict", "3 moves");
  assert.match(await download(page, "#download", saved), /\.puzzle$/);
  assert.equal(readFileSync(saved, "utf8"), FIELD);
});

test("a link opens in a fresh profile at its position, and its text stays text", async (context) => {
  const page = await open(context, ADDRESS);
  await type(page, FIELD);
  await shows(page, "#verdict", "3 moves");
  await page.locator("#board").press("ArrowDown");
  await played(page, 1);
  await page.click("#share");
  await page.locator("#sharing").waitFor();

  const fresh = await open(context, await page.inputValue("#script-link"));
  assert.equal(await played(fresh, 1), "down");
  assert.equal(await fresh.textContent("#title"), HOSTILE);
  assert.equal(await fresh.locator("img[src=x]").count(), 0);
});

test("a link of an earlier release still opens", async (context) => {
  const hash = readFileSync(new URL("../../tests/compatibility/v3/link.txt", import.meta.url), "utf8").trim();
  const page = await open(context, ADDRESS + hash);
  await shows(page, ".game #description", "Bring each parcel");
});

test("a link that is cut short or too large is refused by name", async (context) => {
  await shows(await open(context, link("script", { script: FIELD }).slice(0, -20)), "#notice", "was cut short");
  await shows(await open(context, link("game", { script: " ".repeat(5e7) })), "#notice", "more than a script may");
});

test("an endless script leaves the page alive, and can be stopped", async (context) => {
  const page = await open(context, ADDRESS);
  const loops = "var n = 0\nfor a in 1..999999 { for b in 1..999999 { n = (n * 3 + a + b) % 7 } }\nrequire n < 9\n";
  await type(page, FIELD.replace("    shift", `${loops}shift`));
  await shows(page, "#title", HOSTILE);
  await page.locator("#stop", { hasText: "Stop" }).click();
  await shows(page, "#stop", "Resume");
  await type(page, FIELD);
  await shows(page, "#verdict", "3 moves");
});

test("an edit that has not been solved yet does not undo a stop", async (context) => {
  const page = await open(context, ADDRESS);
  await page.evaluate(() => {
    const [kept, stop] = ["#kept", "#stop"].map((id) => /** @type {HTMLElement} */ (document.querySelector(id)));
    const pressAtOnce = new MutationObserver(() => (pressAtOnce.disconnect(), stop.click()));
    pressAtOnce.observe(kept, { childList: true });
  });
  await type(page, FIELD);
  await shows(page, "#move-count", "2 legal moves");
  await page.locator("#stop", { hasText: "Resume" }).click();
  await shows(page, "#verdict", "3 moves, proved optimal");
});

test("a saved game gives nothing away, and is played by touch on a phone", async (context) => {
  const [game] = files(context, { "game.html": "" });
  const workbench = await open(context, ADDRESS);
  await workbench.click("#share");
  await download(workbench, "#save-game", game);

  const page = await open(context, pathToFileURL(game).href, PHONE);
  await shows(page, "#move-count", "4 legal moves");
  assert.doesNotMatch(await page.innerText("body"), /optimal|worse|12 moves|Best|goal any/);
  const touch = await page.context().newCDPSession(page);
  // A flick, whose events are a frame apart however busy the machine is.
  let timestamp = Date.now() / 1000 - 0.1;
  for (const [type, row] of /** @type {const} */ ([
    ["touchStart", 6],
    ["touchMove", 5.5],
    ["touchMove", 5],
    ["touchEnd", 0],
  ])) {
    const [x, y] = await cell(page, [6, 6], [row, 2]);
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints: row ? [{ x, y }] : [], timestamp });
    timestamp += 0.016;
  }
  await shows(page, "#played", "after 1 move");
  assert.ok(page.url().endsWith("moves=B-1"));
  await page.tap("#undo");
  await shows(page, "#played", "at the start");
  await page.tap("#hint");
  await shows(page, "#standing", /Try (B-1|L\+1)/);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test("a game says that there is no way to win, if its maker wants that", async (context) => {
  const script = FIELD.replace("in orthogonal", "in [right, down]").replace("|..<", "|.<.\n    |...");
  const page = await open(context, link("game", { script, warns: true }));
  for (const key of ["Right", "Right"]) await page.keyboard.press(`Arrow${key}`);
  await shows(page, "#standing", "No way to win from here");
});

test("every bundled level has the value that the command gives", async (context) => {
  const page = await open(context, ADDRESS);
  const names = gridply("list", "--json")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).name);
  assert.ok(names.length >= 20);
  for (const name of names) {
    await page.setInputFiles("#file", files(context, { [`${name}.puzzle`]: gridply("show", name) }));
    for (const line of gridply("solve", name, "--json").trim().split("\n")) {
      const { level, title, value } = JSON.parse(line);
      await page
        .locator("#levels option", { hasText: title ?? `Level ${level}` })
        .first()
        .waitFor({ state: "attached" });
      await page.selectOption("#levels", String(level));
      await page.waitForFunction((end) => document.title.includes(end), `, level ${level} `);
      const verdict = await page
        .locator("body:not(.stale) #verdict", { hasText: /proved (optimal|unsolvable)/ })
        .innerText();
      const shown = /-?\d+/.exec(verdict.replaceAll(",", "").replace("−", "-"));
      assert.equal(shown && Number(shown[0]), value, `${name}, level ${level}: ${verdict}`);
    }
  }
});
