// The inspector as a designer uses it.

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
  isDoing,
  launch,
  open,
  openTab,
  pause,
  press,
  shows,
  start,
  tickOf,
  type,
  until,
  valueOf,
} from "./support.js";

const CHOOSERS = "tests/browser/scenes/choosers";
const browser = await launch();
after(() => browser.close());

test("a walled-in resident waits, goes on when the wall opens, and eats what is placed", async (t) => {
  const { page } = await open(t, browser, ["run", "household", "--paused"]);
  await openTab(page, "Memory");
  const position = () => valueOf(page, "position");
  const home = await position();
  const [x, y] = home.split(",").map(Number);
  await press(page, "wall");
  for (const cell of [
    [x - 1, y],
    [x + 1, y],
    [x, y - 1],
    [x, y + 1],
  ])
    await clickCell(page, cell);
  await type(page, "hunger", "90");
  await page.getByLabel("Speed").selectOption("4");
  await press(page, "Play");
  await until(
    () => tickOf(page),
    (tick) => tick > 240,
  );
  assert.equal(await position(), home);
  assert.equal(await page.locator(".badge.error").count(), 0);

  await pause(page);
  await press(page, "erase");
  await clickCell(page, [x + 1, y]);
  await press(page, "food");
  await clickCell(page, [x + 1, y]);
  const foods = page.locator(".agent-row .name", { hasText: /^food$/ });
  await until(
    () => foods.count(),
    (count) => count > 0,
  );
  const [hunger, placed] = [Number(await valueOf(page, "hunger")), await foods.count()];
  await press(page, "Play");
  await until(
    () => foods.count(),
    (count) => count < placed,
  );
  await until(
    () => valueOf(page, "hunger"),
    (now) => Number(now) < hunger - 10,
  );
  assert.notEqual(await position(), home);
});

test("each chooser is drawn in its form, and says why a child does not run", async (t) => {
  const { page } = await open(t, browser, ["run", copyOf(CHOOSERS)]);
  for (const [brain, form, child, reason, line] of /** @type {const} */ ([
    ["sentry", "state machine", "flee", /fear > 5 is false \(fear = 0\)|has no transition to it/, /watch|rest/],
    ["pet", "layers", "drink", /thirst > config.limit is false \(thirst = 20, config.limit = 50\)/, /"drink"/],
    ["hunter", "tree", "shoot", /arrows > 0 is false \(arrows = 0\)/, /"shoot"/],
    ["porter", "action list", "wave", /carry.*hands|hands.*carry/, /"carry"|"wave"/],
    ["diner", "utility", "tip", /consideration wealth vetoes/, /"wealth"/],
    ["burglar", "planner", "fly", /has_wings/, /"fly"/],
  ])) {
    await chooseAgent(page, brain);
    const card = page.getByRole("region", { name: `${brain}: ${form}` });
    await card
      .getByRole("button", { name: /, running$/ })
      .first()
      .waitFor();
    await card.getByRole("button", { name: child, exact: true }).click();
    await shows(page.locator(".why h3"), new RegExp(`Why not ${child}`));
    await shows(page.locator(".why .answer"), reason);
    await shows(page.locator(".why figcaption"), /^\w+\.lua:\d+$/);
    await shows(page.locator(".why .meant"), line);
  }
  await shows(page.getByRole("list", { name: "Plan" }), /find key.*enter.*loot/);
});

test("it pauses on request, scrubs back, steps either way, and goes on with edited code", async (t) => {
  const folder = copyOf(CHOOSERS);
  const { page } = await open(t, browser, ["run", folder, "--paused", "--dt", "0.1"]);
  await chooseAgent(page, "sentry");
  await press(page, "rest");
  await press(page, "Pause when entered");
  await page.getByLabel("Speed").selectOption("8");
  await press(page, "Play");
  await shows(page.locator(".because"), /entered rest/);
  assert.equal(await tickOf(page), 21);

  await press(page, "Step back");
  await isDoing(page, /^watch$/);
  assert.equal(await tickOf(page), 20);
  await press(page, "Step forward");
  await isDoing(page, /^rest$/);
  await openTab(page, "History");
  await shows(page.locator(".moment").first(), /entered rest.*2 s passed.*scene.lua:11.*before: watch/);

  const slider = page.getByRole("slider", { name: "Timeline" });
  await slider.click({ position: { x: ((await slider.boundingBox())?.width ?? 0) / 3, y: 10 } });
  await until(
    () => tickOf(page),
    (tick) => tick === 7,
  );
  await shows(page.locator(".status"), /In the past/);
  await openTab(page, "Memory");
  assert.equal(await valueOf(page, "shifts"), "0");

  edit(path.join(folder, "scene.lua"), "shifts += 1", "shifts += 10");
  await shows(page.locator(".status"), /Paused/);
  await press(page, "Play");
  await shows(page.locator(".because"), /entered rest/);
  assert.deepEqual([await tickOf(page), await valueOf(page, "shifts")], [21, "10"]);

  await page.getByTitle("Do not pause for this").click();
  await press(page, "Pause when shifts changes");
  await press(page, "Play");
  await shows(page.locator(".because"), /shifts of #1 changed from 10 to 20/);
});

test("dragging a curve changes the agent's choice, and saving changes only that literal", async (t) => {
  const file = path.join(copyOf(CHOOSERS), "diner.lua");
  const original = fs.readFileSync(file, "utf8").replace(/\r?\n/g, "\r\n");
  fs.writeFileSync(file, original);
  const { page } = await open(t, browser, ["run", path.dirname(file)]);
  await chooseAgent(page, "diner");
  await openTab(page, "Tune");
  await press(page, "eat");

  const whatIf = page.getByRole("region", { name: "What if" });
  await whatIf.getByLabel("hunger").fill("100");
  await shows(whatIf.locator(".item", { hasText: "eat" }), /0\.97/);
  await isDoing(page, /^chat$/);

  const grip = page.getByRole("slider", { name: "midpoint" });
  await grip.hover();
  const { x, y } = (await grip.boundingBox()) ?? assert.fail("the handle is drawn");
  await page.mouse.down();
  await page.mouse.move(x - 200, y, { steps: 6 });
  await page.mouse.up();
  await isDoing(page, /^eat$/);
  const midpoint = await page.getByRole("spinbutton", { name: "midpoint" }).inputValue();
  assert.equal(fs.readFileSync(file, "utf8"), original);

  await press(page, "Save to file");
  await shows(page.locator(".toast"), /Saved to diner.lua/);
  assert.equal(fs.readFileSync(file, "utf8"), original.replace("midpoint = 0.7", `midpoint = ${midpoint}`));
  await press(page, "Undo");
  await shows(page.locator(".save"), /Not saved/);
  await press(page, "Discard");
  await isDoing(page, /^chat$/);
  assert.equal(fs.readFileSync(file, "utf8"), original);

  await press(page, "chat, running");
  await page.getByRole("region", { name: "Option chat" }).waitFor();
  await type(page, "weight", "0.01");
  await isDoing(page, /^eat$/);
  await press(page, "Save to file");
  await shows(page.locator(".toast.error"), /LAZINESS \* 2 on line \d+ is computed/);
  await press(page, "Discard");
  await isDoing(page, /^chat$/);
  assert.equal(fs.readFileSync(file, "utf8"), original);
});

test("each curve is drawn as the game scores it, and points and config are saved", async (t) => {
  const folder = copyOf(CHOOSERS);
  const read = (/** @type {string} */ file) => fs.readFileSync(path.join(folder, file), "utf8");
  const { page } = await open(t, browser, ["run", folder]);
  await chooseAgent(page, "diner");
  await openTab(page, "Tune");
  const card = page.getByRole("region", { name: "appetite" });
  for (const kind of ["step", "linear", "quadratic", "exponential", "log", "logistic", "bell", "points"]) {
    await card.getByLabel("curve").selectOption(kind);
    const known = () =>
      page.evaluate(async () => {
        const [{ subject }, { heightAt }] = await Promise.all(
          ["state", "tune/curves"].map((name) => import(`${location.origin}/${name}.js`)),
        );
        const { agent, brain } = subject();
        const { curve } = brain.behaviours[agent.scores[0].behaviour].considerations[0];
        return { curve, drawn: heightAt(curve, 0.4), scored: agent.scores[0].score };
      });
    const chosen = await until(known, ({ curve }) => curve.kind === kind);
    await card
      .locator(".grip")
      .first()
      .press(kind === "step" || kind === "bell" || kind === "logistic" ? "Shift+ArrowLeft" : "Shift+ArrowUp");
    const { scored } = await until(
      known,
      (now) => JSON.stringify(now.curve) !== JSON.stringify(chosen.curve) && Math.abs(now.drawn - now.scored) < 1e-6,
    );
    assert.ok(scored > 0, kind);
  }

  await chooseAgent(page, "pet");
  await type(page, "limit", "12.5");
  await isDoing(page, /^drink$/);
  await page.keyboard.press("Control+s");
  await shows(page.locator(".toast"), /Saved to diner.lua, scene.lua/);
  assert.match(read("scene.lua"), /config = \{ limit = 12.5 \}/);
  assert.match(read("diner.lua"), /curve = ai.curve.points \{ \{ 0, 0.13 \}, .* \} \}, -- only when starving/);
});

test("an agent keeps its place through an edit, and a broken file leaves the old code running", async (t) => {
  const file = path.join(copyOf(CHOOSERS), "scene.lua");
  const { page } = await open(t, browser, ["run", file]);
  await chooseAgent(page, "sentry");
  await openTab(page, "Memory");
  await type(page, "Message", "hit");
  await press(page, "Send");
  await isDoing(page, /^hurt$/);
  await shows(page.getByRole("region", { name: "Mail" }), /hit\s*from the game/);
  await openTab(page, "Brain");

  edit(file, "states = {", "states = { cheer = {},");
  await page.getByRole("button", { name: "cheer", exact: true }).waitFor();
  await page.getByRole("button", { name: "hurt, running" }).waitFor();
  await press(page, "Console");
  await shows(page.locator(".note.reload"), /sentry|kept/);

  edit(file, "fear > 5", "faer > 5");
  await shows(page.getByRole("alert"), /old code is still running.*did you mean fear.*scene.lua:11/);
  const tick = await tickOf(page);
  await until(
    () => tickOf(page),
    (now) => now > tick,
  );
  edit(file, "faer > 5", "fear > 5");
  await page.getByRole("alert").waitFor({ state: "detached" });
  await isDoing(page, /^hurt$/);
});

test("an edit of the scene's start marks the Restart button, which begins again and keeps the stops", async (t) => {
  const file = path.join(copyOf(CHOOSERS), "scene.lua");
  const { page } = await open(t, browser, ["run", file, "--dt", "0.1"]);
  await chooseAgent(page, "sentry");
  await press(page, "rest");
  await press(page, "Pause when entered");
  await shows(page.locator(".because"), /entered rest/);

  edit(file, "on_start = function(world)", "on_start = function(world) world:spawn(sentry)");
  await shows(page.locator(".toast"), /starts differently/);
  await page.locator(".transport .primary").click();
  await shows(page.locator(".sidebar .total"), /^8$/);
  assert.deepEqual([await tickOf(page), await page.locator(".transport .primary").count()], [0, 0]);
  await press(page, "Play");
  await shows(page.locator(".because"), /entered rest/);
  assert.equal(await tickOf(page), 21);
  await page.keyboard.press("Shift+R");
  await shows(page.locator(".clock .tick"), /^tick 0$/);
});

test("brains without a look differ in colour, and a running behaviour shows its data", async (t) => {
  const { page } = await open(t, browser, ["run", copyOf(CHOOSERS)]);
  await chooseAgent(page, "pet");
  const tints = await page.locator(".agent-row .avatar").evaluateAll((all) => all.map((one) => one.style.cssText));
  assert.equal(new Set(tints).size, 7);
  await openTab(page, "Memory");
  await shows(page.getByRole("region", { name: "Data of doze" }), /naps3/);
  await type(page, "thirst", "99");
  await page.getByRole("region", { name: "Data of doze" }).waitFor({ state: "detached" });
});

test("what scripts say stays text, and an error is shown with its source", async (t) => {
  const { page } = await open(t, browser, ["run", copyOf(CHOOSERS)]);
  await page.getByLabel("Search agents").fill("prank");
  await shows(page.locator(".sidebar .total"), /^1 of 7$/);
  await page.locator(".agent-row").click();
  await isDoing(page, /^<img src=x/);
  await press(page, "Console");
  await shows(page.locator(".note.log"), /<img src=x/);
  await openTab(page, "Memory");
  await page.getByRole("checkbox", { name: "broken" }).click();
  await shows(page.locator(".console .note.error"), /it broke <img.*times.*scene.lua:\d+.*error\("it broke/s);
  for (const tab of ["Brain", "History"]) await openTab(page, tab);
  assert.equal(await page.locator("img[src=x], [style*=url]").count(), 0);
  assert.equal(await page.title(), "choosers · Gumption");
});

test("it works by keyboard alone, in light and dark", async (t) => {
  const { page } = await open(t, browser, ["run", copyOf(CHOOSERS)], { colorScheme: "dark" });
  const { keyboard } = page;
  const lightness = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
  const tabTo = (/** @type {string} */ label) =>
    until(
      () => keyboard.press("Tab").then(() => page.evaluate(() => document.activeElement?.ariaLabel)),
      (now) => now === label,
    );
  assert.ok((await lightness()) < 40);
  await tabTo("Switch between light and dark");
  await keyboard.press("Enter");
  await until(lightness, (value) => value > 200);

  await keyboard.type("/diner");
  await shows(page.locator(".sidebar .total"), /^1 of 7$/);
  await keyboard.press("Enter");
  await keyboard.press("Escape");
  await isDoing(page, /^chat$/);
  await tabTo("eat");
  await keyboard.press("Enter");
  await shows(page.locator(".why .answer"), /chat scores 0.5/);

  await keyboard.press("t");
  await tabTo("eat");
  await keyboard.press("Enter");
  await tabTo("midpoint");
  for (let presses = 0; presses < 5; presses++) await keyboard.press("Shift+ArrowLeft", { delay: 50 });
  await isDoing(page, /^eat$/);

  await keyboard.press("p");
  await shows(page.locator(".status"), /Paused/);
  const tick = await tickOf(page);
  await keyboard.press(",");
  await until(
    () => tickOf(page),
    (now) => now === tick - 1,
  );
});

test("the page finds the game again by itself, but not without its token", async (t) => {
  const env = { GUMPTION_TOKEN: "a-token-for-this-test" };
  const { page, game } = await open(t, browser, ["run", "household"], { env });
  const again = ["run", copyOf(CHOOSERS), "--port", new URL(game.url).port];
  await game.stop();
  await shows(page.locator(".status"), /Reconnecting/);
  const restarted = await start(again, env);
  t.after(restarted.stop);
  await shows(page.locator(".brand"), /choosers\s*Live/);
  await chooseAgent(page, "sentry");
  await isDoing(page, /watch|rest/);

  await restarted.stop();
  t.after((await start(again)).stop);
  await shows(page.locator("h1"), /no valid token/);
});

test("a mesh is shown a floor at a time", async (t) => {
  const { page } = await open(t, browser, ["run", "station", "--paused", "--set", "gatekeeper.travellers=20"]);
  const picture = () =>
    page.locator("canvas").evaluate((canvas) => /** @type {HTMLCanvasElement} */ (canvas).toDataURL());
  await press(page, "Floor 1");
  await page.getByRole("button", { name: "Floor 1", pressed: true }).waitFor();
  const hall = await picture();
  await press(page, "Floor 2");
  await until(picture, (gallery) => gallery !== hall);
});

test("a pick's candidates say why they lost, its curves are tuned, and an influence is drawn", async (t) => {
  const { page } = await open(t, browser, ["run", "squad", "--paused"]);
  await press(page, "Step forward");
  await chooseAgent(page, "soldier");
  await openTab(page, "Memory");
  await type(page, "last_seen", "4, 3");
  await openTab(page, "Tune");
  await press(page, "cover (pick)");
  await press(page, "choose");
  await clickCell(page, [3, 4]);
  await shows(page.locator(".verdict"), /3, 4 It fails where/);
  await clickCell(page, [8, 3]);
  await shows(page.locator(".verdict"), /8, 3 .*scor/);
  await type(page.getByRole("region", { name: "near" }), "input from", "1");
  await shows(page.locator(".save"), /Not saved.*cover/);
  await page.getByLabel("Heat map").selectOption("danger");
  await shows(page.locator(".influence"), /peak (1|0\.9)/);
});

test("a hundred thousand agents can be scrolled and searched", async (t) => {
  const { page } = await open(t, browser, ["run", copyOf("tests/browser/scenes/crowd"), "--dt", "1"]);
  await shows(page.locator(".sidebar .total"), /^100,000$/);
  await page.getByRole("listbox").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await page.locator(".agent-row", { hasText: "#100000" }).waitFor();
  assert.ok((await page.locator(".agent-row").count()) < 100);
  await page.getByLabel("Search agents").fill("haul load>30000");
  await shows(page.locator(".sidebar .total"), /^3 of 100,000$/);
  await shows(page.locator(".agent-row .handle"), /^#50000\n#75000\n#100000$/);
});

test("a recording can be played, gone back in and asked why, but not changed", async (t) => {
  const folder = copyOf(CHOOSERS);
  const recording = path.join(folder, "run.recording");
  execFileSync(BINARY, ["run", folder, "--ticks", "30", "--dt", "0.1", "--record", recording], { stdio: "ignore" });
  const { page } = await open(t, browser, ["replay", recording, "--inspect"]);
  await chooseAgent(page, "sentry");
  await shows(page.locator(".because"), /recording ends/);
  assert.equal(await tickOf(page), 30);
  await isDoing(page, /^rest$/);
  await page.keyboard.press("<");
  await until(
    () => tickOf(page),
    (tick) => tick === 1,
  );
  await isDoing(page, /^watch$/);
  await press(page, "rest");
  await shows(page.locator(".why .answer"), /due in 2 s/);
  await openTab(page, "Memory");
  await type(page, "fear", "9");
  await shows(page.locator(".toast.error"), /recording can be looked at, but not changed/);
  await press(page, "Play");
  await shows(page.locator(".because"), /recording ends/);
});
