// One key of many agents, as a typed array.

import { GumptionError, mistaken } from "./native.js";

/** @typedef {Float64Array | Float32Array | Uint8Array | BigUint64Array} Column */

/**
 * @typedef {object} Key
 * @property {bigint} handle
 * @property {Float64ArrayConstructor | Float32ArrayConstructor | Uint8ArrayConstructor | BigUint64ArrayConstructor} array
 * @property {number} width Elements for each agent.
 * @property {string} holds
 */

/** In the order of the `GUMPTION_KEY_` constants, from 1. */
const TYPES = [
  { array: Float64Array, width: 1, holds: "numbers" },
  { array: Float32Array, width: 1, holds: "numbers" },
  { array: Uint8Array, width: 1, holds: "booleans" },
  { array: Float32Array, width: 3, holds: "vectors" },
  { array: BigUint64Array, width: 1, holds: "agents" },
];

/**
 * The key in each type that it can be read as.
 * @param {string} name
 * @param {(type: number) => bigint} find
 * @returns {Key[]}
 */
export function findKey(name, find) {
  const keys = TYPES.flatMap((type, index) => {
    try {
      return [{ ...type, handle: find(index + 1) }];
    } catch (error) {
      if (error instanceof GumptionError && error.code === "invalid-value" && typeof name === "string") return [];
      throw error;
    }
  });
  if (keys.length > 0) return keys;
  throw new GumptionError(`\`${name}\` holds text or tables, which make no column; use get and set`);
}

/**
 * @param {Key[]} keys
 * @param {string} name
 * @param {Column} column
 */
export function keyFor(keys, name, column) {
  const key = keys.find(({ array }) => column instanceof array);
  const arrays = () => keys.map(({ array }) => array.name).join(" or ");
  if (!key) throw mistaken(`a ${arrays()}, since \`${name}\` holds ${keys[0].holds}`, column);
  if (column.length % key.width !== 0) throw new GumptionError(`\`${name}\` takes ${key.width} numbers for each agent`);
  return key;
}
