// WebAssembly gives what the native build gives.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { createWorld } from "gumption";
import { copyOf, ROOT } from "../browser/support.js";
import { natively, SCENES } from "./support.js";

function run(world, ticks) {
  while (ticks-- > 0) world.tick(1 / 60);
  return world.hash();
}

for (const name of SCENES) {
  test(`${name} has the native hash, and each goes on from the other's save`, async () => {
    const [folder, ticks] = [copyOf("scenes"), ["colony", "station"].includes(name) ? 20 : 1200];
    const world = await createWorld({ folder });
    world.startRecording();
    world.loadScene(`${name}/scene.lua`);
    assert.equal(
      run(world, ticks),
      natively(["run", name, "--ticks", `${ticks}`, "--save", "native.sav"], folder).hash,
    );
    fs.writeFileSync(path.join(folder, "web.sav"), world.save());
    fs.writeFileSync(path.join(folder, "web.rec"), world.recording());
    if (ticks > 20) assert.equal(natively(["replay", "web.rec"], folder).difference, null);

    const loaded = await createWorld({ folder });
    loaded.loadScene(`${name}/scene.lua`, { start: false });
    loaded.load(fs.readFileSync(path.join(folder, "native.sav")));
    assert.equal(run(loaded, 5), natively(["run", name, "--load", "web.sav", "--ticks", "5"], folder).hash);
  });
}

for (const [script, save] of [
  ["scene", "world-1"],
  ["scene", "world-2"],
  ["mesh", "mesh-2"],
]) {
  test(`the sample ${save} opens`, async () => {
    const folder = path.join(ROOT, "crates/gumption/tests/samples");
    const world = await createWorld({ folder });
    world.loadScene(`${script}.lua`, { start: false });
    world.load(fs.readFileSync(path.join(folder, `${save}.sav`)));
    assert.equal(
      run(world, 30),
      natively(["run", `${script}.lua`, "--load", `${save}.sav`, "--ticks", "30"], folder).hash,
    );
  });
}

test("the Lua tests pass", async () => {
  const folder = path.join(ROOT, "tests/lua");
  const world = await createWorld({ folder });
  const files = fs.readdirSync(folder, { recursive: true }).filter((file) => file.endsWith("_test.lua"));
  const outcomes = files.flatMap((file) => world.runTests(file.replaceAll("\\", "/")));
  assert.ok(outcomes.length > 400);
  assert.deepEqual(
    outcomes.filter(({ failure }) => failure),
    [],
  );
});

for (const body of [
  "while true do end",
  "local function f() return 1 + f() end f()",
  "local function f() pcall(f) f() end f()",
  'local function f() return string.gsub("a", ".", f) end f()',
  'local t = {} while true do t[#t + 1] = string.rep("x", 1e6) .. #t end',
  'local t = string.rep("x", 2 ^ 30)',
  "local t = table.create(2 ^ 28, 0)",
  'string.find(string.rep("a", 1e4), ".-.-.-.-.-b")',
  "local t = {} for _ = 1, 1e5 do t = { t } end self.bag = t",
  'local s = string.rep("x", 4e6) local a, b = s .. "a", s .. "b" while true do if a > b then break end end',
]) {
  test(`a runaway is stopped: ${body}`, async () => {
    const text = `return ai.brain { name = "a", memory = { bag = {} }, on_enter = function(self) ${body} end }`;
    const world = await createWorld({ files: { "a.lua": text } });
    world.loadScript("a.lua");
    world.spawn("a");
    world.tick(0.1);
    assert.deepEqual(
      world.drainLogs().map(({ level, file }) => [level, file]),
      [["error", "a.lua"]],
    );
  });
}

const NESTED = {
  brackets: (n) => `return ${"(".repeat(n)}1${")".repeat(n)}`,
  tables: (n) => `local t = ${"{".repeat(n)}${"}".repeat(n)}`,
  signs: (n) => `local a = 1 return ${"not ".repeat(n)}a`,
  choices: (n) => `local a = 1 return ${"if a then 1 else ".repeat(n)}2`,
  texts: (n) => `return ${"`{ ".repeat(n)}1${" }`".repeat(n)}`,
  blocks: (n) => `local a = 1 ${"if a then ".repeat(n)}${"end ".repeat(n)}`,
  functions: (n) => `return ${"function() return ".repeat(n)}1${" end".repeat(n)}`,
  calls: (n) => `return ${"tostring(".repeat(n)}1${")".repeat(n)}`,
  sums: (n) => `local a = 1 return a${" + a".repeat(n)}`,
  joins: (n) => `local a = "" return a${" .. a".repeat(n)}`,
  fields: (n) => `local a = {} a.a = a local b = a${".a".repeat(n)}`,
  branches: (n) => `local a = 1 if a == 0 then ${"elseif a == 2 then ".repeat(n)} end`,
  types: (n) => `type T = ${"{".repeat(n)}number${"}".repeat(n)}`,
  expressions: (n) => `return ai.brain { name = "a", run = { when = "${"(".repeat(n)}true${")".repeat(n)}" } }`,
  behaviours: (n) =>
    `local b = ai.wait() for _ = 1, ${n} do b = ai.selector { b } end return ai.brain { name = "a", run = b }`,
  literals: (n) =>
    `return ai.brain { name = "a", run = ${"ai.selector { ".repeat(n)}ai.script(function(self) self:wait(1) end)${" }".repeat(n)} }`,
  scripts: (n) =>
    `return ai.brain { name = "a", run = ai.script(function(self) ${"if self then ".repeat(n)}self:wait(1) ${"end ".repeat(n)} end) }`,
  methods: (n) =>
    `return ai.brain { name = "a", memory = { n = 0 }, on_update = function(self) self.n = ${"-(".repeat(n)}self.n${")".repeat(n)} end }`,
};

for (const [name, make] of Object.entries(NESTED)) {
  test(`deeply nested ${name} load, or are refused`, async () => {
    for (const depth of [20, 30, 48, 62, 98, 190, 990, 100000]) {
      const world = await createWorld({ files: { "a.lua": make(depth) } });
      try {
        world.loadScript("a.lua");
        if (make(1).includes("ai.brain")) world.spawn("a");
        world.tick(0.1);
      } catch (error) {
        assert.ok(depth > 20 && error.code === "script", `${depth}: ${error.message}`);
      }
    }
  });
}
