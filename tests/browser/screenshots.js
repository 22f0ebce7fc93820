// Takes the manual's pictures: `npm run screenshots`.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import {
  BINARY,
  chooseAgent,
  clickCell,
  copyOf,
  launch,
  open,
  openTab,
  press,
  ROOT,
  tickOf,
  until,
} from "./support.js";

/** @import { Page } from "playwright-core" */

const IMAGES = path.join(ROOT, "docs/images");
const browser = await launch();

/**
 * @param {string} name
 * @param {string} scene
 * @param {"light" | "dark"} colorScheme
 * @param {(page: Page) => Promise<unknown>} pose
 */
async function picture(name, scene, colorScheme, pose) {
  if (process.argv.length > 2 && !process.argv.includes(name)) return;
  /** @type {(() => unknown)[]} */
  const cleanUps = [];
  const options = { colorScheme, viewport: { width: 1400, height: 900 }, deviceScaleFactor: 1.25 };
  try {
    const { page } = await open({ after: (step) => cleanUps.push(step) }, browser, ["run", scene, "--paused"], options);
    await pose(page);
    await page.mouse.move(0, 0);
    await page.waitForTimeout(1500);
    await page.screenshot({ path: path.join(IMAGES, `${name}.png`), fullPage: true });
  } finally {
    for (const step of cleanUps) await step();
  }
}

/**
 * Steps by an exact number of ticks, so that each picture comes out the same every time.
 * @param {Page} page
 * @param {number} ticks
 */
async function advance(page, ticks) {
  const wanted = (await tickOf(page)) + ticks;
  await page.getByLabel("Speed").selectOption("16");
  await page.evaluate(async (count) => (await import(`${location.origin}/header.js`)).step(count), ticks);
  await until(
    () => tickOf(page),
    (tick) => tick === wanted,
  );
  await page.getByLabel("Speed").selectOption("1");
}

/**
 * @param {Page} page
 * @param {string} tool
 * @param {number[][]} cells
 */
async function place(page, tool, cells) {
  const button = page.getByRole("group", { name: "Tools" }).getByRole("button", { name: tool });
  if ((await button.getAttribute("aria-pressed")) !== "true") await button.click();
  for (const cell of cells) await clickCell(page, cell);
}

await picture("household", "household", "light", async (page) => {
  await advance(page, 3820);
  await place(page, "food", [
    [5, 12],
    [14, 4],
    [3, 17],
  ]);
  await place(page, "water", [
    [11, 12],
    [9, 17],
  ]);
  await place(page, "caffeine", [
    [17, 10],
    [12, 1],
  ]);
  await advance(page, 40);
  await press(page, "sleep");
});

await picture("why", "patrol", "dark", async (page) => {
  await advance(page, 1100);
  await press(page, "fight");
});

await picture("past", "household", "dark", async (page) => {
  await advance(page, 6000);
  await openTab(page, "History");
  await advance(page, -950);
});

await picture("tune", path.join(copyOf("scenes"), "library"), "light", async (page) => {
  await advance(page, 2400);
  await chooseAgent(page, "librarian");
  await openTab(page, "Tune");
  await page.getByRole("button", { name: /^rest/ }).click();
  await page.locator(".grip").first().press("Shift+ArrowLeft");
});

await picture("arena", "arena", "dark", async (page) => {
  await advance(page, 1080);
  await chooseAgent(page, "boss");
  await press(page, "angry");
});

await picture("pick", "squad", "light", async (page) => {
  await place(page, "steer", [[11, 5]]);
  await advance(page, 400);
  await chooseAgent(page, "soldier");
  await openTab(page, "Tune");
  await press(page, "cover (pick)");
  await page.getByLabel("Heat map").selectOption("danger");
});

await picture("editor", path.join(copyOf("scenes"), "patrol"), "light", async (page) => {
  await advance(page, 1100);
  await openTab(page, "Editor");
  await page.getByRole("treeitem", { name: "investigate" }).click();
});

await picture("icons", "household", "light", async (page) => {
  const sheet = await page.evaluate(async () => {
    const [{ pictures }, { sprite }] = await Promise.all(
      ["icons", "world/sprites"].map((name) => import(`${location.origin}/${name}.js`)),
    );
    return Object.entries(pictures).map(([icon, [, color]]) => {
      const image = sprite({ icon, color: `var(--${color ?? "teal"})`, moves: false }, 44).toDataURL();
      return `<div><img src="${image}" width="44"><br>${icon}</div>`;
    });
  });
  await page.goto("about:blank");
  await page.setViewportSize({ width: 960, height: 100 });
  const style = "display: grid; grid: auto-flow / repeat(13, 1fr); gap: 14px 0; margin: 14px; text-align: center";
  await page.setContent(`<body style="${style}; font: 12px Inter, system-ui">${sheet.join("")}</body>`);
});

await browser.close();
fs.writeFileSync(path.join(IMAGES, "resident.svg"), execFileSync(BINARY, ["graph", "household", "--format", "svg"]));
