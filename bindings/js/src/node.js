// What needs Node. Browsers never load it.

import fs from "node:fs/promises";
import { GumptionError } from "./native.js";

export { serve } from "./inspector/server.js";
export const { readFile } = fs;

/**
 * Shows the library a folder of the disk, and nothing else of it.
 * @param {import("./native.js").Native} native
 * @param {string | URL} folder
 * @returns {Promise<string>} Its path for the library.
 */
export async function mount({ wasm: { FS } }, folder) {
  const root = await fs.opendir(folder).then(
    (opened) => opened.close().then(() => fs.realpath(folder)),
    (cause) => Promise.reject(new GumptionError(`cannot open \`${folder}\`: ${cause.message}`, "file")),
  );
  // Under its own path where that is possible, so that absolute links within it lead where they should.
  const path = root.startsWith("/") && !FS.analyzePath(root).exists ? root : "/project";
  FS.mkdirTree(path);
  FS.mount(FS.filesystems.NODEFS, { root }, path);
  return path;
}
