// Gumption beside Mistreevous, Yuka and its own native build. Run `scripts/build-web` first.
// Usage: node crates/gumption-bench/js/main.js [--quick] [--native GUMPTION]

import assert from "node:assert/strict";
import { parseArgs } from "node:util";
import { colony } from "./colony.js";
import { game } from "./game.js";
import { mistreevous, yuka } from "./peers.js";
import { waves } from "./waves.js";

/**
 * @typedef {object} Contender
 * @property {(inputs: Float32Array[]) => void} tick
 * @property {Uint8Array} doing Each agent's action.
 */

const { values } = parseArgs({ options: { quick: { type: "boolean" }, native: { type: "string" } } });
const [agents, rounds, ticks] = values.quick ? [200, 3, 100] : [10000, 15, 40];

/**
 * They take turns on the same inputs, and must decide alike on every tick.
 * @param {string} workload
 * @param {number} period
 * @param {string} peer
 * @param {Contender} theirs
 */
async function race(workload, period, peer, theirs) {
  const contenders = [await game(workload, agents), theirs].map((contender) => ({
    ...contender,
    inputs: waves(agents, period),
    times: /** @type {number[]} */ ([]),
  }));
  for (let round = 0; round < rounds; round++) {
    const decisions = contenders.map(({ tick, doing, inputs, times }) => {
      let spent = 0;
      const made = Array.from({ length: ticks }, () => {
        const [columns, began] = [inputs(), performance.now()];
        tick(columns);
        spent += performance.now() - began;
        return doing.slice();
      });
      times.push((spent * 1e6) / agents / ticks);
      return made;
    });
    assert.deepEqual(decisions[0], decisions[1], `${peer} decides differently`);
  }
  const [ours, others] = contenders.map(({ times }) => times.sort((a, b) => a - b)[rounds >> 1]);
  console.log(
    `${workload}: ${ours.toFixed(1)} ns an agent-tick; ${peer} ${others.toFixed(1)} ns; ratio ${(others / ours).toFixed(2)}`,
  );
}

await race("tree", 520, "Mistreevous", mistreevous(agents));
await race("machine", 235, "Yuka", yuka(agents));
if (values.native) await colony(values.native);
