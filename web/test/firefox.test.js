// The playground in Firefox, which Playwright can drive only in a build of its own.

/** @import { TestContext } from "node:test" */
/** @import { Page } from "puppeteer-core" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";
import { PLAYGROUND, findProgram } from "./harness.js";

/** In a fresh profile. @param {TestContext} context @param {string} address */
async function open(context, address) {
  const executablePath = findProgram("FIREFOX", "firefox-esr", "firefox");
  const browser = await launch({ browser: "firefox", executablePath, defaultViewport: { width: 1440, height: 900 } });
  context.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  await page.goto(address);
  return page;
}

/** @param {Page} page @param {string} selector @param {string} text */
function shows(page, selector, text) {
  const isShown = (/** @type {string} */ selector, /** @type {string} */ text) =>
    document.querySelector(`body:not(.stale) ${selector}`)?.textContent?.includes(text);
  return page.waitForFunction(isShown, { polling: 100 }, selector, text);
}

test("a script is edited and shared, and its link is played off the best line to the end", async (context) => {
  const page = await open(context, pathToFileURL(PLAYGROUND).href);
  await shows(page, "#verdict", "12 moves, proved optimal");
  await page.select("#scripts", "0");
  await shows(page, "#verdict", "4 moves");
  await page.click(".cm-line:last-child");
  await page.keyboard.type('level "Row"\n|@..F\n|....');
  await shows(page, "#levels", "2. Row");
  await page.click("#next-level");
  await shows(page, "#verdict", "1 move, proved optimal");
  await page.click("#share");
  await shows(page, "#sharing[open]", "Share");
  const link = await page.$eval("input#script-link", (input) => input.value);

  const fresh = await open(context, link);
  await shows(fresh, "#verdict", "1 move, proved optimal");
  for (const key of /** @type {const} */ (["ArrowDown", "ArrowRight", "ArrowUp"])) await fresh.keyboard.press(key);
  await shows(fresh, "#standing", "Solved");
  assert.equal(await fresh.$eval("#standing", (it) => it.textContent), "Solved 3 moves, 2 worse");
});
