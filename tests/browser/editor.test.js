// The editor, as a designer uses it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import {
  BINARY,
  copyOf,
  edit,
  launch,
  launchFirefox,
  open,
  openTab,
  press,
  shows,
  type,
  until,
  valueOf,
} from "./support.js";

/** @import { Locator, Page } from "playwright-core" */

const browser = await (process.env.EDITOR_IN_FIREFOX ? launchFirefox() : launch());
after(() => browser.close());

/** @type {(page: Page, name: string) => Locator} */
const card = (page, name) => page.getByRole("treeitem", { name, exact: true }).first();
/** @type {(page: Page, name: string) => Locator} */
const group = (page, name) => page.getByRole("group", { name, exact: true });

/** @type {(page: Page, name: string) => Promise<unknown>} */
const isSelected = (page, name) => shows(page.locator(".form h2"), new RegExp(`^${name}$`));

/** @type {(page: Page, name: string) => Promise<void>} */
async function select(page, name) {
  await page.getByLabel("Find a behaviour").fill(name);
  const next = async () => {
    await page.keyboard.press("Enter");
    await page.evaluate(() => new Promise(requestAnimationFrame));
    return page.locator(".form h2").textContent();
  };
  await until(next, (title) => title === name);
  await page.keyboard.press("Escape");
  await page.locator(".behaviour.selected:focus").waitFor();
}

/** @type {(page: Page, key: string, name: string, title?: string) => Promise<void>} */
async function fromPalette(page, key, name, title = name) {
  await page.locator(".behaviour.selected").focus();
  await page.keyboard.press(key);
  await page.locator("#palette:focus").fill(name);
  await page.keyboard.press("Enter");
  await isSelected(page, title);
}

/**
 * @param {import("node:test").TestContext} t
 * @param {string} text
 */
async function editing(t, text, using = browser) {
  const file = path.join(copyOf("tests/browser/scenes/crowd"), "brain.lua");
  fs.writeFileSync(file, text);
  const { page } = await open(t, using, ["edit", file]);
  const read = () => fs.readFileSync(file, "utf8");
  return { page, file, read, has: (/** @type {string} */ part) => until(read, (now) => now.includes(part)) };
}

test("the tutorial's guard is built from an empty file without typing Lua, and catches the intruder", async (t) => {
  const folder = path.join(copyOf("tests/browser/scenes/crowd"), "yard");
  execFileSync(BINARY, ["new", folder]);
  const file = path.join(folder, "guard.lua");
  fs.writeFileSync(file, "");
  const { page, game } = await open(t, browser, ["edit", file]);
  const has = (/** @type {string} */ part) =>
    until(
      () => fs.readFileSync(file, "utf8"),
      (now) => now.includes(part),
    );
  /** @type {(within: Page | Locator, label: string, text: string, written: string) => Promise<unknown>} */
  const fill = (within, label, text, written) => type(within, label, text).then(() => has(written));

  for (const [name, kind] of [
    ["route", "table"],
    ["post", "number"],
    ["goal", "vector"],
    ["catches", "number"],
  ]) {
    await press(page, "Add key");
    await fill(page, "name of key", name, `${name} = 0`);
    await page.getByLabel(`type of ${name}`).selectOption(kind);
  }
  await press(page, "Add body");
  await fill(page, "speed", "2.5", "speed = 2.5");
  await press(page, "Add sight");
  await fill(group(page, "sight field"), "tags", "intruder", 'tags = "intruder"');
  await fill(page, "name of seen", "intruder", 'as = "intruder"');

  await fromPalette(page, "a", "utility");
  await fromPalette(page, "a", "option");
  await fill(page, "name", "chase", '"chase"');
  await fill(page, "when", "intruder ~= nil", "intruder ~= nil");
  await fromPalette(page, "a", "move_to");
  await fill(page, "place", "intruder", 'move_to("intruder")');
  await fill(page, "within", "1", "within = 1");
  await fromPalette(page, "a", "send");
  await fill(page, "to", "intruder", 'send("intruder"');
  await fill(page, "message", "caught", '"caught"');
  await fromPalette(page, "a", "set");
  await fill(page, "assignments", "catches += 1", "catches += 1");
  await fromPalette(page, "a", "wait");

  await select(page, "utility");
  await fromPalette(page, "a", "option");
  await fill(page, "name", "patrol", '"patrol"');
  await fill(page, "weight", "0.4", "weight = 0.4");
  await fill(page, "start", "#route > 0", "#route > 0");
  await fromPalette(page, "a", "set");
  await fill(page, "assignments", "post = post % #route + 1; goal = route[post]", "route[post]");
  await fromPalette(page, "a", "move_to");
  await fill(page, "place", "goal", 'move_to("goal")');
  await game.stop();
  assert.equal(fs.readFileSync(file, "utf8"), fs.readFileSync("tests/browser/scenes/built_guard.lua", "utf8"));

  const { page: running } = await open(t, browser, ["edit", folder]);
  await running.getByLabel("Speed", { exact: true }).selectOption("8");
  await running.getByRole("treeitem", { name: "patrol" }).and(running.locator(".running")).waitFor();
  await openTab(running, "World");
  await shows(running.locator(".report"), /catches1/);
});

const TREE = `local nap = { name = "nap", run = ai.wait(2) }

return ai.brain {
  name = "cat",
  memory = { hunger = 30, health = 9 },
  run = ai.selector {
    -- Food comes first.
    { name = "eat", when = "hunger > 50", run = ai.act("eat") },
    ai.sequence { name = "play", ai.wait(1), function(self) self.hunger += 1 end },
    nap,
  },
}
`;

/** @type {(page: Page, from: Locator, to: Locator, down: number) => Promise<void>} */
async function drag(page, from, to, down) {
  await from.hover();
  await page.mouse.down();
  const box = (await to.boundingBox()) ?? assert.fail("it is drawn");
  await page.mouse.move(box.x + box.width / 2, box.y + box.height * down, { steps: 4 });
  await page.mouse.up();
}

for (const [name, start] of Object.entries({ Chromium: launch, Firefox: launchFirefox })) {
  test(`in ${name}, behaviours are moved, wrapped, copied and deleted, and undo restores every byte`, async (t) => {
    const own = await start();
    const first = TREE.replaceAll("\n", "\r\n");
    const { page, read, has } = await editing(t, first, own);
    t.after(() => own.close());
    await drag(page, card(page, "eat"), card(page, "nap"), 0.95);
    await has('    nap,\r\n    -- Food comes first.\r\n    { name = "eat"');
    await select(page, "nap");
    await type(page, "cooldown", "4");
    await has('local nap = { name = "nap", cooldown = 4, run = ai.wait(2) }');
    await drag(page, card(page, "nap"), card(page, "play"), 0.5);
    await has("end, nap },");
    await fromPalette(page, "w", "invert");
    await has("ai.invert(nap)");
    await page.keyboard.press("u");
    await isSelected(page, "nap");
    await page.keyboard.press("Alt+ArrowUp");
    await has("ai.wait(1), nap, function");
    await select(page, "eat");
    await page.keyboard.press("Control+d");
    await has('{ name = "eat_2", when = "hunger > 50", run = ai.act("eat") },');
    await isSelected(page, "eat_2");
    await press(page, "Copy");
    await press(page, "Delete");
    await until(read, (now) => !now.includes("eat_2"));
    await select(page, "play");
    await press(page, "Paste");
    await has("eat_2");
    await isSelected(page, "eat_2");
    for (let steps = 0; steps < 9; steps++) await page.keyboard.press("Control+z");
    await until(read, (now) => now === first);
    await page.keyboard.press("Control+y");
    await has("    nap,\r\n    -- Food");
  });
}

test("a selection and a palette outlast an edit that was on its way", async (t) => {
  const { page, has } = await editing(t, TREE);
  await select(page, "play");
  // Firefox does not show a request's body to the test, so the edit is held inside the page.
  await page.evaluate(() => {
    const send = fetch;
    const released = new Promise((resolve) => addEventListener("release", resolve));
    window.fetch = async (url, request) => {
      if (String(request?.body).includes('"ask":"edit"')) await released;
      return send(url, request);
    };
  });
  await page.keyboard.press("Alt+ArrowUp");
  await select(page, "eat");
  await page.keyboard.press("w");
  await page.locator("#palette:focus").fill("invert");
  await page.evaluate(() => dispatchEvent(new Event("release")));
  await until(() => page.getByRole("button", { name: "Undo" }).isEnabled(), Boolean);
  await page.keyboard.press("Enter");
  await has('ai.invert({ name = "eat"');
});

test("a field completes keys, shows its value, and keeps a mistake out of the file", async (t) => {
  const { page, read, has } = await editing(t, TREE);
  await select(page, "eat");
  const [row, field] = [group(page, "when field"), page.getByRole("textbox", { name: "when" })];
  await shows(row.locator("output"), /^false$/);
  await field.fill("hunger > 5 + hea");
  await shows(row.locator(".mistake"), /unknown key hea/);
  await field.press("Enter");
  await page.locator(".behaviour.wrong").waitFor();
  assert.deepEqual([read(), await field.inputValue()], [TREE, "hunger > 5 + hea"]);
  await field.press("l");
  await field.press("ArrowDown");
  await field.press("Enter");
  await shows(row.locator("output"), /^true$/);
  await field.press("Enter");
  await has('when = "hunger > 5 + health"');
  await card(page, "eat").and(page.locator(".running")).waitFor();
});

test("a function is edited in the code pane while a text editor changes the file, and neither is lost", async (t) => {
  const { page, file, read, has } = await editing(t, TREE);
  await select(page, "function");
  await press(page, "Show its Lua");
  const code = page.getByRole("textbox", { name: "Code" });
  edit(file, "hunger += 1", "hunger += 3");
  await until(
    () => code.inputValue(),
    (text) => text === "function(self) self.hunger += 3 end",
  );
  edit(file, "hunger += 3", "hunger += 1");
  await until(
    () => code.inputValue(),
    (text) => text.includes("+= 1"),
  );
  await code.fill("function(self) self.hungr += 2 end");
  await shows(page.locator(".code .mistakes"), /did you mean hunger/);
  await shows(page.locator(".code .row.wrong .keyword"), /function/);
  edit(file, 'local nap = { name = "nap"', '-- Zzz.\nlocal nap = { name = "doze"');
  await card(page, "doze").waitFor();
  await code.fill("function(self) self.hunger += 2 end");
  await code.press("Control+Enter");
  await has("self.hunger += 2");
  edit(file, '"doze"', '"sleep"');
  await card(page, "sleep").waitFor();
  await press(page, "Undo");
  await until(read, (now) => now === `-- Zzz.\n${TREE.replace('"nap"', '"sleep"')}`);
});

test("states are added, joined, renamed and deleted", async (t) => {
  const { page, has, read } = await editing(t, "");
  await fromPalette(page, "a", "machine");
  await fromPalette(page, "a", "state");
  await type(page, "name", "alert");
  await isSelected(page, "alert");
  await drag(page, card(page, "idle").locator(".port"), card(page, "alert"), 0.5);
  await type(page, "after", "0.1");
  await has('{ to = "alert", after = 0.1 }');
  await card(page, "alert").and(page.locator(".running")).waitFor();
  await select(page, "alert");
  await fromPalette(page, "t", "idle", "alert");
  await has('to = "idle"');
  await select(page, "idle");
  await page.keyboard.press("F2");
  await page.locator("input[aria-label=name]:focus").fill("calm");
  await page.keyboard.press("Enter");
  await until(read, (now) => now.split("calm").length === 4 && !now.includes("idle"));
  await select(page, "calm");
  await page.keyboard.press("Delete");
  await until(read, (now) => now.includes('initial = "alert"') && !now.includes("calm"));
});

test("a drop joins a child that is there, a wrapped option keeps its weight, and a new lane is declared", async (t) => {
  const { page, has } = await editing(
    t,
    `return ai.brain { name = "cat", run = ai.parallel {
  ai.act("purr"),
  ai.utility {
    { name = "nap", run = ai.wait(1) },
    ai.loop { name = "play", weight = 2, ai.wait(2) },
  },
  ai.actions { { name = "wave" } },
} }`,
  );
  await drag(page, card(page, "act"), card(page, "nap"), 0.5);
  await has('{ name = "nap", run = ai.sequence { ai.wait(1), ai.act("purr") } }');
  await isSelected(page, "sequence");
  await select(page, "wave");
  await type(page, "lanes", "arms");
  await has('ai.actions { lanes = { "arms" }, { name = "wave", lanes = { "arms" } } }');
  await select(page, "play");
  assert.ok(await page.getByRole("button", { name: "Unwrap" }).isDisabled());
  await fromPalette(page, "w", "invert", "play");
  await has('name = "play",\n      weight = 2,\n      run = ai.invert(ai.loop { ai.wait(2) }),');
  await select(page, "cat");
  await type(page, "name", "lion");
  await card(page, "lion").and(page.locator(".running")).waitFor();
});

test("a key is renamed in a test too, and a line that may be another use is shown", async (t) => {
  const { page, file, has } = await editing(t, TREE);
  const lines = ['local cat = require("./brain")', "test('<b>', function(world)", "  print(world:spawn(cat).health)"];
  const other = path.join(path.dirname(file), "brain_test.lua");
  fs.writeFileSync(other, [...lines, '  print("health", "<b>")', "end)"].join("\n"));
  await type(page, "name of health", "lives");
  await has("lives = 9");
  await shows(page.locator(".notice .use"), /^brain_test.lua:4print\("health", "<b>"\)$/);
  assert.match(fs.readFileSync(other, "utf8"), /spawn\(cat\).lives/);
  await press(page, "Undo");
  await page.locator(".notice").waitFor({ state: "detached" });
  assert.match(fs.readFileSync(other, "utf8"), /spawn\(cat\).health/);
});

test("a planner's method gets its steps from the form, and a new body starts in the middle", async (t) => {
  const planner = 'ai.planner { goals = { { name = "live" } }, tasks = { { name = "eat" }, { name = "nap" } } }';
  const { page, has } = await editing(
    t,
    `return ai.brain { name = "cat", memory = { fed = false }, run = ${planner} }`,
  );
  await select(page, "live");
  await press(page, "Add method");
  await type(page, "condition of step 1", "fed");
  await has('ai.achieve("fed")');
  await press(page, "Add step");
  await page.getByRole("combobox", { name: "step 2" }).selectOption("nap");
  await has('ai.achieve("fed"), "nap"');
  await until(
    () => page.getByRole("combobox", { name: "step 2" }).inputValue(),
    (step) => step === "nap",
  );
  await page.getByRole("combobox", { name: "step 2" }).press("Escape");
  await page.locator(".behaviour.selected:focus").waitFor();
  await press(page, "Make each the bodies nearby");
  await has("body = {}");
  await openTab(page, "World");
  await openTab(page, "Memory");
  await until(
    () => valueOf(page, "position"),
    (position) => position === "8, 8",
  );
});

test("what is inherited, shared or made by code is marked and leads to its source", async (t) => {
  const { page } = await open(t, browser, ["edit", path.join(copyOf("scenes"), "patrol"), "--paused"]);
  await page.getByLabel("Brain", { exact: true }).selectOption("archer");
  await isSelected(page, "archer");
  await page
    .locator(".behaviour", { has: page.getByTitle("From extends") })
    .first()
    .click();
  await shows(page.locator(".origin"), /comes from extends[^]*share it: .*dog/);
  await page.locator(".origin .link").first().click();
  await shows(page.locator(".code header"), /enemy.lua:\d+/);
});

test("a brain of 500 behaviours is drawn whole, and is searched, folded and dragged across", async (t) => {
  const branch = (/** @type {unknown} */ _, /** @type {number} */ at) =>
    `ai.sequence { name = "b${at}", ${"ai.wait(0.1), ".repeat(9)}},`;
  const { page } = await editing(
    t,
    `return ai.brain { name = "big", run = ai.parallel {\n${Array.from({ length: 50 }, branch).join("\n")}\n} }`,
  );
  assert.equal(await page.getByRole("treeitem").count(), 502);
  await select(page, "b49");
  await card(page, "b49").click();
  await page.keyboard.press("f");
  await until(
    () => page.getByRole("treeitem").count(),
    (count) => count === 493,
  );
  const canvas = (await page.locator(".canvas").boundingBox()) ?? assert.fail("it is drawn");
  const topOf = async (/** @type {string} */ name) => (await card(page, name).boundingBox())?.y ?? NaN;
  await card(page, "b49").hover();
  await page.mouse.down();
  await page.mouse.move(canvas.x + 10, canvas.y + canvas.height / 2);
  await page.mouse.move(canvas.x + canvas.width / 2, canvas.y);
  await until(
    () => topOf("b47"),
    (top) => top > canvas.y,
  );
  await page.keyboard.press("Escape");
  await page.mouse.up();
  await press(page, "Show the whole brain");
  assert.ok((await topOf("b0")) > canvas.y && (await topOf("b49")) < canvas.y + canvas.height);
});
