// Measures the editor with a brain of 500 behaviours, for docs/editor.md.

import fs from "node:fs";
import path from "node:path";
import { copyOf, launch, open, press } from "./support.js";

const FRAMES = 300;
const EDITS = 11;

const waits = Array.from({ length: 9 }, () => '      ai.wait("random()"),\n').join("");
const branches = Array.from({ length: 50 }, (_, at) => `    ai.sequence {\n      name = "b${at}",\n${waits}    },\n`);
const file = path.join(copyOf("tests/browser/scenes/crowd"), "big.lua");
fs.writeFileSync(file, `return ai.brain {\n  name = "big",\n  run = ai.parallel {\n${branches.join("")}  },\n}\n`);

/** @type {(() => unknown)[]} */
const cleanUps = [];
const browser = await launch();
const { page } = await open({ after: (cleanUp) => cleanUps.push(cleanUp) }, browser, ["edit", file], {
  viewport: { width: 1280, height: 800 },
});

/** @type {(label: string, times: number[]) => void} */
function report(label, times) {
  const at = (/** @type {number} */ share) => times.sort((a, b) => a - b)[Math.floor(times.length * share)].toFixed(0);
  console.log(`${label}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`);
}

/**
 * The times between frames, with one move of the pointer or the wheel in each. It runs in the page.
 * @param {{ action: string, frames: number }} run
 */
async function frameTimes({ action, frames }) {
  const canvas = document.querySelector(".canvas");
  /** @type {number[]} */
  const times = [];
  for (let frame = 0, last = await new Promise(requestAnimationFrame); frame < frames; frame++) {
    const place = { clientX: 800 - 60 * Math.sin(frame / 15), clientY: 300 + 60 * Math.sin(frame / 10) };
    if (action === "pan") canvas?.dispatchEvent(new PointerEvent("pointermove", place));
    if (action === "zoom")
      canvas?.dispatchEvent(new WheelEvent("wheel", { ...place, deltaY: frame % 30 < 15 ? -10 : 10 }));
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}

/**
 * The time from the key that moves the selected card until the frame after it has moved. It runs in the page.
 * @param {string} key
 */
async function editTime(key) {
  const selected = () => document.querySelector(".behaviour.selected");
  const [{ id, ariaLabel } = document.body, began] = [selected() ?? undefined, performance.now()];
  selected()?.dispatchEvent(new KeyboardEvent("keydown", { key, altKey: true, bubbles: true }));
  while (selected()?.id === id || selected()?.ariaLabel !== ariaLabel) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return performance.now() - began;
}

await page.getByLabel("Find a behaviour").fill("b25");
await page.keyboard.press("Enter");
await page.keyboard.press("Escape");
const edits = [];
for (let edit = 0; edit < EDITS; edit++) {
  await page.waitForTimeout(1000);
  edits.push(await page.evaluate(editTime, edit % 2 === 0 ? "ArrowDown" : "ArrowUp"));
}
report("an edit", edits);

for (const view of ["close up", "whole brain"]) {
  if (view === "whole brain") await press(page, "Show the whole brain");
  for (const action of ["lighting", "pan", "zoom"]) {
    await page.mouse.move(800, 300);
    if (action === "pan") await page.mouse.down();
    report(`a frame, ${view}, ${action}`, await page.evaluate(frameTimes, { action, frames: FRAMES }));
    if (action === "pan") await page.mouse.up();
  }
}

for (const cleanUp of cleanUps.reverse()) await cleanUp();
await browser.close();
