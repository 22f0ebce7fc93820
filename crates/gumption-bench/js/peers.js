// The tree in Mistreevous, which has no state machines, and the machine in Yuka, which has no behaviour trees.

import { BehaviourTree, State as Status } from "mistreevous";
// @ts-expect-error It has no types.
import { State, StateMachine } from "yuka/build/yuka.module.js";

/** @import { Contender } from "./main.js" */

/** How many ticks each action lasts. The two of branch `n` are `2n` and `2n + 1`, and the fallback has no end. */
const TICKS = [30, 70, 50, 100, 40, 60, 80, 90, Infinity];
const branches = [0, 1, 2, 3].map(
  (n) => `sequence while(Is, ${n}) { action [Work, ${2 * n}] action [Work, ${2 * n + 1}] }`,
);
const TREE = `root { selector { ${branches.join(" ")} action [Work, 8] while(Is, 4) } }`;

/** Its selector does not look back at earlier branches, so each guard asks which branch is the first that applies. */
class Worker {
  branch = 0;
  action = -1;
  left = 0;

  /** @param {number} branch */
  Is(branch) {
    return branch === this.branch;
  }

  /** @param {number} action */
  Work(action) {
    if (action !== this.action) [this.action, this.left] = [action, TICKS[action]];
    else if (--this.left === 0) return Status.SUCCEEDED;
    return Status.RUNNING;
  }
}

/** @type {(agents: number) => Contender} */
export function mistreevous(agents) {
  const workers = Array.from({ length: agents }, () => new Worker());
  const trees = workers.map((worker) => new BehaviourTree(TREE, /** @type {any} */ (worker)));
  const doing = new Uint8Array(agents);
  /** @type {Contender["tick"]} */
  function tick([as, bs, cs, ds]) {
    for (let row = 0; row < agents; row++) {
      const a = as[row],
        b = bs[row],
        c = cs[row],
        d = ds[row];
      workers[row].branch =
        a > 0.7 && b < 0.4 ? 0 : b > 0.6 && c > 0.6 ? 1 : c < 0.4 && d > 0.5 ? 2 : d < 0.5 && a < 0.6 ? 3 : 4;
      do trees[row].step();
      while (!trees[row].isRunning());
      doing[row] = workers[row].action;
    }
  }
  return { tick, doing };
}

class Guard {
  a = 0.5;
  b = 0.5;
  c = 0.5;
  d = 0.5;
  action = 0;
  machine = new StateMachine(this);
}

class Idle extends State {
  enter(/** @type {Guard} */ guard) {
    guard.action = 0;
  }
  execute(/** @type {Guard} */ guard) {
    if (guard.a > 0.7) guard.machine.changeTo("chase");
    else if (guard.b > 0.6) guard.machine.changeTo("patrol");
  }
}

class Patrol extends State {
  enter(/** @type {Guard} */ guard) {
    guard.action = 1;
  }
  execute(/** @type {Guard} */ guard) {
    if (guard.a > 0.7) guard.machine.changeTo("chase");
    else if (guard.b < 0.4) guard.machine.changeTo("idle");
  }
}

class Chase extends State {
  enter(/** @type {Guard} */ guard) {
    guard.action = 2;
  }
  execute(/** @type {Guard} */ guard) {
    if (guard.c > 0.6) guard.machine.changeTo("attack");
    else if (guard.a < 0.5) guard.machine.changeTo("patrol");
  }
}

class Attack extends State {
  enter(/** @type {Guard} */ guard) {
    guard.action = 3;
  }
  execute(/** @type {Guard} */ guard) {
    if (guard.d < 0.4) guard.machine.changeTo("flee");
  }
}

class Flee extends State {
  enter(/** @type {Guard} */ guard) {
    guard.action = 4;
  }
  execute(/** @type {Guard} */ guard) {
    if (guard.d > 0.6) guard.machine.changeTo("idle");
  }
}

/** @type {(agents: number) => Contender} */
export function yuka(agents) {
  const states = { idle: new Idle(), patrol: new Patrol(), chase: new Chase(), attack: new Attack(), flee: new Flee() };
  const guards = Array.from({ length: agents }, () => new Guard());
  for (const { machine } of guards) {
    for (const [name, state] of Object.entries(states)) machine.add(name, state);
    machine.changeTo("idle");
  }
  const doing = new Uint8Array(agents);
  /** @type {Contender["tick"]} */
  function tick([a, b, c, d]) {
    for (let row = 0; row < agents; row++) {
      const guard = guards[row];
      guard.a = a[row];
      guard.b = b[row];
      guard.c = c[row];
      guard.d = d[row];
      guard.machine.update();
      doing[row] = guard.action;
    }
  }
  return { tick, doing };
}
