// In Node, the inspector's page and its requests go over HTTP, on loopback alone.

import { timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs/promises";
import http from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { GumptionError } from "../native.js";

/** @import { Answer, Listener } from "./requests.js" */

const PAGE = fileURLToPath(new URL("../../inspector/", import.meta.url));
const USUAL_PORT = 4867;
const LARGEST_REQUEST = 64 * 1024;
/** @type {Record<string, string>} */
const TYPES = { ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".html": "text/html" };
const HEADERS = {
  "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cache-control": "no-store",
};

/**
 * @param {http.IncomingMessage} request
 * @param {Answer} answer
 * @param {string} token
 * @returns {Promise<[status: number, body: string | Buffer, type?: string]>}
 */
async function route(request, answer, token) {
  const { host = "", origin = `http://${host}`, "content-length": length } = request.headers;
  // This keeps out other sites that the user has open, also those that point their own name at this address.
  if (!/^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i.test(host) || origin !== `http://${host}`) {
    return [403, "the Host or Origin header is foreign: open the address that the game printed"];
  }
  const { pathname, searchParams } = new URL(request.url ?? "", origin);
  if (pathname !== "/api") {
    const file = path.join(PAGE, pathname === "/" ? "index.html" : pathname);
    return fs.readFile(file).then(
      (contents) => [200, contents, TYPES[path.extname(file)]],
      () => [404, "there is no such page"],
    );
  }
  const [given, wanted] = [searchParams.get("token") ?? "", token].map((each) => Buffer.from(each));
  if (given.length !== wanted.length || !timingSafeEqual(given, wanted)) {
    return [401, "the token is missing or wrong: open the address that the game printed"];
  }
  if (request.method !== "POST") return [405, "use POST"];
  if (!(Number(length) <= LARGEST_REQUEST)) return [413, "a request has at most 64 KiB"];
  const { ok, body } = await answer(await text(request));
  return ok ? [200, body, "application/json"] : [422, body];
}

/**
 * @param {Answer} answer
 * @param {string} token
 * @param {number} [port]
 * @returns {Promise<Listener>}
 */
export async function serve(answer, token, port) {
  const server = http.createServer((request, response) =>
    route(request, answer, token).then(
      ([status, body, type = "text/plain"]) =>
        response.writeHead(status, { ...HEADERS, "content-type": `${type}; charset=utf-8` }).end(body),
      () => response.destroy(),
    ),
  );
  const listen = (/** @type {number} */ on) => once(server.listen(on, "127.0.0.1"), "listening");
  await listen(port ?? USUAL_PORT)
    .catch((cause) => (port === undefined ? listen(0) : Promise.reject(cause)))
    .catch((cause) => Promise.reject(new GumptionError(`the inspector cannot start: ${cause.message}`, "inspector")));
  // The process ends when the game does.
  server.unref().on("connection", (socket) => socket.unref());
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${address.port}/?token=${token}`, close: () => server.close().closeAllConnections() };
}
