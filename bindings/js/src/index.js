// Gumption for Node and browsers. The guide is docs/javascript.md.

export { GumptionError } from "./native.js";
export { Vector, vector } from "./values.js";
export { createWorld, World } from "./world.js";

/** @typedef {import("./values.js").Agent} Agent */
/** @typedef {import("./values.js").Point} Point */
/** @typedef {import("./values.js").Value} Value */
/** @typedef {import("./structs.js").Command} Command */
/** @typedef {import("./structs.js").Log} Log */
/** @typedef {import("./structs.js").Mesh} Mesh */
/** @typedef {import("./world.js").WorldOptions} WorldOptions */
