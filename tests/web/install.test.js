// The packed tarball, installed into a fresh project as a user would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { chooseAgent, copyOf, launch, launchFirefox, pause, ROOT, shows } from "../browser/support.js";
import { BUILT, host, visit } from "./support.js";

const tarball = path.join(
  BUILT,
  fs.readdirSync(BUILT).find((name) => name.endsWith(".tgz")),
);
const project = copyOf("bindings/js/example");
const run = (program, ...args) => execFileSync(program, args, { cwd: project, encoding: "utf8" });
run("npm", "install", "--offline", "--no-audit", "--no-fund", tarball);

test("the manual's example runs, and TypeScript accepts it but not a mistake", () => {
  const [, example] = fs.readFileSync(path.join(ROOT, "docs/javascript.md"), "utf8").match(/```js\n([^]*?)```/);
  fs.writeFileSync(path.join(project, "manual.js"), example);
  assert.match(run("node", "manual.js"), /^start 2n run\n.*`health < 20` is false \(health = 80\)/);
  fs.writeFileSync(path.join(project, "manual.ts"), `${example}// @ts-expect-error\nworld.why(1, "flee");\n`);
  run(
    "node",
    path.join(ROOT, "node_modules/typescript/bin/tsc"),
    "--strict",
    "--noEmit",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "manual.ts",
  );
});

test("the inputs that all hosts share give Rust's hash", () => {
  fs.copyFileSync(path.join(ROOT, "tests/hosts/js/play.js"), path.join(project, "play.js"));
  assert.equal(run("node", "play.js", path.join(ROOT, "tests/hosts")).trim(), process.env.GUMPTION_REFERENCE);
});

for (const [name, start] of Object.entries({ Chromium: launch, Firefox: launchFirefox })) {
  test(`the example is played in ${name}, and its inspector explains a guard`, async (t) => {
    const browser = await start();
    const context = await browser.newContext({
      colorScheme: null,
      reducedMotion: null,
      forcedColors: null,
      contrast: null,
    });
    const game = await visit(t, context, await host(t, project));
    await shows(game.getByRole("status"), /6 coins to go/);
    await game.keyboard.down("ArrowRight");
    await shows(game.getByRole("status"), /5 coins to go/);
    const inspector = await visit(t, context, await game.getByRole("link").getAttribute("href"));
    t.after(() => browser.close());
    await chooseAgent(inspector, "guard");
    await pause(inspector);
    await shows(inspector.locator("main.agent"), /chase[^]*search[^]*patrol/);
  });
}
