// Drives the Windows build's inspector and debugger under Wine. Arguments: the program, and a scene's folder as Linux and as
// Windows names it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import readline from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const [program, folder, windowsFolder] = process.argv.slice(2);

async function until(check) {
  for (let tries = 0; !(await check()); tries++) {
    assert.ok(tries < 600, `${check} never held`);
    await sleep(100);
  }
}

const game = spawn("wine", [program, "edit", windowsFolder, "--no-open", "--port", "0"]);
let said = "";
game.stderr.on("data", (text) => (said += text));
const url = new URL((await once(readline.createInterface(game.stdout), "line"))[0]);
const ask = async (request) => {
  const response = await fetch(new URL(`/api${url.search}`, url), { method: "POST", body: JSON.stringify(request) });
  assert.ok(response.ok, response.ok || (await response.text()));
  return response.json();
};
assert.match(await (await fetch(url)).text(), /<title>/);
const file = `${folder}/resident.lua`;
const before = fs.readFileSync(file, "utf8");
const { outside } = await ask({ ask: "outline", brain: "resident" });
await ask({ ask: "edit", brain: "resident", outside, edits: [{ do: "put", at: ["every"], text: "0.05" }] });
assert.equal(fs.readFileSync(file, "utf8").replace("  every = 0.05,\r\n", ""), before);
await until(() => said.includes("Reloaded"));
await ask({
  ask: "config",
  brain: "resident",
  key: (await ask({ ask: "catalog" })).brains.find(({ name }) => name === "resident").config[0].key,
  text: "7",
});
game.kill("SIGINT");
await until(() => said.includes("Not saved"));

fs.writeFileSync(
  `${folder}/stop_test.lua`,
  'test("it stops", function(world)\r\n  expect(world:ticks(), 0)\r\nend)\r\n',
);
const adapter = spawn("wine", [program, "dap"]);
let [heard, seq] = ["", 0];
adapter.stdout.on("data", (text) => (heard += text));
function send(command, args) {
  const body = JSON.stringify({ seq: ++seq, type: "request", command, arguments: args });
  adapter.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
}
send("initialize", { adapterID: "gumption" });
send("launch", { program: `${windowsFolder}\\stop_test.lua` });
// An editor may give the drive's letter in the other case.
send("setBreakpoints", { source: { path: `z${windowsFolder.slice(1)}\\stop_test.lua` }, breakpoints: [{ line: 2 }] });
send("configurationDone", {});
await until(() => heard.includes('"reason":"breakpoint"'));
adapter.kill();
