// Edits are never lost or misplaced, and the page tells the truth.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import {
  BINARY,
  chooseAgent,
  clickCell,
  copyOf,
  edit,
  launch,
  open,
  openTab,
  pause,
  press,
  shows,
  tickOf,
  type,
  until,
  valueOf,
} from "./support.js";

/** @import { Page } from "playwright-core" */

const browser = await launch();
after(() => browser.close());

/** @param {import("node:test").TestContext} t */
async function faults(t, brain = "chooser", tab = "Tune") {
  const file = path.join(copyOf("tests/browser/scenes/faults"), "scene.lua");
  const { page, game } = await open(t, browser, ["run", file]);
  await chooseAgent(page, brain);
  await openTab(page, tab);
  return { page, game, file, read: () => fs.readFileSync(file, "utf8") };
}

/** @param {Page} page */
async function goBack(page) {
  await until(
    () => tickOf(page),
    (tick) => tick > 5,
  );
  await pause(page);
  const now = await tickOf(page);
  await page.getByLabel("Timeline").press("Home");
  await shows(page.locator(".status"), /In the past/);
  return now;
}

/** @param {Page} page */
const reloads = (page) =>
  page.evaluate(
    async () =>
      (await import(`${location.origin}/state.js`)).state.notes.filter(
        (/** @type {any} */ note) => note.level === "reload",
      ).length,
  );

test("a tuning stays with its consideration, and keeps what the file changes beside it", async (t) => {
  const { page, file, read } = await faults(t);
  await type(page, "input to", "80");
  await type(page, "width", "0.3");
  await shows(page.locator(".save"), /range.*80.*curve.*0\.3/);
  edit(
    file,
    '{ input = "hunger", range = { 0, 100 }, curve = ai.curve.bell { center = 0.5',
    '{ input = "age" },\n{ input = "hunger", range = { 10, 100 }, curve = ai.curve.bell { center = 0.6',
  );
  await shows(page.locator(".save"), /\{ 10, 80 \}/);
  await press(page, "Save to file");
  await until(read, (text) =>
    text.includes(
      '{ input = "age" },\n{ input = "hunger", range = { 10, 80 }, curve = ai.curve.bell { center = 0.6, width = 0.3 } }',
    ),
  );
});

test("a tuning that is dropped is named with its value, also when the program stops", async (t) => {
  const { page, game, file } = await faults(t);
  await type(page, "input to", "80");
  await type(page, "limit", "7");
  await shows(page.locator(".save"), /limit = 7/);
  edit(file, "{ 0, 100 }", "{ 0, 90 }");
  await shows(page.locator(".toast"), /unsaved 80 in the range.*dropped.*90/);
  await game.stop();
  assert.match(game.complaints(), /Not saved: config.limit = 7/);
  await shows(page.locator(".banner"), /not saved.*config.limit = 7/);
});

test("a double click saves once, and undo and redo span the save and the tuning", async (t) => {
  const { page, read } = await faults(t);
  const first = read();
  await type(page, "limit", "7");
  await page.getByRole("button", { name: "Save to file" }).dblclick();
  await until(
    () => reloads(page),
    (count) => count === 1,
  );
  assert.equal(read(), first.replace("limit = 5", "limit = 7"));
  await press(page, "Undo");
  await until(
    () => reloads(page),
    (count) => count === 2,
  );
  assert.deepEqual([read(), await valueOf(page, "limit")], [first, "7"]);
  await press(page, "Undo");
  await until(
    () => valueOf(page, "limit"),
    (text) => text === "5",
  );
  await press(page, "Redo");
  await press(page, "Redo");
  await until(read, (text) => text.includes("limit = 7"));
});

test("a curve that is edited in the past keeps what was saved later", async (t) => {
  const { page, read } = await faults(t);
  await type(page, "center", "0.7");
  await press(page, "Save to file");
  await until(
    () => reloads(page),
    (count) => count === 1,
  );
  await goBack(page);
  await until(
    () => page.getByRole("spinbutton", { name: "center" }).inputValue(),
    (text) => text === "0.5",
  );
  await type(page, "width", "0.4");
  await press(page, "Save to file");
  await until(read, (text) => text.includes("center = 0.7, width = 0.4"));
});

test("a discarded value stays discarded after scrubbing and a reload", async (t) => {
  const { page, file } = await faults(t);
  await type(page, "limit", "7");
  await shows(page.locator(".save"), /limit = 7/);
  const tuned = await tickOf(page);
  await until(
    () => tickOf(page),
    (tick) => tick > tuned + 20,
  );
  await press(page, "Discard");
  await until(
    () => valueOf(page, "limit"),
    (text) => text === "5",
  );
  await page.getByLabel("Timeline").fill(String(tuned + 10));
  await until(
    () => valueOf(page, "limit"),
    (text) => text === "7",
  );
  edit(file, "hunger = 60", "hunger = 61");
  await until(
    () => valueOf(page, "limit"),
    (text) => text === "5",
  );
});

test("a refused value leaves the later timeline", async (t) => {
  const { page } = await faults(t, "chooser", "Memory");
  const now = await goBack(page);
  await type(page, "hunger", "plenty");
  await shows(page.locator(".toast.error"), /not a value/);
  await press(page, "Back to now");
  await until(
    () => tickOf(page),
    (tick) => tick === now,
  );
});

test("two options from one helper cannot be saved with two weights", async (t) => {
  const { page, read } = await faults(t);
  const first = read();
  for (const [name, weight] of [
    ["left", "2"],
    ["right", "3"],
  ]) {
    await page.getByRole("button", { name: new RegExp(`^${name}`) }).click();
    await type(page.getByRole("region", { name: `Option ${name}` }), "weight", weight);
  }
  await press(page, "Save to file");
  await shows(page.locator(".toast.error"), /shared with a value that was tuned differently/);
  assert.equal(read(), first);
});

test("memory fields write what is meant, and show what the game holds", async (t) => {
  const { page } = await faults(t, "chooser", "Memory");
  /** @type {(key: string, text: string, last?: string) => Promise<void>} */
  const enter = async (key, text, last = "Enter") => {
    const field = page.getByRole("textbox", { name: key, exact: true });
    await field.fill(text);
    await field.press(last);
  };
  /** @type {(key: string, wanted: RegExp) => Promise<unknown>} */
  const holds = (key, wanted) =>
    until(
      () => valueOf(page, key),
      (text) => wanted.test(text),
    );
  await enter("friend", "#2v1");
  await shows(page.locator(".trend"), /go to #2v1/);
  await enter("friend", "#999");
  await shows(page.locator(".toast.error"), /no agent #999/);
  await holds("friend", /^#2v1$/);
  await enter("level", "50");
  await holds("level", /^10$/);
  for (let time = 0; time < 2; time++) {
    await enter("age", "500");
    await holds("age", /^500\.[0-4]/);
    await holds("age", /^500\.[5-9]|^50[1-9]/);
  }
  await enter("hunger", "1", "Escape");
  await enter("level", "3");
  await holds("level", /^3$/);
  assert.equal(await valueOf(page, "hunger"), "60");
});

test("a message that nothing handles says so, and a removed agent keeps its folded history", async (t) => {
  const { page } = await faults(t, "mayfly", "Memory");
  const send = async (/** @type {string} */ name) => {
    await page.getByLabel("Message").fill(name);
    await press(page, "Send");
  };
  await send("dye");
  await shows(page.locator(".toast.error"), /nothing in mayfly handles the message dye; did you mean die/);
  await send("wake");
  await shows(page.locator(".toast"), /nothing that runs now handles wake/);
  await until(
    () => valueOf(page, "count"),
    (count) => Number(count) > 6,
  );
  await send("die");
  await shows(page.locator(".history"), /removed from the world.*these 2 \d+ times since/s);
  const gone = await tickOf(page);
  await until(
    () => tickOf(page),
    (tick) => tick > gone * 1.3,
  );
  const [tracks, last] = await Promise.all(
    [".tracks", ".tracks .span"].map((part) => page.locator(part).last().boundingBox()),
  );
  assert.ok(tracks && last && last.x + last.width < tracks.x + tracks.width * 0.85);
});

test("a mended error loses its card", async (t) => {
  const { page, file } = await faults(t, "mayfly", "Memory");
  await page.getByLabel("is_broken", { exact: true }).click();
  await openTab(page, "Brain");
  await page.getByLabel("Its last error").waitFor();
  edit(file, 'error("it broke")', "self.hunger = 1");
  await page.getByLabel("Its last error").waitFor({ state: "detached" });
});

test("a search takes any expression, and Enter picks from what was typed", async (t) => {
  const { page } = await faults(t);
  const search = page.getByLabel("Search agents");
  for (const [text, wanted] of [
    ["hunger > 50", "#1"],
    ["hunger != 60", "#2v1"],
    ['hunger >= 10 and not running("eat")', "#1"],
    ["may hunger=10", "#2v1"],
  ]) {
    await search.fill(text);
    await shows(page.locator(".agent-row .handle"), new RegExp(`^${wanted}$`));
  }
  await search.fill("hunger >");
  await shows(page.locator(".agents"), /not understood/);
  await search.fill("#1");
  await shows(page.locator(".agent-row .handle"), /^#1$/);
  await search.fill("#2v1");
  await search.press("Enter");
  await shows(page.locator(".agent-heading h2"), /#2v1/);
  await search.press("Escape");
  await shows(page.locator(".sidebar .total"), /^2$/);
});

test("a replay shows its length, scrubs ahead, and pauses on entry each time", async (t) => {
  const folder = copyOf("tests/browser/scenes/choosers");
  const recording = path.join(folder, "run.recording");
  execFileSync(BINARY, ["run", folder, "--ticks", "900", "--dt", "0.1", "--record", recording], { stdio: "ignore" });
  const { page } = await open(t, browser, ["replay", recording, "--inspect", "--at", "10", "--paused"]);
  const reaches = (/** @type {number} */ wanted) =>
    until(
      () => tickOf(page),
      (tick) => tick === wanted,
    );
  await reaches(10);
  await shows(page.locator(".status, .timeline .range"), /Replay.*\n.*to 900/);
  await chooseAgent(page, "sentry");
  await press(page, "rest");
  await press(page, "Pause when entered");
  for (let time = 0; time < 2; time++) {
    await press(page, "Play");
    await shows(page.locator(".because"), /entered rest/);
    assert.equal(await tickOf(page), 21);
    await page.getByLabel("Timeline").fill("10");
    await reaches(10);
  }
  await press(page, "Pause when entered");
  await page.getByLabel("Timeline").fill("800");
  await reaches(800);
});

test("Space pauses after a click, a tool says when it does nothing, and a chosen agent comes into view", async (t) => {
  const { page } = await open(t, browser, ["run", "squad"]);
  await until(
    () => tickOf(page),
    (tick) => tick > 60,
  );
  await press(page, "Restart");
  await until(
    () => tickOf(page),
    (tick) => tick < 60,
  );
  await until(
    () => tickOf(page),
    (tick) => tick > 60,
  );
  await page.keyboard.press("Space");
  await shows(page.locator(".status"), /Paused/);
  assert.ok((await tickOf(page)) > 60);
  await clickCell(page, [14, 0]);
  await shows(page.locator(".toast"), /steer changes nothing there/);
  const overlaps = await page.evaluate(async () => {
    /** @type {{ captions: { x: number, y: number, half: number }[] }} */
    const { captions } = await import(`${location.origin}/world/paint.js`);
    return captions.map(
      (a) => captions.filter((b) => Math.abs(a.x - b.x) < a.half + b.half && Math.abs(a.y - b.y) < 17).length,
    );
  });
  assert.deepEqual([...new Set(overlaps)], [1]);
  for (let times = 0; times < 4; times++) await press(page, "Zoom in");
  await chooseAgent(page, "player");
  const centre = () => page.evaluate(async () => (await import(`${location.origin}/world/camera.js`)).camera.x);
  await until(centre, (x) => x === 28);
});

/** Every text whose contrast is under 4.5, and every reason that is cut off. It runs in the page. */
function unreadable() {
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
  /** @param {string[]} colors From the back. */
  const luminance = (colors) => {
    for (const color of colors) Object.assign(pen, { fillStyle: color }).fillRect(0, 0, 1, 1);
    const linear = [...pen.getImageData(0, 0, 1, 1).data].map((part) =>
      part <= 10 ? part / 3294 : ((part / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2];
  };
  const withText = [...document.querySelectorAll("body *")].filter((one) =>
    [...one.childNodes].some((node) => node.nodeType === 3 && node.textContent?.trim()),
  );
  return withText.flatMap((element) => {
    if (!element.checkVisibility() || element.closest(":disabled, textarea, option")) return [];
    const styles = [];
    for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement)
      styles.unshift(getComputedStyle(at));
    const [own, behind] = [getComputedStyle(element), styles.map((style) => style.backgroundColor)];
    const opacity = styles.reduce((all, style) => all * Number(style.opacity), 1);
    const ink = `color-mix(in srgb, ${element instanceof SVGElement ? own.fill : own.color} ${opacity * 100}%, transparent)`;
    const [dark, light] = [luminance(behind), luminance([...behind, ink])].sort((a, b) => a - b);
    const isCut = element.matches(".reason") && element.scrollWidth > element.clientWidth;
    return (light + 0.05) / (dark + 0.05) < 4.5 || isCut
      ? [`${element.tagName}.${element.getAttribute("class")}: ${element.textContent}`]
      : [];
  });
}

test("all text can be read at 1280 px in both themes, and a blocked lane is marked", async (t) => {
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    const { page } = await open(t, browser, ["run", "tests/browser/scenes/choosers"], {
      colorScheme,
      viewport: { width: 1280, height: 800 },
    });
    for (const [brain, tab] of [
      ["porter", "Brain"],
      ["burglar", "Brain"],
      ["sentry", "Brain"],
      ["sentry", "History"],
      ["pet", "Memory"],
      ["diner", "Tune"],
    ]) {
      await chooseAgent(page, brain);
      await openTab(page, tab);
      if (brain === "porter") await page.getByRole("button", { name: "wave" }).locator(".lane.blocked").waitFor();
      await until(
        () => page.evaluate(unreadable),
        (found) => found.length === 0,
      );
    }
    await openTab(page, "Editor");
    await press(page, "Show its Lua");
    await page.getByRole("textbox", { name: "Code" }).waitFor();
    await until(
      () => page.evaluate(unreadable),
      (found) => found.length === 0,
    );
  }
});
