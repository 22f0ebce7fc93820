// Starts the real program on a copy of a scene, and opens its page in Chromium.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

/** @import { Browser, BrowserContextOptions, Locator, Page } from "playwright-core" */

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BINARY = process.env.GUMPTION ?? path.join(ROOT, "target/debug/gumption");
/** Generous, since a pass never waits for it. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 45000);

const SCRATCH = fs.mkdtempSync(path.join(os.tmpdir(), "gumption-"));
process.once("exit", () => fs.rmSync(SCRATCH, { recursive: true }));

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];
  const places = (process.env.PATH ?? "")
    .split(path.delimiter)
    .flatMap((folder) => names.map((name) => path.join(folder, name)));
  const found = process.env.CHROMIUM ?? places.find((place) => fs.existsSync(place));
  if (!found) throw new Error("Chromium is not on PATH: install it, or name it in CHROMIUM");
  return found;
}

/** Playwright is held at 1.62, since later ones send a command that Firefox ESR 153 lacks. */
export const launchFirefox = () =>
  firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr" });

export const launch = () =>
  chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });

/**
 * A copy of a scene's folder that a test may edit.
 * @param {string} folder From the repository's root.
 */
export function copyOf(folder) {
  const copy = fs.mkdtempSync(path.join(SCRATCH, "scene-"));
  fs.cpSync(path.join(ROOT, folder), copy, { recursive: true });
  return copy;
}

/**
 * @param {string} file
 * @param {string} from
 * @param {string} to
 */
export function edit(file, from, to) {
  const text = fs.readFileSync(file, "utf8");
  assert.ok(text.includes(from), `${file} has ${from}`);
  fs.writeFileSync(file, text.replace(from, to));
}

/**
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export async function start(args, env = {}) {
  const port = args.includes("--port") ? [] : ["--port", "0"];
  const child = spawn(BINARY, [...args, ...port, "--no-open"], { env: { ...process.env, ...env } });
  let complaints = "";
  child.stderr.on("data", (text) => (complaints += text));
  const closed = once(child, "close");
  const [url] = await Promise.race([once(readline.createInterface(child.stdout), "line"), closed]);
  assert.equal(typeof url, "string", `the program ended: ${complaints}`);
  return { url: String(url), stop: () => (child.kill(), closed), complaints: () => complaints };
}

/**
 * Runs the program and opens its page. Both end with the test, which fails if the page threw.
 * @param {{ after: (cleanUp: () => unknown) => void }} test
 * @param {Browser} browser
 * @param {string[]} args
 * @param {BrowserContextOptions & { env?: Record<string, string> }} [options]
 */
export async function open(test, browser, args, { env, ...options } = {}) {
  const game = await start(args, env);
  test.after(game.stop);
  /** @type {BrowserContextOptions} Firefox can emulate none of these. */
  const media =
    browser.browserType() === firefox
      ? { colorScheme: null, reducedMotion: null, forcedColors: null, contrast: null }
      : { reducedMotion: "reduce" };
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, ...media, ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  /** @type {Error[]} */
  const thrown = [];
  page.on("pageerror", (error) => thrown.push(error));
  test.after(() => page.close().then(() => assert.deepEqual(thrown, [])));
  await page.goto(game.url);
  await page.locator(".agent-heading, .behaviour").first().waitFor();
  return { page, game };
}

/**
 * Waits until what is read passes the check, and gives it.
 * @template T
 * @param {() => T | Promise<T>} read
 * @param {(value: T) => unknown} check
 */
export async function until(read, check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await new Promise((resolve) => setTimeout(resolve, 40))) {
    const value = await read();
    if (check(value)) return value;
    assert.ok(Date.now() < deadline, `${JSON.stringify(value)} never passed ${check}`);
  }
}

/**
 * @param {Locator} locator
 * @param {RegExp} pattern
 */
export const shows = (locator, pattern) =>
  until(
    async () => (await locator.allTextContents()).join("\n"),
    (text) => pattern.test(text),
  );

/**
 * @param {Page} page
 * @param {string} name
 */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();

/**
 * @param {Page} page
 * @param {string} name
 */
export const openTab = async (page, name) => {
  await page.getByRole("tab", { name }).click();
  await page.getByRole("tab", { name, selected: true }).waitFor();
};

/**
 * @param {Page} page
 * @param {string} brain
 */
export async function chooseAgent(page, brain) {
  await page.locator(".agent-row", { hasText: brain }).first().click();
  await shows(page.locator(".agent-heading h2"), new RegExp(brain));
}

/**
 * @param {Page} page
 * @param {RegExp} pattern
 */
export const isDoing = (page, pattern) => shows(page.locator(".agent-heading .doing"), pattern);

/**
 * @param {Page | Locator} within
 * @param {string} label
 * @param {string} text
 */
export async function type(within, label, text) {
  const field = within.locator(`input[aria-label="${label}"], label:has(> span:text-is("${label}")) > input`);
  await field.fill(text);
  await field.press("Tab");
}

/**
 * @param {Page} page
 * @param {string} key
 */
export const valueOf = (page, key) => page.getByRole("textbox", { name: key, exact: true }).inputValue();

/** @param {Page} page */
export const tickOf = async (page) => Number((await page.locator(".clock .tick").innerText()).replace(/\D/g, ""));

/** @param {Page} page */
export async function pause(page) {
  await press(page, "Pause");
  await shows(page.locator(".status"), /Paused/);
}

/**
 * Clicks a cell of the grid.
 * @param {Page} page
 * @param {number[]} cell
 */
export async function clickCell(page, cell) {
  const position = await page.evaluate(async ([x, y]) => {
    const { screenX, screenY } = await import(`${location.origin}/world/camera.js`);
    return { x: screenX(x), y: screenY(y) };
  }, cell);
  await page.locator("canvas").click({ position });
}
