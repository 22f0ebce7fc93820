// Runs one scene in real time, on files in memory, and answers the inspector's page.

import { listen } from "./src/inspector/channel.js";
import { answerer } from "./src/inspector/requests.js";
import { Native } from "./src/native.js";
import { readValue } from "./src/values.js";

/** @typedef {{ files: Record<string, string>, scene?: string }} ToWorker Files to write, and a scene to start. */
/** @typedef {{ url: string } | { failure: string } | { edited: Record<string, string>, unsaved: string[] }} FromWorker */

const ROOT = "/project";

const tell = (/** @type {FromWorker} */ message) => postMessage(message);
const fail = (/** @type {any} */ error) => tell({ failure: error.message ?? String(error) });
const created = Native.create();
/** @type {Record<string, string>} As the playground's page has them. */
const files = {};

/**
 * @param {Native} native
 * @param {string} scene
 */
function run(native, scene) {
  const result = (/** @type {string} */ name) => (native.call(name, native.first), readValue(native, native.first));
  const update = () => (native.call("gumption_playground_update", native.first), native.f64(native.first));
  const read = (/** @type {string} */ path) => native.wasm.FS.readFile(`${ROOT}/${path}`, { encoding: "utf8" });
  native.call("gumption_playground_open", native.text(`${ROOT}/${scene}/scene.lua`));

  const answer = answerer({
    post: (body) => native.call("gumption_playground_post_request", native.text(body)),
    update,
    takeReply: () => result("gumption_playground_take_reply"),
  });
  /** @type {typeof answer} */
  async function answerAndReport(request) {
    const reply = await answer(request);
    if (JSON.parse(request).ask === "frame") return reply;
    const edited = Object.fromEntries(
      Object.keys(files)
        .map((path) => [path, read(path)])
        .filter(([path, text]) => text !== files[path]),
    );
    Object.assign(files, edited);
    tell({ edited, unsaved: result("gumption_playground_unsaved") });
    return reply;
  }
  tell({
    url: listen(answerAndReport, crypto.getRandomValues(new BigUint64Array(2)).join("-"), "inspector/index.html").url,
  });

  // A timer waits at least 4 ms, which a scene that is behind cannot spare.
  const { port1, port2 } = new MessageChannel();
  function step() {
    try {
      const milliseconds = update();
      if (milliseconds > 0) setTimeout(step, milliseconds);
      else port2.postMessage(null);
    } catch (error) {
      fail(error);
    }
  }
  port1.onmessage = step;
  step();
}

onmessage = (/** @type {MessageEvent<ToWorker>} */ { data }) =>
  created
    .then((native) => {
      for (const [path, text] of Object.entries(data.files)) {
        native.wasm.FS.mkdirTree(`${ROOT}/${path}`.replace(/\/[^/]*$/, ""));
        native.wasm.FS.writeFile(`${ROOT}/${path}`, (files[path] = text));
      }
      if (data.scene) run(native, data.scene);
    })
    .catch(fail);
