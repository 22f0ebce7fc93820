// Carries a request to the game: over HTTP, or over a channel if the game runs in this browser.

/** @typedef {{ status: number, body: string }} Reply */

const PATIENCE_MS = 20000;
const REFUSED = 422;

const query = new URLSearchParams(location.search);

/** @param {string} request */
async function overHttp(request) {
  const url = `api?token=${encodeURIComponent(query.get("token") ?? "")}`;
  const response = await fetch(url, { method: "POST", body: request, signal: AbortSignal.timeout(PATIENCE_MS) });
  return { status: response.status, body: await response.text() };
}

/** @param {BroadcastChannel} channel Other pages may be on it too. */
function over(channel) {
  /** @type {Map<number, (reply: Reply) => void>} */
  const waiting = new Map();
  channel.onmessage = ({ data: { id, ok, body } }) => waiting.get(id)?.({ status: ok ? 200 : REFUSED, body });
  return (/** @type {string} */ request) => {
    const id = Math.random();
    let timer = 0;
    /** @type {Promise<Reply>} */
    const reply = new Promise((resolve, reject) => {
      waiting.set(id, resolve);
      timer = window.setTimeout(() => reject(new Error("no reply")), PATIENCE_MS);
      channel.postMessage({ id, request });
    });
    return reply.finally(() => (waiting.delete(id), clearTimeout(timer)));
  };
}

export const send = query.has("channel") ? over(new BroadcastChannel(`gumption ${query.get("channel")}`)) : overHttp;
