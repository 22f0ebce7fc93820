// A world. Each has a WebAssembly instance of its own, so it is freed as garbage and shares no fault with another.

import { findKey, keyFor } from "./columns.js";
import { listen } from "./inspector/channel.js";
import { answerer } from "./inspector/requests.js";
import { choice, GumptionError, isNode, mistaken, Native, number, only, whole } from "./native.js";
import { AXES, MOST_U32, readCommand, readLog, writeMesh } from "./structs.js";
import { agentBits, readValue, readVector, VALUE_SIZE, writeValue, writeVector } from "./values.js";

/** @import { Column, Key } from "./columns.js" */
/** @import { Mesh } from "./structs.js" */
/** @import { Agent, Point, Value, Vector } from "./values.js" */

/**
 * @typedef {object} WorldOptions
 * @property {string | URL} [folder] The project's folder, in Node. Scripts can read nothing outside it.
 * @property {Record<string, string | ArrayBuffer | ArrayBufferView>} [files] The project's files, by their paths.
 * @property {number | bigint} [seed] Sets every agent's random stream.
 */

/**
 * @typedef {object} Grid
 * @property {number} width
 * @property {number} height
 * @property {number} [moves] 4, or by default 8.
 * @property {ArrayLike<number>} [cells] Row by row: 0 for a wall, or else the cost of entering. By default all are 1.
 */

/**
 * @typedef {object} InspectorOptions
 * @property {string} [token] The secret in the page's address: at least 16 letters, digits, `-` or `_`.
 * @property {number} [port] In Node. By default it is 4867, or a free one if that is taken.
 * @property {string | URL} [page] In a browser: where the site has the package's `inspector/index.html`.
 */

const TICKETS = ["restart", "keep"];

/**
 * Makes an empty world.
 * @param {WorldOptions} [options]
 */
export async function createWorld(options = {}) {
  const { folder, files = {}, seed = 0 } = only(options, ["folder", "files", "seed"]);
  if (folder !== undefined && !isNode)
    throw new GumptionError("a browser has no folders: fetch the files, and give them as `files`", "unsupported");
  const bits = typeof seed === "bigint" ? seed : BigInt(whole(seed, Number.MAX_SAFE_INTEGER));
  const native = await Native.create();
  const root = folder === undefined ? 0 : native.text(await (await import("./node.js")).mount(native, folder));
  native.call("gumption_create_world", native.copy(BigUint64Array.of(24n, bits, BigInt(root))), native.first);
  const world = new World(native, native.u64(native.first));
  for (const [path, contents] of Object.entries(files)) world.putFile(path, contents);
  return world;
}

/** A project's scripts, its agents and all their running state. */
export class World {
  #native;
  #world;
  #isBusy = false;
  /** @type {Map<string, bigint>} */
  #brains = new Map();
  /** @type {Map<string, Key[]>} */
  #keys = new Map();
  /** @type {Map<string, number>} */
  #callbacks = new Map();
  /** @type {unknown[]} */
  #sightFailures = [];
  /** @type {import("./inspector/requests.js").Listener | undefined} */
  #listener;

  /**
   * Use `createWorld`.
   * @param {Native} native
   * @param {bigint} world
   */
  constructor(native, world) {
    if (!(native instanceof Native)) throw new GumptionError("a world is made by `await createWorld()`");
    this.#native = native;
    this.#world = world;
  }

  /**
   * Advances the world. Script errors do not throw: see `drainLogs`.
   * @param {number} seconds
   */
  tick(seconds) {
    this.#call("gumption_tick", number(seconds));
    const failures = this.#sightFailures.splice(0);
    if (failures.length > 0) throw failures[0];
  }

  /** The world's clock in seconds, and its counts. */
  info() {
    const at = this.#pointer("gumption_info");
    return {
      time: this.#native.f64(at),
      ticks: Number(this.#native.u64(at + 8)),
      agents: Number(this.#native.u64(at + 16)),
    };
  }

  /**
   * Changes a bound on scripts and searches, such as `"steps_per_callback"`.
   * @param {string} name
   * @param {number} limit
   */
  setLimit(name, limit) {
    this.#call("gumption_set_limit", this.#text(name), BigInt(whole(limit, Number.MAX_SAFE_INTEGER)));
  }

  /**
   * Adds or replaces a file. It hides the folder's file of that path.
   * @param {string} path
   * @param {string | ArrayBuffer | ArrayBufferView} contents
   */
  putFile(path, contents) {
    this.#call("gumption_put_file", this.#text(path), ...this.#native.buffer(contents));
  }

  /**
   * Runs a file, once, and makes known every brain that it defines or requires.
   * @param {string} path
   */
  loadScript(path) {
    this.#call("gumption_load_script", this.#text(path));
  }

  /**
   * If a file has changed, moves the agents to the new code, and says what was kept. After a mistake the old code
   * runs on, and this throws once for that edit.
   * @returns {string | null}
   */
  reload() {
    const changes = this.#pointer("gumption_reload");
    if (changes !== 0) this.#keys.clear();
    return changes === 0 ? null : this.#native.readText(changes);
  }

  /**
   * Calls a function in the table that a file returns.
   * @param {string} path
   * @param {string} name
   * @param {Value[]} values
   */
  call(path, name, ...values) {
    const list = this.#native.allocate(values.length * VALUE_SIZE);
    values.forEach((value, index) => writeValue(this.#native, value, list + index * VALUE_SIZE));
    return this.#result("gumption_call", this.#text(path), this.#text(name), list, values.length);
  }

  /**
   * Runs the Lua tests of a file, each in a world of its own.
   * @param {string} path
   * @returns {{ name: string, failure?: string }[]}
   */
  runTests(path) {
    return this.#result("gumption_run_tests", this.#text(path));
  }

  /**
   * Loads the scene that a file returns. Each tick then runs its `on_update`.
   * @param {string} path
   * @param {{ start?: boolean }} [options] With `start: false` its `on_start` is left out, for loading a save.
   */
  loadScene(path, options = {}) {
    this.#call("gumption_load_scene", this.#text(path), Number(only(options, ["start"]).start !== false));
  }

  /**
   * Uses one of the scene's tools.
   * @param {string} name
   * @param {Point} place
   */
  useTool(name, place) {
    this.#call("gumption_use_tool_at", this.#text(name), this.#vector(place));
  }

  /** What the scene's `report` returns. */
  report() {
    return this.#result("gumption_report");
  }

  /**
   * Makes an agent, which is entered at the next tick.
   * @param {string} brain
   * @param {Record<string, Value>} [memory]
   * @returns {Agent}
   */
  spawn(brain, memory) {
    return this.#handle("gumption_spawn", this.#brain(brain), this.#value(memory));
  }

  /**
   * Has the agent exit its behaviours and vanish at the next tick.
   * @param {Agent} agent
   */
  remove(agent) {
    this.#call("gumption_remove", agentBits(agent));
  }

  /**
   * The brain's agents in the order of its columns, or all agents.
   * @param {string} [brain]
   * @returns {Agent[]}
   */
  agents(brain) {
    return this.#list(
      8,
      (at) => this.#native.u64(at),
      "gumption_agents",
      brain === undefined ? 0n : this.#brain(brain),
    );
  }

  /**
   * The name of the agent's brain, or null if the agent is gone.
   * @param {Agent} agent
   */
  brainOf(agent) {
    const brain = this.#handle("gumption_brain_of", agentBits(agent));
    return brain === 0n ? null : this.#string("gumption_brain_name", brain);
  }

  /**
   * Moves the agent to another brain at the next tick.
   * @param {Agent} agent
   * @param {string} brain
   */
  setBrain(agent, brain) {
    this.#call("gumption_set_brain", agentBits(agent), this.#brain(brain));
  }

  /**
   * Updates the agent only every so many seconds, or with 0 on every tick.
   * @param {Agent} agent
   * @param {number} seconds
   */
  setEvery(agent, seconds) {
    this.#call("gumption_set_every", agentBits(agent), number(seconds));
  }

  /**
   * One key of the agent's memory, or an object of all.
   * @param {Agent} agent
   * @param {string} [key]
   */
  get(agent, key) {
    return this.#result("gumption_get", agentBits(agent), key === undefined ? 0 : this.#text(key));
  }

  /**
   * Writes one key of the agent's memory.
   * @param {Agent} agent
   * @param {string} key
   * @param {Value} value
   */
  set(agent, key, value) {
    this.#call("gumption_set", agentBits(agent), this.#text(key), this.#value(value));
  }

  /**
   * Adds to the end of a list in the agent's memory, such as an order.
   * @param {Agent} agent
   * @param {string} key
   * @param {Value} value
   */
  append(agent, key, value) {
    this.#call("gumption_append", agentBits(agent), this.#text(key), this.#value(value));
  }

  /**
   * One key of the shared memory, or an object of all.
   * @param {string} [key]
   */
  getShared(key) {
    return this.#result("gumption_get_shared", key === undefined ? 0 : this.#text(key));
  }

  /**
   * Writes one key of the shared memory.
   * @param {string} key
   * @param {Value} value
   */
  setShared(key, value) {
    this.#call("gumption_set_shared", this.#text(key), this.#value(value));
  }

  /**
   * Adds to the end of a list in the shared memory, such as a job.
   * @param {string} key
   * @param {Value} value
   */
  appendShared(key, value) {
    this.#call("gumption_append_shared", this.#text(key), this.#value(value));
  }

  /**
   * One key of the brain's `config`.
   * @param {string} brain
   * @param {string} key
   */
  getConfig(brain, key) {
    return this.#result("gumption_get_config", this.#brain(brain), this.#text(key));
  }

  /**
   * Changes one key of the brain's `config` for all its agents.
   * @param {string} brain
   * @param {string} key
   * @param {Value} value
   */
  setConfig(brain, key, value) {
    this.#call("gumption_set_config", this.#brain(brain), this.#text(key), this.#value(value));
  }

  /**
   * The brain's `look` table.
   * @param {string} brain
   */
  look(brain) {
    return this.#result("gumption_look", this.#brain(brain));
  }

  /**
   * Writes one key of all the brain's agents, in the order of `agents(brain)`. This is the fastest way in.
   * @param {string} brain
   * @param {string} key
   * @param {Column} column A vector takes three numbers.
   */
  writeColumn(brain, key, column) {
    const { handle, width } = keyFor(this.#key(brain, key), key, column);
    const stride = width * column.BYTES_PER_ELEMENT;
    this.#call(
      "gumption_write_column",
      this.#brain(brain),
      handle,
      this.#native.copy(column),
      column.length / width,
      stride,
    );
  }

  /**
   * Reads one key of all the brain's agents, likewise.
   * @template {Column} [Into=Column]
   * @param {string} brain
   * @param {string} key
   * @param {Into} [into] An array of the right length to fill, in place of a new one.
   * @returns {Into}
   */
  readColumn(brain, key, into) {
    const [native, keys] = [this.#native, this.#key(brain, key)];
    if (!into) this.#call("gumption_agents", this.#brain(brain), native.first, native.second);
    const column = into ?? /** @type {Into} */ (new keys[0].array(native.u32(native.second) * keys[0].width));
    const { handle, width } = keyFor(keys, key, column);
    const [at, stride] = [native.room(column.byteLength), width * column.BYTES_PER_ELEMENT];
    this.#call("gumption_read_column", this.#brain(brain), handle, at, column.length / width, stride);
    new Uint8Array(column.buffer, column.byteOffset, column.byteLength).set(
      native.bytes.subarray(at, at + column.byteLength),
    );
    return column;
  }

  /** The commands since the last call, in order. They pile up until they are drained. */
  drainCommands() {
    return this.#list(4, (at) => readCommand(this.#native, this.#native.u32(at)), "gumption_drain_commands");
  }

  /**
   * Ends actions, and counts the tickets that were not stale.
   * @param {number | number[]} tickets
   * @param {boolean} [succeeded]
   */
  finish(tickets, succeeded = true) {
    const list = Array.isArray(tickets) ? tickets : [tickets];
    const at = this.#native.allocate(8 * list.length);
    list.forEach((ticket, index) => {
      this.#native.view.setUint32(at + 8 * index, whole(ticket, Number.MAX_SAFE_INTEGER), true);
      this.#native.view.setUint32(at + 8 * index + 4, ticket / 2 ** 32, true);
    });
    return this.#pointer("gumption_finish", at, list.length, Number(Boolean(succeeded)));
  }

  /**
   * Sends a message, which is handled at the first tick at least `delay` seconds from now.
   * @param {Agent} agent
   * @param {string} name
   * @param {Value} [data]
   * @param {number} [delay]
   */
  send(agent, name, data, delay = 0) {
    this.#call("gumption_send", agentBits(agent), this.#text(name), this.#value(data), number(delay));
  }

  /**
   * Sends a message to every agent whose brain listens for it.
   * @param {string} name
   * @param {Value} [data]
   */
  broadcast(name, data) {
    this.#call("gumption_broadcast", this.#text(name), this.#value(data));
  }

  /**
   * Asks the agent's running behaviours at once. It gives undefined if none answers.
   * @param {Agent} agent
   * @param {string} name
   * @param {Value} [data]
   */
  ask(agent, name, data) {
    const { first, second } = this.#native;
    this.#call("gumption_ask", agentBits(agent), this.#text(name), this.#value(data), first, second);
    return this.#native.bytes[second] ? readValue(this.#native, first) : undefined;
  }

  /**
   * Lets scripts call `host.name(...)`. What it throws is a script error. It cannot use this world.
   * @param {string} name
   * @param {(agent: Agent | null, ...values: any[]) => Value | void} answer
   */
  register(name, answer) {
    const native = this.#native;
    const run = (/** @type {number} */ _user, /** @type {number} */ call) => {
      try {
        const values = Array.from({ length: native.u32(call + 12) }, (_, index) =>
          readValue(native, native.u32(call + 8) + index * VALUE_SIZE),
        );
        native.call("gumption_return", call, this.#value(answer(native.u64(call) || null, ...values) ?? null));
      } catch (error) {
        native.call("gumption_raise", call, native.buffer(error instanceof Error ? error.message : String(error))[0]);
      }
    };
    this.#install(`host.${name}`, answer, run, "vii", (callback) =>
      this.#call("gumption_register", this.#text(name), callback, 0),
    );
  }

  /**
   * Has the game say whether lines are clear, or with null goes back to the walls. What it throws, `tick` throws at its end.
   * @param {((from: Vector, to: Vector, observer: Agent | null, target: Agent | null) => boolean) | null} isClear
   */
  setLineOfSight(isClear) {
    const native = this.#native;
    const give = (/** @type {number} */ callback) => this.#call("gumption_set_line_of_sight", callback, 0);
    if (isClear === null) return give(0);
    const run = (/** @type {number} */ _user, /** @type {number} */ line) => {
      try {
        const [from, to] = [readVector(native, line + 16), readVector(native, line + 28)];
        return isClear(from, to, native.u64(line) || null, native.u64(line + 8) || null) ? 1 : 0;
      } catch (error) {
        this.#sightFailures[0] ??= error;
        return 0;
      }
    };
    this.#install("sight", isClear, run, "iii", give);
  }

  /**
   * Gives the world a grid, or with null takes any grid or mesh away.
   * @param {Grid | null} grid
   */
  setGrid(grid) {
    const {
      width,
      height,
      moves = 8,
      cells,
    } = only(grid ?? { width: 0, height: 0 }, ["width", "height", "moves", "cells"]);
    if (cells && cells.length !== width * height)
      throw new GumptionError(`a grid of ${width} by ${height} does not have ${cells.length} cells`);
    const costs = cells ? this.#native.copy(Uint8Array.from(cells, (cost) => whole(cost, 255))) : 0;
    this.#call("gumption_set_grid", whole(width, MOST_U32), whole(height, MOST_U32), whole(moves, 8), costs);
  }

  /** A copy of the grid. */
  grid() {
    const at = this.#pointer("gumption_grid");
    if (at === 0) return null;
    const [cells, width, height, moves] = [0, 4, 8, 12].map((offset) => this.#native.u32(at + offset));
    return { width, height, moves, cells: this.#native.bytes.slice(cells, cells + width * height) };
  }

  /**
   * Makes a cell a wall with 0, or else open at that cost.
   * @param {number} x
   * @param {number} y
   * @param {number} cost
   */
  setCell(x, y, cost) {
    this.#call("gumption_set_cell", whole(x, 2 ** 31 - 1), whole(y, 2 ** 31 - 1), whole(cost, 255));
  }

  /**
   * Gives the world a navigation mesh in place of any grid or mesh.
   * @param {Mesh} mesh
   */
  setMesh(mesh) {
    this.#call("gumption_set_mesh", writeMesh(this.#native, mesh));
  }

  /**
   * Closes an area of the mesh with 0, or else opens it at that cost.
   * @param {string} name
   * @param {number} cost
   */
  setArea(name, cost) {
    this.#call("gumption_set_area", this.#text(name), whole(cost, 255));
  }

  /**
   * Says which axis points up. A world begins with `"z"`.
   * @param {"y" | "z"} axis
   */
  setUp(axis) {
    this.#call("gumption_set_up", choice(axis, AXES));
  }

  /**
   * With true, moves and turns reach the game as commands even if there is a grid.
   * @param {boolean} byGame
   */
  setGameMovement(byGame) {
    this.#call("gumption_set_game_movement", Number(Boolean(byGame)));
  }

  /**
   * The place as it is on open ground, or null if it is not on any.
   * @param {Point} place
   */
  locate(place) {
    const { first, second } = this.#native;
    this.#call("gumption_locate", this.#vector(place), first, second);
    return this.#native.bytes[second] ? readVector(this.#native, first) : null;
  }

  /**
   * The points that the agent has still to walk to.
   * @param {Agent} agent
   */
  path(agent) {
    return this.#list(12, (at) => readVector(this.#native, at), "gumption_path", agentBits(agent));
  }

  /**
   * The bodies within the radius that have one of the tags, nearest first. With no tags, all count.
   * @param {Point} place
   * @param {number} radius
   * @param {string | string[]} [tags]
   * @returns {Agent[]}
   */
  nearby(place, radius, tags = []) {
    const names = Uint32Array.from([tags].flat(), (tag) => this.#text(tag));
    const values = [this.#vector(place), number(radius), this.#native.copy(names), names.length];
    return this.#list(8, (at) => this.#native.u64(at), "gumption_nearby", ...values);
  }

  /**
   * Sends a message to each body within the radius whose brain listens.
   * @param {Point} place
   * @param {number} radius
   * @param {string} name
   * @param {Value} [data]
   */
  broadcastWithin(place, radius, name, data) {
    this.#call("gumption_broadcast_within", this.#vector(place), number(radius), this.#text(name), this.#value(data));
  }

  /**
   * Makes a sound that carries `loudness` cells across open ground.
   * @param {Point} place
   * @param {number} loudness
   * @param {string} name
   */
  noise(place, loudness, name) {
    this.#call("gumption_noise", this.#vector(place), number(loudness), this.#text(name));
  }

  /** A hash of all running state, as 16 hex digits. It is the same in every host for the same inputs. */
  hash() {
    return this.#handle("gumption_hash").toString(16).padStart(16, "0");
  }

  /** The running state as bytes, which every host can load. */
  save() {
    return this.#bytes("gumption_save");
  }

  /**
   * Replaces the running state with a save, whose scripts must have been loaded. It says what did not fit the code.
   * @param {ArrayBuffer | ArrayBufferView} save
   * @param {"restart" | "keep"} [tickets] With `"keep"` no commands are given, for the game restores its own side.
   */
  load(save, tickets = "restart") {
    return this.#string("gumption_load", ...this.#native.buffer(save), choice(tickets, TICKETS));
  }

  /**
   * One agent's state, to park it or to move it to another world.
   * @param {Agent} agent
   */
  saveAgent(agent) {
    return this.#bytes("gumption_save_agent", agentBits(agent));
  }

  /**
   * Makes an agent from what `saveAgent` gave.
   * @param {ArrayBuffer | ArrayBufferView} save
   * @returns {Agent}
   */
  loadAgent(save) {
    return this.#handle("gumption_load_agent", ...this.#native.buffer(save));
  }

  /** Copies the running state within memory, for rollback. The copy lasts until `destroySnapshot`. */
  createSnapshot() {
    return Number(this.#handle("gumption_create_snapshot"));
  }

  /**
   * Goes back to a snapshot, keeping the present code.
   * @param {number} snapshot
   * @param {"restart" | "keep"} [tickets] With `"keep"` no commands are given, for the game restores its own side.
   */
  restore(snapshot, tickets = "restart") {
    this.#call("gumption_restore", BigInt(whole(snapshot, Number.MAX_SAFE_INTEGER)), choice(tickets, TICKETS));
  }

  /**
   * Frees a snapshot.
   * @param {number} snapshot
   */
  destroySnapshot(snapshot) {
    this.#call("gumption_destroy_snapshot", BigInt(whole(snapshot, Number.MAX_SAFE_INTEGER)));
  }

  /** Begins to record every input. */
  startRecording() {
    this.#call("gumption_start_recording");
  }

  /** The recording so far, as a file for `gumption replay`. */
  recording() {
    return this.#bytes("gumption_recording");
  }

  /** Ends the recording, and frees it. */
  stopRecording() {
    this.#call("gumption_stop_recording");
  }

  /** The log lines, then the warnings and then the script errors since the last call. */
  drainLogs() {
    return this.#list(4, (at) => readLog(this.#native, this.#native.u32(at)), "gumption_drain_logs");
  }

  /**
   * The names of the agent's running behaviours, depth first.
   * @param {Agent} agent
   * @returns {string[]}
   */
  active(agent) {
    return this.#result("gumption_active", agentBits(agent));
  }

  /**
   * The steps that are left of the agent's plans, the running one first.
   * @param {Agent} agent
   * @returns {string[]}
   */
  plan(agent) {
    return this.#result("gumption_plan", agentBits(agent));
  }

  /**
   * The present score of the option or goal with this name.
   * @param {Agent} agent
   * @param {string} name
   */
  score(agent, name) {
    this.#call("gumption_score", agentBits(agent), this.#text(name), this.#native.first);
    return this.#native.f64(this.#native.first);
  }

  /**
   * A sentence that says why the behaviour with this name is running, or is not.
   * @param {Agent} agent
   * @param {string} name
   */
  why(agent, name) {
    return this.#string("gumption_why", agentBits(agent), this.#text(name));
  }

  /**
   * Starts the inspector, and gives the address of its page.
   * @param {InspectorOptions} [options]
   */
  async startInspector(options = {}) {
    const { token: chosen, port, page } = only(options, ["token", "port", "page"]);
    const raw = Uint32Array.of(16, 0, 0, chosen === undefined ? 0 : this.#text(chosen));
    const token = this.#string("gumption_start_inspector", this.#native.copy(raw)).replace("?token=", "");
    const answer = answerer({
      post: (body) => this.#call("gumption_post_request", this.#text(body)),
      update: () => this.updateInspector(),
      takeReply: () => this.#result("gumption_take_reply"),
    });
    try {
      this.#listener = isNode
        ? await (await import("./node.js")).serve(answer, token, port)
        : listen(answer, token, page);
      return this.#listener.url;
    } catch (error) {
      this.stopInspector();
      throw error;
    }
  }

  /** Call it before each tick. It gives how fast the inspector's user wants time to pass: 1 is real time, and at 0 the
game should not tick. Without an inspector it gives 1. */
  updateInspector() {
    this.#call("gumption_update_inspector", this.#native.first);
    return this.#native.f64(this.#native.first);
  }

  /** Stops the inspector, if there is one. Until then, the world is not collected as garbage. */
  stopInspector() {
    this.#listener?.close();
    this.#listener = undefined;
    this.#call("gumption_stop_inspector");
  }

  /** @type {(name: string, ...values: (number | bigint)[]) => void} */
  #call = (name, ...values) => {
    // The library's own lock would say so, but without threads every lock is always free.
    if (this.#isBusy)
      throw new GumptionError("the world is in the middle of another call, so a callback cannot use it", "busy");
    try {
      this.#isBusy = true;
      this.#native.call(name, this.#world, ...values);
    } finally {
      this.#isBusy = false;
    }
  };

  /** @type {<Result>(read: (native: Native, at: number) => Result) => (name: string, ...values: (number | bigint)[]) => Result} */
  #reading =
    (read) =>
    (name, ...values) => {
      this.#call(name, ...values, this.#native.first);
      return read(this.#native, this.#native.first);
    };

  // Each calls a function whose last argument takes a result of that sort.
  #result = this.#reading(readValue);
  #handle = this.#reading((native, at) => native.u64(at));
  #pointer = this.#reading((native, at) => native.u32(at));
  #string = this.#reading((native, at) => native.readText(native.u32(at)));

  #text = (/** @type {string} */ name) => this.#native.text(name);
  #value = (/** @type {Value} */ value) => writeValue(this.#native, value);
  #vector = (/** @type {Point} */ point) => writeVector(this.#native, point);

  /**
   * Calls a function that lends an array and its length.
   * @template Item
   * @param {number} stride
   * @param {(at: number) => Item} read
   * @param {string} name
   * @param {(number | bigint)[]} values
   */
  #list(stride, read, name, ...values) {
    const native = this.#native;
    this.#call(name, ...values, native.first, native.second);
    const [first, count] = [native.u32(native.first), native.u32(native.second)];
    const items = [];
    for (let index = 0; index < count; index++) items.push(read(first + index * stride));
    return items;
  }

  /** @type {(name: string, ...values: bigint[]) => Uint8Array} */
  #bytes = (name, ...values) => {
    const native = this.#native;
    this.#call(name, ...values, native.first, native.second);
    return native.bytes.slice(native.u32(native.first), native.u32(native.first) + native.u32(native.second));
  };

  /**
   * It may make a call, which frees what was allocated, so it comes first among a call's arguments.
   * @param {string} name
   */
  #brain(name) {
    const handle = this.#brains.get(name) ?? this.#handle("gumption_find_brain", this.#text(name));
    this.#brains.set(name, handle);
    return handle;
  }

  /**
   * @param {string} brain
   * @param {string} name
   */
  #key(brain, name) {
    const keys =
      this.#keys.get(`${brain}\0${name}`) ??
      findKey(name, (type) => this.#handle("gumption_find_key", this.#brain(brain), this.#text(name), type));
    this.#keys.set(`${brain}\0${name}`, keys);
    return keys;
  }

  /**
   * Hands the library a callback, and frees the one that it replaces.
   * @param {string} purpose
   * @param {unknown} given The game's own function.
   * @param {Function} run
   * @param {string} signature
   * @param {(callback: number) => void} give
   */
  #install(purpose, given, run, signature, give) {
    if (typeof given !== "function") throw mistaken("a function", given);
    const [{ wasm }, old] = [this.#native, this.#callbacks.get(purpose)];
    const callback = wasm.addFunction(run, signature);
    give(callback);
    this.#callbacks.set(purpose, callback);
    if (old !== undefined) wasm.removeFunction(old);
  }
}
