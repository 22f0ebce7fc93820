// Requests to the game.

import { announce, changed } from "./state.js";
import { send } from "./transport.js";

/** The game answered, and said no. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} what
 * @param {object} [fields]
 * @returns {Promise<any>}
 */
export async function ask(what, fields = {}) {
  const { status, body } = await send(JSON.stringify({ ask: what, ...fields }));
  if (status !== 200) throw new Refusal(body, status);
  return JSON.parse(body);
}

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** @param {unknown} error */
export const reasonOf = (error) => (error instanceof Refusal ? error.message : "The game does not answer.");

/**
 * Runs after all earlier commands.
 * @template Result
 * @param {() => Promise<Result>} work
 */
export function inTurn(work) {
  const result = queue.then(work);
  queue = result.catch(() => {});
  return result;
}

/**
 * Changes something in the game, and shows what the game says to it.
 * @param {string} what
 * @param {object} [fields]
 * @param {boolean} [isQuiet] A refusal is not shown.
 */
export function command(what, fields = {}, isQuiet = false) {
  return inTurn(() =>
    ask(what, fields).then(
      (answer) => (typeof answer === "string" ? announce(answer) : void changed()),
      (error) => (isQuiet ? undefined : announce(reasonOf(error), true)),
    ),
  );
}

/** @type {Map<string, { fields: object }>} */
const waiting = new Map();

/**
 * A command from a drag: of those for one target that are waiting their turn, only the last is sent.
 * @param {string} target
 * @param {string} what
 * @param {object} fields
 */
export function steer(target, what, fields) {
  const earlier = waiting.get(target);
  if (earlier) {
    // What the page had before the first of them still holds.
    Object.assign(earlier.fields, fields, { had: Reflect.get(earlier.fields, "had") });
  } else {
    const latest = { fields: { ...fields } };
    waiting.set(target, latest);
    queue = queue.then(() => waiting.delete(target));
    command(what, latest.fields);
  }
  return queue;
}
