// The npm package's calls, in Node.

import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";
import { createWorld, vector, World } from "gumption";
import { copyOf, edit, ROOT } from "../browser/support.js";

/** Each gets a world with probe.lua loaded, and one agent that has had its first tick. */
function probing(name, body) {
  test(name, async () => {
    const folder = copyOf("tests/hosts");
    const world = await createWorld({ folder });
    world.loadScript("probe.lua");
    const agent = world.spawn("probe");
    world.tick(0.125);
    await body(world, agent, folder);
  });
}

probing("values of every type come back", (world, agent) => {
  const values = [
    null,
    false,
    -0.5,
    "",
    "\uFEFFa\0é🙂",
    "x".repeat(1e5),
    agent,
    vector(1, 2, 3),
    [],
    [1, [true]],
    { a: { b: agent } },
  ];
  for (const value of [...values, new Map([[agent, 5]]), JSON.parse('{ "__proto__": 1 }')]) {
    assert.deepEqual(world.call("probe.lua", "same", value), value);
  }
  assert.deepEqual(world.call("probe.lua", "same", Uint8Array.of(3, 4)), [3, 4]);
  assert.equal(world.call("probe.lua", "add", 1, 2), 3);
  world.append(agent, "bag", "last");
  world.appendShared("jobs", agent);
  world.setShared("alarm", true);
  world.setConfig("probe", "reach", 5);
  assert.deepEqual([world.get(agent).bag, world.getShared()], [["last"], { alarm: true, jobs: [agent] }]);
  assert.deepEqual([world.getConfig("probe", "reach"), world.look("probe")], [5, { icon: "dog" }]);
  assert.deepEqual(world.info(), { time: 0.125, ticks: 1, agents: 1 });
});

probing("columns", (world, agent) => {
  const other = world.spawn("probe", { health: 5 });
  const columns = {
    home: Float32Array.of(1, 2, 0, 3, 4, 0),
    friend: BigUint64Array.of(0n, agent),
    awake: Uint8Array.of(0, 1),
    health: Float64Array.of(0.1, 7),
  };
  for (const [key, column] of Object.entries(columns)) {
    world.writeColumn("probe", key, column);
    assert.deepEqual(world.readColumn("probe", key), column);
  }
  assert.deepEqual(
    ["home", "friend", "awake"].map((key) => world.get(other, key)),
    [vector(3, 4), agent, true],
  );
  const wide = new Float32Array(4);
  world.readColumn("probe", "health", wide.subarray(1, 3));
  assert.deepEqual([wide, world.agents("probe")], [Float32Array.of(0, 0.1, 7, 0), [agent, other]]);
  world.setBrain(other, "idler");
  world.setEvery(other, 1);
  world.remove(agent);
  world.tick(0.125);
  assert.deepEqual(
    [world.brainOf(other), world.brainOf(agent), world.readColumn("probe", "home").length],
    ["idler", null, 0],
  );
});

probing("commands, messages and logs", (world, agent) => {
  world.set(agent, "awake", true);
  world.send(agent, "shout", "hey");
  world.broadcast("crash");
  world.tick(0.125);
  const [shout, dig] = world.drainCommands();
  assert.deepEqual(shout, { kind: "event", agent, name: "shout", args: "hey", ticket: 0 });
  assert.deepEqual([dig.kind, dig.args], ["start", { depth: 2, tools: ["spade", "pick"] }]);
  assert.deepEqual([world.active(agent)[0], world.plan(agent).length, world.score(agent, "work")], ["work", 1, 0.5]);
  assert.match(world.why(agent, "work"), /is running/);
  assert.deepEqual([world.finish(dig.ticket), world.finish([dig.ticket])], [1, 0]);
  const [line, crash] = world.drainLogs();
  assert.deepEqual(
    [line.text, line.agent, crash.level, crash.file, crash.line],
    ["shouting", agent, "error", "probe.lua", 14],
  );
  assert.deepEqual([world.ask(agent, "spin"), world.ask(agent, "unheard")], [true, undefined]);
});

probing("host functions, also while the memory grows", (world, agent) => {
  world.register("game", (caller, { text }) => [caller, `${text}!`]);
  for (const text of ["a", "b".repeat(5e6)]) assert.deepEqual(world.ask(agent, "relay", { text }), [agent, `${text}!`]);
  const failures = [
    [() => world.tick(1), /middle of another call/],
    [() => assert.fail("no such door"), /no such door/],
    [async () => 1, /plain data, not an instance of Promise/],
  ];
  for (const [answer, said] of failures) {
    world.register("game", answer);
    world.ask(agent, "relay");
    assert.match(world.drainLogs()[0].text, said);
  }
});

probing("mistakes are refused, and the world goes on", async (world, agent) => {
  const [cycle, hash] = [{}, world.hash()];
  cycle.again = [cycle, cycle];
  const mistakes = [
    [() => world.set(agent, "bag", cycle), /holds itself/],
    [() => world.set(agent, "bag", [Math.abs]), /plain data/],
    [() => world.set(agent, "bag", Symbol("a")), /plain data/],
    [() => world.set(agent, "home", { x: 1, y: 2 }), /vector/],
    [() => world.get(agent, "health\0more"), /zero byte/],
    [() => world.get(1, "health"), /expected an agent, not 1/],
    [() => world.get(agent, "helth"), /did you mean `health`/],
    [() => world.spawn("prob"), /did you mean `probe`/],
    [() => world.spawn(agent), /expected a name/],
    [() => world.tick(), /expected a number/],
    [() => world.finish(undefined), /whole number/],
    [() => world.register("game"), /expected a function/],
    [() => world.writeColumn("probe", "health", [1]), /Float64Array or Float32Array/],
    [() => world.writeColumn("probe", "health", new Float32Array(2)), /1 agents/],
    [() => world.writeColumn("probe", "home", new Float32Array(4)), /3 numbers/],
    [() => world.readColumn("probe", "title"), /no column/],
    [() => world.readColumn("probe", "helth"), /did you mean/],
    [() => world.setGrid({ width: 2, height: 1, cells: [1, 256] }), /from 0 to 255, not 256/],
    [() => world.load(new Uint8Array(9)), /save/],
    [() => world.load(world.save(), "kept"), /"restart" or "keep"/],
    [() => new World(), /createWorld/],
  ];
  for (const [mistake, message] of mistakes) assert.throws(mistake, { name: "GumptionError", message });
  assert.equal(world.hash(), hash);
  world.setLimit("agents", 1);
  assert.throws(() => world.spawn("probe"), { code: "limit" });
  await assert.rejects(createWorld({ folder: "no such folder" }), { code: "file", message: /no such folder/ });
  await assert.rejects(createWorld({ sead: 1 }), /unknown option `sead`/);
});

probing("saves", (world, agent) => {
  const [hash, save, snapshot] = [world.hash(), world.save(), world.createSnapshot()];
  world.set(agent, "health", 1);
  world.restore(snapshot, "keep");
  world.destroySnapshot(snapshot);
  assert.equal(world.hash(), hash);
  world.set(agent, "health", 2);
  assert.equal(world.get(world.loadAgent(world.saveAgent(agent)), "health"), 2);
  world.load(save.buffer);
  assert.equal(world.hash(), hash);
  world.startRecording();
  world.stopRecording();
  assert.throws(() => world.recording());
});

probing("reloads and scenes", (world, agent, folder) => {
  assert.equal(world.reload(), null);
  world.readColumn("probe", "awake");
  edit(path.join(folder, "probe.lua"), "awake = false,", "awake = false,,");
  assert.throws(() => world.reload(), { code: "script", message: /probe.lua:8/ });
  world.putFile(
    "probe.lua",
    Buffer.from("\uFEFFreturn ai.brain {\r\n name = 'probe', memory = { awake = 7 } }", "utf16le"),
  );
  assert.ok(world.reload());
  assert.deepEqual(world.readColumn("probe", "awake"), Float64Array.of(7));
  world.putFile(
    "scene.lua",
    `return ai.scene { name = 'marks', memory = { x = 0 }, report = function(world) return world.memory.x end,
      tools = { { name = 'mark', use = function(world, cell) world.memory.x = cell.x end } } }`,
  );
  world.loadScene("scene.lua");
  world.useTool("mark", { x: 3, y: 4 });
  assert.equal(world.report(), 3);
});

probing("links lead within the folder, and not out of it", (world, agent, folder) => {
  fs.symlinkSync(path.join(folder, "sentry.lua"), path.join(folder, "inner.lua"));
  fs.symlinkSync(path.join(ROOT, "tests/hosts/sentry.lua"), path.join(folder, "outer.lua"));
  assert.throws(() => world.loadScript("outer.lua"), /outer.lua/);
  world.loadScript("inner.lua");
  assert.equal(world.brainOf(world.spawn("sentry")), "sentry");
});

probing("bodies", (world) => {
  assert.equal(world.grid(), null);
  world.setGrid({ width: 3, height: 2, moves: 4, cells: [1, 0, 1, 1, 1, 1] });
  world.setCell(0, 1, 9);
  assert.equal(world.grid().cells.join(""), "101911");
  const [walker, other] = [world.spawn("walker"), world.spawn("walker", { position: vector(2, 0) })];
  world.tick(0.125);
  world.broadcastWithin(vector(0, 0), 1, "go", vector(2, 0));
  world.noise(vector(0, 0), 9, "bang");
  world.tick(0.125);
  assert.deepEqual([world.path(walker)[3].x, world.get(other, "heard"), world.get(other, "seen")], [2, "bang", null]);
  assert.deepEqual([world.nearby({ x: 2, y: 0 }, 1, "walker"), world.nearby(vector(0, 0), 9).length], [[other], 2]);
  world.setLineOfSight((from, _, observer) => observer === other && from.x === 2);
  world.setGameMovement(true);
  world.tick(0.125);
  assert.deepEqual([world.get(other, "seen"), world.drainCommands()[0].name], [walker, "move_to"]);
  world.setLineOfSight(() => assert.fail("no rays"));
  assert.throws(() => world.tick(0.125), /no rays/);
  world.setLineOfSight(null);
  world.tick(0.125);
  world.setGrid(null);
  assert.equal(world.grid(), null);
});

probing("meshes", (world) => {
  world.setUp("y");
  world.setMesh({
    vertices: [-2, 1, -2, 9, 1, -2, 9, 1, 2, -2, 1, 2],
    indices: [0, 1, 2, 0, 2, 3],
    areas: { gate: { box: [vector(3, 0, -2), vector(4, 2, 2)], open: false } },
    links: [{ from: vector(2, 1, 1), to: vector(5, 1, 1) }],
  });
  const walker = world.spawn("walker");
  world.tick(0.125);
  world.send(walker, "go", vector(7, 1, 0));
  world.tick(0.125);
  assert.deepEqual([world.path(walker)[1].x, world.locate(vector(3.5, 1, 0))], [5, null]);
  world.setArea("gate", 1);
  assert.equal(world.locate(vector(3.5, 2, 0)).y, 1);
  assert.throws(() => world.setMesh({ vertices: [], indices: [0, 1, 2] }), /names a vertex/);
});

probing("the inspector's server answers only its own page", async (world) => {
  const url = new URL(await world.startInspector({ port: 0 }));
  const ask = (query, headers) =>
    fetch(new URL(`/api${query}`, url), { method: "POST", headers, body: '{ "ask": "pause", "paused": true }' });
  const statusOf = (options) =>
    new Promise((resolve) => http.get(url, options, (response) => resolve(response.resume().statusCode)));
  assert.deepEqual(
    [(await ask("?token=wrong")).status, (await ask(url.search, { origin: "http://site.example" })).status],
    [401, 403],
  );
  assert.deepEqual(
    [await statusOf({ headers: { host: "site.example" } }), await statusOf({ path: "/../package.json" })],
    [403, 404],
  );
  assert.equal(world.updateInspector(), 1);
  assert.equal((await ask(url.search)).status, 200);
  assert.equal(world.updateInspector(), 0);
  const second = await createWorld();
  await assert.rejects(second.startInspector({ port: Number(url.port) }), { code: "inspector" });
  world.stopInspector();
  await assert.rejects(fetch(url));
});

test("the package wraps the C API, and the manual names each method", () => {
  const read = (file) => fs.readFileSync(path.join(ROOT, file), "utf8");
  const source = ["world", "native", "columns"].map((name) => read(`bindings/js/src/${name}.js`)).join();
  const functions = [...read("crates/gumption-c/include/gumption.h").matchAll(/^GumptionStatus gumption_(\w+)/gm)];
  assert.deepEqual(
    functions.map(([, name]) => name).filter((name) => !source.includes(`"gumption_${name}"`)),
    ["destroy_world", "use_tool", "read", "write", "set_workers", "record_to"],
  );
  const methods = Object.getOwnPropertyNames(World.prototype).filter((name) => name !== "constructor");
  assert.deepEqual(
    methods.filter((name) => !read("docs/javascript.md").includes(`\`${name}(`)),
    [],
  );
});
