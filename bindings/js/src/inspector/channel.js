// In a browser, the inspector's page is another page of the same site, and its requests come over a channel.

/** @import { Answer, Listener } from "./requests.js" */

/** Not written inside `new URL`, where a bundler would copy that one file without the rest. */
const PAGE = "../../inspector/index.html";

/**
 * @param {Answer} answer
 * @param {string} token
 * @param {string | URL} [page] Where the site has the package's `inspector/index.html`.
 * @returns {Listener}
 */
export function listen(answer, token, page = new URL(PAGE, import.meta.url)) {
  const channel = new BroadcastChannel(`gumption ${token}`);
  let isOpen = true;
  channel.onmessage = async ({ data: { id, request } }) => {
    const reply = request !== undefined && (await answer(request));
    if (reply && isOpen) channel.postMessage({ id, ...reply });
  };
  const close = () => {
    isOpen = false;
    channel.close();
  };
  return { url: new URL(`?channel=${token}`, new URL(page, location.href)).href, close };
}
