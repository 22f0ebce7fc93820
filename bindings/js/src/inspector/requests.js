// The page's requests on their way through the library, which replies to them in order.

/** @typedef {{ ok: boolean, body: string }} Reply */
/** @typedef {(body: string) => Promise<Reply>} Answer */
/** @typedef {{ url: string, close(): void }} Listener */

/** A busy inspector lets the game run for a while between two replies. */
const RETRY_MS = 2;

/**
 * It does not wait for the game's next frame, since a page in the background gets none.
 * @param {{ post(body: string): void, update(): void, takeReply(): Reply | null }} inspector
 * @returns {Answer}
 */
export function answerer(inspector) {
  /** @type {((reply: Reply) => void)[]} */
  const waiting = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let retry;
  /** @param {string} [body] */
  function work(body) {
    clearTimeout(retry);
    try {
      if (body !== undefined) inspector.post(body);
      inspector.update();
      for (let reply; (reply = inspector.takeReply());) waiting.shift()?.(reply);
    } catch (error) {
      for (const resolve of waiting.splice(0)) resolve({ ok: false, body: /** @type {Error} */ (error).message });
    }
    if (waiting.length > 0) retry = setTimeout(work, RETRY_MS);
  }
  return (body) =>
    new Promise((resolve) => {
      waiting.push(resolve);
      work(body);
    });
}
