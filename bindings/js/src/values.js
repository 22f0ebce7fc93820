// JavaScript's values as `GumptionValue`, and back.

import { GumptionError, mistaken, number } from "./native.js";

/** @import { Native } from "./native.js" */

/** @typedef {bigint} Agent It is the same in every run with the same inputs, and after a load. */
/** @typedef {{ x: number, y: number, z?: number }} Point */
/** @typedef {null | undefined | boolean | number | string | Agent | Vector | object} Value */

const [NIL, BOOLEAN, NUMBER, STRING, VECTOR, AGENT, TABLE] = [0, 1, 2, 3, 4, 5, 6];
export const VALUE_SIZE = 24;
const ENTRY_SIZE = 2 * VALUE_SIZE;
const DEEPEST = 200;

/** A position or a direction. It reaches Lua as a vector, where a plain `{ x, y }` would be a table. */
export class Vector {
  /**
   * @param {number} x
   * @param {number} y
   * @param {number} z
   */
  constructor(x, y, z) {
    this.x = x;
    this.y = y;
    this.z = z;
  }
}

/** @type {(x: number, y: number, z?: number) => Vector} */
export const vector = (x, y, z = 0) => new Vector(x, y, z);

/** @param {Agent} given */
export function agentBits(given) {
  if (typeof given === "bigint" && BigInt.asUintN(64, given) === given) return given;
  throw mistaken("an agent", given);
}

/**
 * @param {Native} native
 * @param {number} at
 */
export function readVector({ view }, at) {
  return new Vector(view.getFloat32(at, true), view.getFloat32(at + 4, true), view.getFloat32(at + 8, true));
}

/**
 * @param {Native} native
 * @param {Point} point
 * @param {number} [at]
 */
export function writeVector(native, point, at = native.allocate(12)) {
  if (typeof point?.x !== "number") throw mistaken("a vector", point);
  [point.x, point.y, point.z ?? 0].forEach((part, axis) => native.view.setFloat32(at + 4 * axis, number(part), true));
  return at;
}

/**
 * @param {Native} native
 * @param {number} at
 * @returns {any}
 */
export function readValue(native, at) {
  const { view } = native;
  switch (view.getUint32(at, true)) {
    case BOOLEAN:
      return view.getUint8(at + 8) !== 0;
    case NUMBER:
      return view.getFloat64(at + 8, true);
    case STRING:
      return native.readText(view.getUint32(at + 8, true), view.getUint32(at + 4, true));
    case VECTOR:
      return readVector(native, at + 8);
    case AGENT:
      return view.getBigUint64(at + 8, true);
    case TABLE:
      return readTable(native, view.getUint32(at + 8, true), view.getUint32(at + 4, true));
    default:
      return null;
  }
}

/**
 * A list is an array, a table with only names is an object, and any other is a `Map`.
 * @param {Native} native
 * @param {number} first
 * @param {number} count
 */
function readTable(native, first, count) {
  /** @type {[unknown, unknown][]} */
  const entries = [];
  for (let at = first; entries.length < count; at += ENTRY_SIZE) {
    entries.push([readValue(native, at), readValue(native, at + VALUE_SIZE)]);
  }
  if (entries.every(([key], index) => key === index + 1)) return entries.map(([, value]) => value);
  return entries.every(([key]) => typeof key === "string") ? Object.fromEntries(entries) : new Map(entries);
}

/**
 * @param {object} table
 * @returns {[Value, Value][]}
 */
function entriesOf(table) {
  if (table instanceof Map) return [...table];
  if (Array.isArray(table) || (ArrayBuffer.isView(table) && Symbol.iterator in table)) {
    return Array.from(/** @type {Iterable<Value>} */ (table), (item, index) => [index + 1, item]);
  }
  // A promise, a set or a date would arrive as an empty table.
  if (Object.prototype.toString.call(table) !== "[object Object]") throw mistaken("plain data", table);
  return Object.entries(table);
}

/**
 * @param {Native} native
 * @param {Value} value
 * @param {number} [at] Zeroed memory.
 * @param {object[]} [around] The tables that hold it.
 */
export function writeValue(native, value, at = native.allocate(VALUE_SIZE), around = []) {
  let [type, length, pointer] = [NIL, 0, 0];
  if (typeof value === "boolean") [type, pointer] = [BOOLEAN, Number(value)];
  else if (typeof value === "string") [type, [pointer, length]] = [STRING, native.buffer(value)];
  else if (typeof value === "number") {
    type = NUMBER;
    native.view.setFloat64(at + 8, value, true);
  } else if (typeof value === "bigint") {
    type = AGENT;
    native.view.setBigUint64(at + 8, agentBits(value), true);
  } else if (value instanceof Vector) {
    type = VECTOR;
    writeVector(native, value, at + 8);
  } else if (value !== null && value !== undefined) {
    if (around.includes(value) || around.push(value) > DEEPEST) {
      throw new GumptionError("the value holds itself, or is nested too deeply", "limit");
    }
    const entries = entriesOf(value);
    [type, length, pointer] = [TABLE, entries.length, native.allocate(entries.length * ENTRY_SIZE)];
    entries.forEach(([key, inner], index) => {
      writeValue(native, key, pointer + index * ENTRY_SIZE, around);
      writeValue(native, inner, pointer + index * ENTRY_SIZE + VALUE_SIZE, around);
    });
    around.pop();
  }
  native.view.setUint32(at, type, true);
  native.view.setUint32(at + 4, length, true);
  if (pointer !== 0) native.view.setUint32(at + 8, pointer, true);
  return at;
}
