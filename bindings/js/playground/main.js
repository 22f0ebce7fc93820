// The playground: the inspector's page in a frame, and a scene that runs in a worker.

import { strToU8, zipSync } from "./fflate.js";
import { forget, keep, keptFiles, onChangeElsewhere } from "./storage.js";

/** @import { FromWorker, ToWorker } from "./worker.js" */

const FIRST_SCENE = "household";

/** @type {(selector: string) => any} */
const find = (selector) => document.querySelector(selector);
addEventListener("error", (event) => showFailure(event.message));

/** @type {Record<string, string>} */
const originals = await (await fetch("scenes.json")).json();
const files = { ...originals, ...keptFiles() };
const scenes = Object.keys(originals).flatMap((path) => path.match(/^[^/]+(?=\/scene\.lua$)/) ?? []);
const asked = new URLSearchParams(location.search).get("scene") ?? "";
const scene = scenes.includes(asked) ? asked : FIRST_SCENE;
const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
const tell = (/** @type {ToWorker} */ message) => worker.postMessage(message);

/** @type {string[]} Tuned values that no file has yet. */
let unsaved = [];
/** @type {Set<string>} Edited files that the browser would not store. */
const unstored = new Set();

function showStatus() {
  const edited = Object.keys(files).filter((path) => files[path] !== originals[path]);
  find("#reset").disabled = edited.length === 0;
  find("#status").textContent = [
    edited.length === 0 ? "Your edits are kept in this browser." : `Edited: ${edited.join(", ")}.`,
    unsaved.length > 0 && "Press Save to file to keep the tuned values.",
    unstored.size > 0 && "The browser has no room for the edits: download them before you leave.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {string} text */
function showFailure(text) {
  find("iframe").hidden = true;
  Object.assign(find("#notice"), { hidden: false, textContent: `The scene cannot run.\n\n${text}` });
}

/** The inspector's page stores the user's choice. */
const applyTheme = () => (document.documentElement.dataset.theme = localStorage.theme ?? "");

function download() {
  if (unsaved.length > 0 && !confirm(`These are not saved, so the files lack them:\n${unsaved.join("\n")}`)) return;
  const zip = zipSync({
    playground: Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])),
  });
  const href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (zip)], { type: "application/zip" }));
  Object.assign(document.createElement("a"), { href, download: "playground.zip" }).click();
}

worker.addEventListener("error", (event) =>
  showFailure(event.message ?? "This browser is too old, or a file is missing."),
);
worker.onmessage = (/** @type {MessageEvent<FromWorker>} */ { data }) => {
  if ("failure" in data) showFailure(data.failure);
  else if ("url" in data) {
    find("#notice").hidden = true;
    Object.assign(find("iframe"), { hidden: false, src: data.url + location.hash }).focus();
  } else {
    unsaved = data.unsaved;
    for (const [path, text] of Object.entries(data.edited)) {
      files[path] = text;
      if (keep(path, text === originals[path] ? null : text)) unstored.delete(path);
      else unstored.add(path);
    }
    showStatus();
  }
};

onChangeElsewhere((path, text) => {
  files[path] = text ?? originals[path];
  tell({ files: { [path]: files[path] } });
  showStatus();
});
addEventListener("storage", applyTheme);
addEventListener("beforeunload", (event) => unsaved.length + unstored.size > 0 && event.preventDefault());

find("#scene").append(...scenes.map((name) => new Option(name, name, false, name === scene)));
find("#scene").onchange = () => {
  const chosen = find("#scene").value;
  // The user may yet decide to stay.
  find("#scene").value = scene;
  location.search = `?scene=${chosen}`;
};
find("#reset").onclick = () => {
  if (!confirm("Go back to the original files of every scene? This cannot be undone.")) return;
  forget();
  unsaved = [];
  unstored.clear();
  location.reload();
};
Object.assign(find("#download"), { disabled: false, onclick: download });
applyTheme();
showStatus();
tell({ files, scene });
