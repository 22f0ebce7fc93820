// One instance of the C library in WebAssembly: its memory, and calls into it.

import instantiate from "./wasm.js";

/** By the number of their `GUMPTION_ERROR_` constant, from 1. */
const CODES = /** @type {const} */ ([
  "invalid-value",
  "bad-handle",
  "no-such-agent",
  "unknown-name",
  "script",
  "file",
  "limit",
  "format",
  "busy",
  "unsupported",
  "internal",
  "inspector",
]);

/** A call was refused. Unless `code` is `"internal"`, the world is as it was. */
export class GumptionError extends Error {
  name = "GumptionError";

  /**
   * @param {string} message
   * @param {(typeof CODES)[number]} [code]
   */
  constructor(message, code = "invalid-value") {
    super(message);
    this.code = code;
  }
}

export const isNode = Boolean(globalThis.process?.versions?.node);

const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];
/** Up to this many bytes, a loop is faster than the decoder. */
const SHORT_TEXT = 16;
/** @type {number[]} */
const NOTHING = [];

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

async function compile() {
  const url = new URL("./wasm.wasm", import.meta.url);
  if (isNode) return WebAssembly.compile(await (await import("./node.js")).readFile(url));
  const response = await fetch(url);
  if (!response.ok) throw new GumptionError(`cannot fetch ${url}: status ${response.status}`, "file");
  return WebAssembly.compile(await response.arrayBuffer());
}

export class Native {
  /** @type {number[]} What the arguments of the next call point to. */
  #allocated = [];
  /** @type {GumptionError | undefined} */
  #failure;
  #room = 0;
  #bytes;
  #view;

  static async create() {
    compiled ??= compile().catch((error) => ((compiled = undefined), Promise.reject(error)));
    const code = await compiled;
    const wasm = await new Promise((resolve, reject) => {
      instantiate({
        instantiateWasm: (imports, done) => WebAssembly.instantiate(code, imports).then(done, reject),
      }).then(resolve, reject);
    });
    return new Native(wasm);
  }

  /** @param {any} wasm Emscripten's module. */
  constructor(wasm) {
    this.wasm = wasm;
    this.#bytes = /** @type {Uint8Array} */ (wasm.HEAPU8);
    this.#view = new DataView(this.#bytes.buffer);
    /** @type {number} Room for a call's first result, which is read as soon as the call returns. */
    this.first = wasm._malloc(32);
    /** @type {number} Room for its second. */
    this.second = wasm._malloc(32);
  }

  /** Any call can make the memory grow, which ends all earlier views of it. */
  get view() {
    if (this.#bytes !== this.wasm.HEAPU8) this.#view = new DataView((this.#bytes = this.wasm.HEAPU8).buffer);
    return this.#view;
  }

  /** @returns {Uint8Array} */
  get bytes() {
    return this.wasm.HEAPU8;
  }

  /** @param {number} at */
  u32(at) {
    return this.view.getUint32(at, true);
  }

  /** @param {number} at */
  u64(at) {
    return this.view.getBigUint64(at, true);
  }

  /** @param {number} at */
  f64(at) {
    return this.view.getFloat64(at, true);
  }

  /**
   * @param {number} at
   * @param {number} [length] By default, up to the zero byte.
   */
  readText(at, length = this.bytes.indexOf(0, at) - at) {
    const { bytes } = this;
    let text = "";
    while (length <= SHORT_TEXT && text.length < length && bytes[at + text.length] < 128) {
      text += String.fromCharCode(bytes[at + text.length]);
    }
    return text.length === length ? text : decoder.decode(bytes.subarray(at, at + length));
  }

  /**
   * Zeroed memory that lasts until the next call ends.
   * @param {number} size
   * @returns {number}
   */
  allocate(size) {
    if (this.#failure) throw this.#failure;
    const at = size < 2 ** 31 ? this.wasm._malloc(size) : 0;
    if (at === 0) throw new GumptionError(`there is no room for ${size} bytes`, "limit");
    this.#allocated.push(at);
    this.bytes.fill(0, at, at + size);
    return at;
  }

  /**
   * Memory for a large result, which lasts until this is called again.
   * @param {number} size
   */
  room(size) {
    this.wasm._free(this.#room);
    this.#room = 0;
    this.allocate(size);
    return (this.#room = /** @type {number} */ (this.#allocated.pop()));
  }

  /**
   * A copy with a zero byte after it.
   * @param {ArrayBufferView} array
   */
  copy({ buffer, byteOffset, byteLength }) {
    const at = this.allocate(byteLength + 1);
    this.bytes.set(new Uint8Array(buffer, byteOffset, byteLength), at);
    return at;
  }

  /**
   * The address and the length of a copy.
   * @param {string | ArrayBuffer | ArrayBufferView} contents
   * @returns {[number, number]}
   */
  buffer(contents) {
    const array =
      typeof contents === "string"
        ? encoder.encode(contents)
        : contents instanceof ArrayBuffer
          ? new Uint8Array(contents)
          : contents;
    if (!ArrayBuffer.isView(array)) throw mistaken("text or bytes", contents);
    return [this.copy(array), array.byteLength];
  }

  /** @param {string} name */
  text(name) {
    if (typeof name !== "string") throw mistaken("a name", name);
    if (name.includes("\0")) throw new GumptionError("a name cannot hold a zero byte");
    return this.copy(encoder.encode(name));
  }

  /**
   * Calls a function of the library, and throws if that fails.
   * @param {string} name
   * @param {(number | bigint)[]} values
   */
  call(name, ...values) {
    if (this.#failure) throw this.#failure;
    // Taken now, so that a callback's calls do not free them.
    const allocated = this.#allocated.length > 0 ? this.#allocated.splice(0) : NOTHING;
    let status;
    try {
      status = this.wasm[`_${name}`](...values);
    } catch (cause) {
      // Nothing was unwound, so the library's state cannot be trusted.
      throw (this.#failure = new GumptionError(`the world has stopped for good: ${cause}`, "internal"));
    }
    for (const at of allocated) this.wasm._free(at);
    if (status !== 0) throw new GumptionError(this.readText(this.wasm._gumption_last_error()), CODES[status - 1]);
  }
}

/**
 * @param {string} wanted
 * @param {unknown} given
 */
export function mistaken(wanted, given) {
  const kind =
    Object(given) === given
      ? `an instance of ${given?.constructor?.name ?? "Object"}`
      : typeof given === "string"
        ? JSON.stringify(given)
        : String(given);
  return new GumptionError(`expected ${wanted}, not ${kind}`);
}

/**
 * WebAssembly would wrap a number that is out of range, and so make a wall of the cost 256.
 * @param {number} given
 * @param {number} most
 * @param {number} [least]
 */
export function whole(given, most, least = 0) {
  if (Number.isInteger(given) && given >= least && given <= most) return given;
  throw mistaken(`a whole number from ${least} to ${most}`, given);
}

/** @param {number} given */
export function number(given) {
  if (typeof given === "number") return given;
  throw mistaken("a number", given);
}

/**
 * @template {object} Options
 * @param {Options} options
 * @param {string[]} known
 */
export function only(options, known) {
  const stray = Object.keys(options).find((name) => !known.includes(name));
  if (stray !== undefined) throw new GumptionError(`unknown option \`${stray}\`; there are ${known.join(", ")}`);
  return options;
}

/**
 * @param {string} given
 * @param {string[]} names In the order of their numbers.
 */
export function choice(given, names) {
  if (names.includes(given)) return names.indexOf(given);
  throw mistaken(names.map((name) => `"${name}"`).join(" or "), given);
}
