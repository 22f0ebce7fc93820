// What the tests of the npm package and the playground share.

import { spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { BINARY, ROOT } from "../browser/support.js";

export const BUILT = process.env.GUMPTION_WEB ?? path.join(ROOT, "target/web");
export const SCENES = fs.readdirSync(path.join(ROOT, "scenes")).filter((name) => !name.includes("."));

const TYPES = { ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".html": "text/html" };

/** The result of a run of the native command. */
export const natively = (args, cwd) =>
  JSON.parse(spawnSync(BINARY, [...args, "--json"], { cwd, encoding: "utf8" }).stdout);

/** Serves a folder's files and nothing else, under a path as a static host would. Gives its address. */
export async function host(t, folder) {
  const server = http.createServer((request, response) => {
    const file = path.join(
      folder,
      new URL(request.url, "http://localhost").pathname.replace(/^\/site/, "").replace(/\/$/, "/index.html"),
    );
    if (!fs.existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[path.extname(file)] ?? "application/octet-stream" });
    response.end(fs.readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/site/`;
}

/** A tab that fails the test if it throws. */
export async function visit(t, context, url) {
  const [page, thrown] = [await context.newPage(), []];
  page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 45000));
  page.on("pageerror", (error) => thrown.push(error));
  t.after(async () => {
    await page.close();
    if (thrown.length > 0) throw thrown[0];
  });
  await page.goto(url);
  return page;
}
