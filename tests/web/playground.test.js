// The playground from a static host, and the inspector of a game in Node.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { createWorld } from "gumption";
import { chooseAgent, copyOf, launch, openTab, pause, press, shows, tickOf, type, until } from "../browser/support.js";
import { BUILT, host, natively, SCENES, visit } from "./support.js";

const browser = await launch();
after(() => browser.close());

async function playing(t, query = "") {
  const [context, url] = [
    await browser.newContext({ viewport: { width: 1360, height: 900 } }),
    await host(t, path.join(BUILT, "playground")),
  ];
  const page = await visit(t, context, url + query);
  return { context, url, page, inspector: page.frameLocator("iframe") };
}

const shownCard = (inspector, name) => inspector.getByRole("treeitem", { name, exact: true }).first();

async function rename(inspector, from, to) {
  await shownCard(inspector, from).waitFor();
  await inspector.getByLabel("Find a behaviour").fill(from);
  await until(
    async () => (
      await inspector.getByLabel("Find a behaviour").press("Enter"),
      inspector.locator(".form h2").textContent()
    ),
    (title) => title === from,
  );
  await type(inspector.locator(".form"), "name", to);
  await shownCard(inspector, to).waitFor();
}

test("every scene runs", async (t) => {
  const { page, inspector } = await playing(t);
  assert.deepEqual(await page.locator("#scene option").allTextContents(), SCENES);
  for (const name of SCENES) {
    await Promise.all([page.waitForURL(`**/?scene=${name}`), page.getByLabel("Scene").selectOption(name)]);
    await until(
      () => tickOf(inspector),
      (tick) => tick > 10,
    );
    assert.match(await page.frames()[1].title(), new RegExp(name));
  }
});

test("time goes back, and the scene restarts", async (t) => {
  const { inspector } = await playing(t);
  await until(
    () => tickOf(inspector),
    (tick) => tick > 60,
  );
  await pause(inspector);
  const present = await tickOf(inspector);
  await inspector.locator("body").press(",");
  await until(
    () => tickOf(inspector),
    (tick) => tick === present - 1,
  );
  await press(inspector, "Restart");
  await until(
    () => tickOf(inspector),
    (tick) => tick === 0,
  );
});

test("an edit reaches the game and another tab, outlasts a refresh, and downloads as a project", async (t) => {
  const { context, url, page, inspector } = await playing(t, "?scene=household#edit");
  const other = await visit(t, context, page.url());
  await shownCard(other.frameLocator("iframe"), "potter").waitFor();
  await page.bringToFront();
  await rename(inspector, "potter", "dîne");
  await shows(page.locator("#status"), /Edited: household\/household_test.lua, household\/resident.lua/);
  await shownCard(other.frameLocator("iframe"), "dîne").waitFor();
  await page.goto(url);
  await chooseAgent(inspector, "resident");
  await shows(inspector.locator("main.agent"), /dîne/);

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download the project")]);
  const folder = copyOf("tests/browser/scenes/crowd");
  execFileSync("unzip", ["-q", await download.path(), "-d", folder]);
  assert.match(fs.readFileSync(path.join(folder, "playground/household/resident.lua"), "utf8"), /"dîne"/);
  assert.equal(natively(["run", "playground/household", "--ticks", "60"], folder).errors, 0);

  page.once("dialog", (dialog) => dialog.accept());
  await Promise.all([page.waitForEvent("load"), press(page, "Undo all edits")]);
  await chooseAgent(inspector, "resident");
  await shows(inspector.locator("main.agent"), /^(?![^]*dîne)[^]*potter/);
});

test("a tuned value is named until it is saved", async (t) => {
  const { page, inspector } = await playing(t, "?scene=patrol");
  await chooseAgent(inspector, "dog");
  await openTab(inspector, "Tune");
  await type(inspector, "walk", "7.25");
  await shows(page.locator("#status"), /Press Save/);
  await press(inspector, "Save to file");
  await shows(page.locator("#status"), /^Edited: patrol\/\w+.lua.$/);
});

test("stored files that do not load are named, and can still be downloaded", async (t) => {
  const { page } = await playing(t);
  await page.evaluate(() => localStorage.setItem("gumption /site/ household/things.lua", "\nreturn ("));
  await page.reload();
  await shows(page.locator("#notice"), /cannot run[^]*things.lua:2/);
  await Promise.all([page.waitForEvent("download"), press(page, "Download the project")]);
});

test("in Node, the editor writes to the game's folder", async (t) => {
  const folder = copyOf("scenes");
  const world = await createWorld({ folder });
  world.loadScene("household/scene.lua");
  const url = await world.startInspector({ port: 0 });
  const loop = setInterval(() => (world.reload(), world.updateInspector() > 0 && world.tick(0.05)), 50);
  t.after(() => (clearInterval(loop), world.stopInspector()));
  const page = await visit(t, await browser.newContext({ viewport: { width: 1360, height: 900 } }), `${url}#edit`);
  await rename(page, "potter", "dine");
  assert.match(fs.readFileSync(path.join(folder, "household/resident.lua"), "utf8"), /"dine"/);
  world.reload();
  assert.match(world.why(world.agents("resident")[0], "dine"), /dine/);
});
