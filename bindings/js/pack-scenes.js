// Prints the files of a folder as one JSON object, for the playground.

import fs from "node:fs";
import path from "node:path";

const folder = process.argv[2];
const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
const files = names
  .filter((name) => fs.statSync(path.join(folder, name)).isFile())
  .map((name) => [name.replaceAll(path.sep, "/"), fs.readFileSync(path.join(folder, name), "utf8")]);
console.log(JSON.stringify(Object.fromEntries(files)));
