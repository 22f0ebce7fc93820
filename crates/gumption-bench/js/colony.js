// The scene `colony` in WebAssembly and in a native build, in turn, from loading to the last tick.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createWorld } from "gumption";

const [ROUNDS, TICKS] = [3, 1200];

async function inWebAssembly() {
  const world = await createWorld({ folder: new URL("../../../scenes", import.meta.url) });
  world.loadScene("colony/scene.lua");
  for (let tick = 0; tick < TICKS; tick++) world.tick(1 / 60);
  return world.hash();
}

/** @param {string} binary A release build of the `gumption` command. */
export async function colony(binary) {
  const natively = () =>
    JSON.parse(execFileSync(binary, ["run", "colony", "--ticks", `${TICKS}`, "--json"], { encoding: "utf8" })).hash;
  const [best, hashes] = [[Infinity, Infinity], new Set()];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, run] of [inWebAssembly, natively].entries()) {
      const began = performance.now();
      hashes.add(await run());
      best[index] = Math.min(best[index], (performance.now() - began) / TICKS);
    }
  }
  assert.equal(hashes.size, 1);
  console.log(
    `colony: ${best[0].toFixed(1)} ms a tick; native ${best[1].toFixed(1)} ms; ${(best[0] / best[1]).toFixed(2)} times as long`,
  );
}
