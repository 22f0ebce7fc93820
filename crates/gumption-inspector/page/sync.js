// Keeps `state` in step with the game. The page asks for one frame at a time, so a slow page gets fewer frames and
// nothing piles up.

import { ask, Refusal } from "./api.js";
import { followFiles } from "./editor/sync.js";
import { fillInLooks } from "./looks.js";
import { scrollToRow } from "./sidebar.js";
import { announce, choose, events, set, state, subject } from "./state.js";
import { visibleArea } from "./world/camera.js";
import { shownHeight } from "./world/mesh.js";
import { wantedPick } from "./world/tactics.js";

/** @import { Frame } from "./protocol.js" */

const FRAME_MS = 30;
const PAUSED_FRAME_MS = 250;
const RETRY_MS = 500;
const LISTING_MS = 400;
const KEPT = { notes: 150, changes: 1000, samples: 1200 };
const SAMPLE_SECONDS = 0.1;
const ROWS_FETCHED = 60;

let isStale = false;
let wake = () => {};
let listed = { query: "", at: 0 };
/** @type {string | null} */
let scrolledTo = null;

events.addEventListener("change", () => {
  isStale = true;
  wake();
});

/** @param {() => void} render */
export async function keepInStep(render) {
  for (;;) {
    const began = performance.now();
    isStale = false;
    try {
      await fetchFrame();
      await Promise.all([fetchListing(), fetchWhatIf(), state.view === "Editor" && followFiles()]);
      state.connection = "live";
    } catch (error) {
      state.connection = error instanceof Refusal && error.status === 401 ? "refused" : "lost";
    }
    await new Promise(requestAnimationFrame);
    render();
    const interval = state.connection !== "live" ? RETRY_MS : state.frame?.paused ? PAUSED_FRAME_MS : FRAME_MS;
    if (isStale) continue;
    await new Promise((resolve) => {
      wake = () => resolve(null);
      setTimeout(resolve, began + interval - performance.now());
    });
  }
}

async function fetchFrame() {
  const asked = state.agent;
  /** @type {Frame} */
  const frame = await ask("frame", {
    area: visibleArea(),
    agent: asked,
    behaviour: state.behaviour,
    explain: [...state.explained],
    pick: wantedPick()?.id,
    isTuning: state.tab === "Tune",
    influence: state.influence,
    height: state.influence ? shownHeight() : 0,
    seenGrid: state.grid?.revision,
    seenMesh: state.mesh?.revision,
    seenNote: state.notes.at(-1)?.serial,
    seenChange: state.changes.at(-1)?.serial,
  });
  const before = state.frame;
  if (before && before.run !== frame.run) {
    Object.assign(state, { frame: null, grid: null, mesh: null, notes: [], changes: [], samples: [] });
    state.catalog.revision = -1;
    const lost = before.edits.unsaved.filter((value) => !frame.edits.unsaved.includes(value));
    if (lost.length > 0)
      set({ toast: { text: `The game ended before these were saved: ${lost.join(", ")}`, isError: true } });
    state.listing.rows = [];
    return fetchFrame();
  }
  if (frame.revision !== state.catalog.revision) {
    const catalog = await ask("catalog");
    fillInLooks(catalog);
    if (shapeOf(catalog) !== shapeOf(state.catalog)) state.diagrams.clear();
    if (state.catalog.revision < 0) state.tool = catalog.firstTool;
    state.catalog = catalog;
  }
  if (before && before.branch !== frame.branch) {
    state.changes = [];
    frame.changes = [];
    state.samples = state.samples.filter((sample) => sample.time <= before.time);
  }
  state.frame = frame;
  state.grid = frame.hasGrid ? (frame.grid ?? state.grid) : null;
  state.mesh = frame.hasMesh ? (frame.mesh ?? state.mesh) : null;
  addNotes(frame);
  const news =
    frame.notes.findLast(({ level, count }) => level === "warning" && count === 1) ??
    frame.notes.findLast(({ level }) => level === "reload");
  const isExpected = news?.level === "reload" && (state.view === "Editor" || state.toast);
  if (news && before && !isExpected && !state.showsConsole) announce(news.text, news.level === "warning");
  if (state.agent === null) choose(frame.suggested);
  else if (state.agent === asked) remember(frame);
}

/** @param {import("./protocol.js").Catalog} catalog */
function shapeOf(catalog) {
  return JSON.stringify(catalog.brains.map((brain) => brain.behaviours.map((each) => [each.path, each.details])));
}

/** @param {import("./protocol.js").Note} note */
const whereOf = ({ place, text }) => (place ? `${place.file}:${place.line}` : text);

/**
 * The newest of a list, counting the important and the rest apart so that the rest cannot push them out.
 * @template {{ serial: number }} Item
 * @param {Item[]} items
 * @param {(item: Item) => boolean} isImportant
 * @param {number} most Of each sort.
 */
function newest(items, isImportant, most) {
  const sorts = [true, false].map((sort) => items.filter((item) => isImportant(item) === sort).slice(-most));
  return sorts.flat().sort((a, b) => a.serial - b.serial);
}

/** @param {Frame} frame */
function addNotes({ notes }) {
  if (notes.length === 0) return;
  const isRepeated = (/** @type {import("./protocol.js").Note} */ old) =>
    notes.some((note) => note.count > 1 && note.level === old.level && whereOf(note) === whereOf(old));
  state.notes = newest(
    [...state.notes.filter((old) => !isRepeated(old)), ...notes],
    (note) => note.level !== "log",
    KEPT.notes,
  );
}

/** @param {Frame} frame */
function remember({ agent, changes, time }) {
  if (changes.length > 0)
    state.changes = newest([...state.changes, ...changes], (change) => change.named, KEPT.changes);
  if (!agent || time < (state.samples.at(-1)?.time ?? -Infinity) + SAMPLE_SECONDS) return;
  const values = new Map();
  for (const { key, number } of agent.memory) if (number !== null) values.set(key, number);
  if (state.samples.push({ time, values }) > KEPT.samples) state.samples.shift();
}

async function fetchListing() {
  const request = { search: state.search, offset: state.listTop, limit: ROWS_FETCHED, find: state.agent };
  const query = JSON.stringify([
    request,
    state.frame?.run,
    state.catalog.revision,
    state.frame?.paused && [state.frame.tick, state.frame.population],
  ]);
  if (query === listed.query && performance.now() < listed.at + LISTING_MS) return;
  const began = performance.now();
  state.listing = await ask("agents", request);
  if (request.find !== scrolledTo) scrollToRow(state.listing.found);
  scrolledTo = request.find;
  // A search through a crowd is repeated less often.
  listed = { query, at: performance.now() + 5 * (performance.now() - began) };
}

async function fetchWhatIf() {
  if (state.tab !== "Tune" || state.supposed.size === 0 || !subject()) {
    state.whatIf = null;
    return;
  }
  try {
    state.whatIf = await ask("whatIf", { agent: state.agent, values: Object.fromEntries(state.supposed) });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    state.whatIf = error.message;
  }
}
