// Starts gridply and a browser for the tests. GRIDPLY names the binary, and CHROMIUM the browser if it is not on PATH.

/** @import { TestContext } from "node:test" */
/** @import { Browser, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const binary = process.env.GRIDPLY ?? "gridply";

export function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const places = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? places.find(existsSync);
  assert.ok(executablePath, "install Chromium, or name it in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Runs a command to its end, and gives its output. @param {string[]} words */
export function gridply(...words) {
  return execFileSync(binary, words, { encoding: "utf8" });
}

/** Starts `gridply explore` on a free port. @param {string[]} words */
export async function serve(...words) {
  const child = spawn(binary, ["explore", ...words, "--port", "0"], { stdio: ["ignore", "pipe", "pipe"] });
  let complaint = "";
  child.stderr.on("data", (text) => (complaint += text));
  const ended = once(child, "close");
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  assert.equal(typeof address, "string", complaint);
  return { address: String(address), stop: () => (child.kill(), ended) };
}

/** Writes files in a folder that goes with the test, and gives their paths.
 * @param {TestContext} test @param {Record<string, string>} texts */
export function files(test, texts) {
  const folder = mkdtempSync(join(tmpdir(), "gridply-"));
  test.after(() => rmSync(folder, { recursive: true }));
  return Object.entries(texts).map(([name, text]) => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  });
}

/** Opens a page whose uncaught errors fail the test. @param {TestContext} test @param {Browser} browser @param {string} address */
export async function open(test, browser, address) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(String(error.stack)));
  test.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(address);
  await page.locator("body:not(.stale)").waitFor();
  return page;
}

/** Waits until an element's text matches. @param {Page} page @param {string} selector @param {string | RegExp} hasText */
export function shows(page, selector, hasText) {
  return page.locator(selector, { hasText }).first().waitFor();
}
