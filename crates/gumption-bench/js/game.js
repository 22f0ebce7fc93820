// Gumption as a contender: it writes the inputs, ticks, and carries out the commands.

import { createWorld } from "gumption";

const KEYS = ["a", "b", "c", "d"];
/** More ticks than any action lasts. */
const WHEEL = 128;

/**
 * @param {string} brain One of the native benchmark's, which name their actions by number.
 * @param {number} agents
 * @returns {Promise<import("./main.js").Contender>}
 */
export async function game(brain, agents) {
  const world = await createWorld({ folder: new URL("../brains", import.meta.url) });
  world.loadScript(`${brain}.lua`);
  const rows = new Map(Array.from({ length: agents }, (_, row) => [world.spawn(brain), row]));
  /** @type {number[][]} The tickets that end at each of the coming ticks. */
  const ending = Array.from({ length: WHEEL }, () => []);
  const doing = new Uint8Array(agents);
  let now = 0;
  /** @param {Float32Array[]} inputs */
  function tick(inputs) {
    KEYS.forEach((key, index) => world.writeColumn(brain, key, inputs[index]));
    world.finish(ending[++now % WHEEL].splice(0));
    world.tick(1 / 60);
    for (const { kind, agent, name, args, ticket } of world.drainCommands()) {
      if (kind !== "start") continue;
      doing[rows.get(agent) ?? 0] = Number(name);
      if (args.ticks) ending[(now + args.ticks) % WHEEL].push(ticket);
    }
  }
  return { tick, doing };
}
