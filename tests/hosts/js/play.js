// Plays `inputs.txt` through the npm package, and prints the hash. Its argument is the folder `tests/hosts`.

import fs from "node:fs";
import { createWorld, vector } from "gumption";

const folder = process.argv[2];
const world = await createWorld({ folder, seed: 7 });
world.loadScript("sentry.lua");
world.register("armour", (_, damage) => damage / 2);
const [agents, tickets] = [[], new Map()];
let effort = 0;

const verbs = {
  spawn: () => agents.push(world.spawn("sentry")),
  remove: (at) => world.remove(agents[at]),
  set: (at, key, number) => world.set(agents[at], key, number),
  vector: (at, key, ...parts) => world.set(agents[at], key, vector(...parts)),
  column: (key, ...numbers) => world.writeColumn("sentry", key, Float64Array.from(numbers)),
  shared: (key, number) => world.setShared(key, number),
  config: (key, number) => world.setConfig("sentry", key, number),
  send: (at, name, number) => world.send(agents[at], name, number),
  broadcast: (name, number) => world.broadcast(name, number),
  finish: (at, succeeded) => world.finish(tickets.get(agents[at]), succeeded !== 0),
  effort: () => world.setShared("effort", effort),
  tick(dt, count) {
    while (count-- > 0) {
      world.tick(dt);
      for (const { agent, ticket, args } of world.drainCommands().filter(({ kind }) => kind === "start")) {
        tickets.set(agent, ticket);
        effort += args.effort;
      }
    }
  },
};

for (const line of fs.readFileSync(`${folder}/inputs.txt`, "utf8").trim().split(/\r?\n/)) {
  const [verb, ...words] = line.split(" ");
  verbs[verb](...words.map((word) => (isNaN(word) ? word : Number(word))));
}
console.log(world.hash());
