// Starts gridply and a browser for the tests. GRIDPLY names the binary, and PLAYGROUND the built playground.

/** @import { TestContext } from "node:test" */
/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { chromium } from "playwright-core";

const binary = process.env.GRIDPLY ?? "gridply";

export const PLAYGROUND = process.env.PLAYGROUND ?? "playground.html";
export const HOSTILE = "</script><img src=x onerror=document.title='owned'><!--";
export const WALK = `puzzle "${HOSTILE}"
layer floor
fixed tile flag = "<" on floor
tile man = "@"
move step(d in orthogonal) {
    shift man, d
}
goal any(man & flag)
`;
export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

/** @param {string} variable @param {string[]} names */
export function findProgram(variable, ...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const places = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = process.env[variable] ?? places.find(existsSync);
  assert.ok(path, `install ${names[0]}, or name it in ${variable}`);
  return path;
}

/** @type {Promise<Browser> | undefined} */
let launched;
after(async () => (await launched)?.close());

function browser() {
  const executablePath = findProgram("CHROMIUM", "chromium", "chromium-browser", "google-chrome");
  return (launched ??= chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] }));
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

/** Opens a page in a fresh profile. Its uncaught errors fail the test.
 * @param {TestContext} test @param {string} address @param {BrowserContextOptions} [device] */
export async function open(test, address, device) {
  const profile = await (await browser()).newContext({ viewport: { width: 1440, height: 900 }, ...device });
  const page = await profile.newPage();
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(String(error.stack)));
  test.after(async () => {
    await profile.close();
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

/** Serves a puzzle for as long as the test runs, and opens it. @param {TestContext} test @param {string[]} words */
export async function explore(test, ...words) {
  const server = await serve(...words);
  test.after(server.stop);
  return { server, page: await open(test, server.address) };
}

/** Where a cell is on the screen.
 * @param {Page} page @param {number[]} size Rows and columns. @param {number[]} place From 1.
 * @returns {Promise<[number, number]>} */
export async function cell(page, [rows, columns], [row, column], canvas = "#board") {
  const box = await page.locator(canvas).boundingBox();
  assert.ok(box);
  const side = Math.min(84, (box.width - 8) / (columns + 0.24), (box.height - 8) / (rows + 0.24));
  return [
    box.x + box.width / 2 + (column - (columns + 1) / 2) * side,
    box.y + box.height / 2 + (row - (rows + 1) / 2) * side,
  ];
}

/** @param {Page} page @param {number[]} size @param {number[]} from @param {number[]} to */
export async function drag(page, size, from, to, canvas = "#board") {
  await page.mouse.move(...(await cell(page, size, from, canvas)));
  await page.mouse.down();
  await page.mouse.move(...(await cell(page, size, to, canvas)), { steps: 8 });
  await page.mouse.up();
}

/** The moves played so far, once there are so many. @param {Page} page @param {number} count */
export async function played(page, count) {
  await shows(page, "#played", new RegExp(`^after ${count} move`));
  await page.locator("#move-count", { hasNotText: "Finding" }).waitFor();
  return (await page.locator("#line button").allTextContents()).join(" ");
}

/** Goes to a position of the open puzzle. @param {Page} page @param {string[]} moves */
export async function goTo(page, ...moves) {
  const hash = `#level=1&moves=${moves.join(",")}`;
  await page.evaluate((hash) => (location.hash = hash), hash);
  await (moves.length ? played(page, moves.length) : shows(page, "#played", "at the start"));
}
