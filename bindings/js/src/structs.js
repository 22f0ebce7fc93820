// The structs of gumption.h, as they lie in 32-bit memory.

import { choice, GumptionError, number, only, whole } from "./native.js";
import { readValue, writeVector } from "./values.js";

/** @import { Native } from "./native.js" */
/** @import { Agent, Point } from "./values.js" */

/**
 * @typedef {object} Command A request from an agent to the game.
 * @property {"start" | "cancel" | "event"} kind
 * @property {Agent} agent
 * @property {string} name The name given to `ai.act` or `self:emit`.
 * @property {any} args
 * @property {number} ticket What to finish when the action ends. It is 0 for an event.
 */

/**
 * @typedef {object} Log A log line, or all the warnings or errors of one place.
 * @property {"info" | "warning" | "error"} level
 * @property {string} text Ready to print.
 * @property {number} count How many times it happened.
 * @property {Agent | null} agent The first that it came from.
 * @property {string} file Empty if it has no place.
 * @property {number} line From 1, or 0 if it has no place.
 */

/**
 * @typedef {object} Mesh The fields of `ai.navmesh`, with triangles or polygons in place of a file.
 * @property {ArrayLike<number>} vertices The x, y and z of one after another.
 * @property {ArrayLike<number>} indices The vertices of one face after another, from 0.
 * @property {ArrayLike<number>} [faceSizes] How many indices each face has, if not all are triangles.
 * @property {(string | null)[]} [faceAreas] The name of each face's area.
 * @property {Record<string, { box?: [Point, Point], cost?: number, open?: boolean, seeThrough?: boolean }>} [areas]
 * @property {{ name?: string, from: Point, to: Point, cost?: number, oneWay?: boolean }[]} [links]
 * @property {boolean} [baked] The faces are convex polygons that the engine has baked.
 * @property {"y" | "z"} [up]
 * @property {number} [radius]
 * @property {number} [height]
 * @property {number} [climb]
 * @property {number} [slope] In radians.
 * @property {number} [cell]
 */

const KINDS = /** @type {const} */ (["start", "cancel", "event"]);
const LEVELS = /** @type {const} */ (["info", "warning", "error"]);
const MESH_NUMBERS = /** @type {const} */ (["radius", "height", "climb", "slope", "cell"]);
export const AXES = ["y", "z"];
export const MOST_U32 = 2 ** 32 - 1;

/** @type {(native: Native, at: number) => Command} */
export const readCommand = (native, at) => ({
  kind: KINDS[native.u32(at + 48) - 1],
  agent: native.u64(at),
  name: native.readText(native.u32(at + 16)),
  args: readValue(native, at + 24),
  ticket: native.u32(at + 8) + native.u32(at + 12) * 2 ** 32,
});

/** @type {(native: Native, at: number) => Log} */
export const readLog = (native, at) => ({
  level: LEVELS[native.u32(at + 28) - 1],
  text: native.readText(native.u32(at + 16)),
  count: Number(native.u64(at + 8)),
  agent: native.u64(at) || null,
  file: native.readText(native.u32(at + 20)),
  line: native.u32(at + 24),
});

/**
 * An `Area` or a `Link`, which have one layout: a name, two points, and bytes.
 * @param {Native} native
 * @param {{ name?: string, points: Point[], bytes: number[] }[]} parts
 */
function writeParts(native, parts) {
  const first = native.allocate(32 * parts.length);
  parts.forEach(({ name, points, bytes }, index) => {
    const [at, text] = [first + 32 * index, name === undefined ? 0 : native.text(name)];
    native.view.setUint32(at, text, true);
    points.slice(0, 2).forEach((point, end) => writeVector(native, point, at + 4 + 12 * end));
    native.bytes.set(bytes, at + 28);
  });
  return [first, parts.length];
}

/**
 * @param {Native} native
 * @param {Mesh} mesh
 */
export function writeMesh(native, mesh) {
  only(mesh, ["vertices", "indices", "faceSizes", "faceAreas", "areas", "links", "baked", "up", ...MESH_NUMBERS]);
  const { vertices = [], indices = [], faceSizes, faceAreas, areas = {}, links = [] } = mesh;
  const [names, faceCount] = [Object.keys(areas).sort(), faceSizes?.length ?? indices.length / 3];
  if (vertices.length % 3 !== 0) throw new GumptionError("`vertices` must have three numbers for each vertex");
  if (faceAreas && faceAreas.length !== faceCount)
    throw new GumptionError("`faceAreas` must have one name for each face");
  const counts = (/** @type {ArrayLike<number>} */ list) =>
    native.copy(Uint32Array.from(list, (item) => whole(item, MOST_U32)));
  const areaNumber = (/** @type {string | null} */ name) => (name === null ? 0 : choice(name, names) + 1);
  const areaParts = names.map((name) => {
    const {
      box = [],
      cost = 1,
      open = true,
      seeThrough = false,
    } = only(areas[name], ["box", "cost", "open", "seeThrough"]);
    return { name, points: box, bytes: [whole(cost, 255, 1), Number(!open), Number(seeThrough)] };
  });
  const linkParts = links.map((link) => {
    const { name, from, to, cost = 1, oneWay = false } = only(link, ["name", "from", "to", "cost", "oneWay"]);
    return { name, points: [from, to], bytes: [whole(cost, 255, 1), Number(oneWay)] };
  });
  const numbers = Float32Array.from(MESH_NUMBERS, (name) => number(mesh[name] ?? 0));
  const words = [
    choice(mesh.up ?? "y", AXES),
    ...[native.copy(Float32Array.from(vertices)), vertices.length / 3, counts(indices), indices.length],
    faceSizes ? counts(faceSizes) : 0,
    faceAreas ? native.copy(Uint8Array.from(faceAreas, areaNumber)) : 0,
    faceCount,
    ...writeParts(native, areaParts),
    ...writeParts(native, linkParts),
    Number(Boolean(mesh.baked)),
    ...new Uint32Array(numbers.buffer),
  ];
  return native.copy(Uint32Array.of(4 * (1 + words.length), ...words));
}
