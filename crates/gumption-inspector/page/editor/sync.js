// Keeps the editor in step with the files, and sends its edits.

import { ask, inTurn, reasonOf } from "../api.js";
import { announce, changed, choose, state, subject } from "../state.js";
import { adopt, cardAround, editor, keyOf, selectedCard } from "./model.js";

/** @import { Address } from "./model.js" */
/** @import { Mistake, Renamed } from "../protocol.js" */

/** @typedef {{ do: string } & Record<string, unknown>} Edit */
/** @typedef {{ isDone: boolean, address: Address | null, mistakes: Mistake[], renamed: Renamed | null }} Outcome */

const LOOK_MS = 150;
let [lookedAt, run] = [0, ""];

/** @param {string} [brain] Another than the one on show. */
async function fetchOutline(brain) {
  const seen = brain === undefined ? editor.outline?.revision : undefined;
  const outline = await ask("outline", { brain: brain ?? editor.outline?.brain ?? "", seen });
  if (outline) adopt(outline);
}

/** @param {string} brain */
export async function showBrain(brain) {
  editor.selected = [];
  editor.mistakes.clear();
  await inTurn(() => fetchOutline(brain));
  if (subject()?.brain.name !== brain) await chooseAgentOf(brain);
  changed();
}

/** @param {string} brain */
async function chooseAgentOf(brain) {
  const { rows } = await ask("agents", { search: brain, offset: 0, limit: 200 });
  const row = rows.find((/** @type {{ brain: number }} */ one) => state.catalog.brains[one.brain]?.name === brain);
  choose(row?.id ?? state.agent);
}

/** @type {string | undefined} The agent whose brain was last shown for its sake. */
let followed;
let seenCatalog = -1;

export async function followFiles() {
  const shown = subject();
  editor.unfinished = editor.unfinished.filter(({ label }) => label !== state.frame?.edits.redo);
  if (run !== state.frame?.run) {
    [editor.language, run] = [await ask("language"), state.frame?.run ?? ""];
    await inTurn(() => fetchOutline(editor.outline?.brain ?? shown?.brain.name ?? ""));
  } else if (shown && shown.agent.id !== followed && shown.brain.name !== editor.outline?.brain) {
    await showBrain(shown.brain.name);
  } else if (performance.now() > lookedAt + LOOK_MS) {
    await inTurn(fetchOutline.bind(null, undefined));
    lookedAt = performance.now();
  }
  followed = shown?.agent.id ?? followed;
  // The agents of a brain that was renamed come only with the reload.
  const { brain, brains } = editor.outline ?? {};
  if (shown && brain && !brains?.includes(shown.brain.name) && seenCatalog !== state.catalog.revision)
    await chooseAgentOf(brain);
  seenCatalog = state.catalog.revision;
  const [texts, path] = [[...editor.values.keys()], selectedCard()?.path];
  const canAsk = texts.length > 0 && shown?.brain.name === editor.outline?.brain;
  const values = canAsk ? await ask("evaluate", { agent: state.agent, path, texts }).catch(() => []) : [];
  texts.forEach((text, index) => editor.values.has(text) && editor.values.set(text, values[index] ?? null));
}

/**
 * @param {Edit[]} edits
 * @param {object} fields
 * @returns {Promise<Outcome>}
 */
function send(edits, fields) {
  const { brain, outside } = editor.outline ?? {};
  return ask("edit", { brain, outside, edits, ...fields }).catch((error) => ({
    mistakes: [{ text: reasonOf(error) }],
  }));
}

/** @type {(renamed: Renamed, label: string) => void} */
function tellOf(renamed, label) {
  const { old, files, left } = renamed;
  if (left.length > 0) editor.unfinished = [...editor.unfinished, { ...renamed, label }];
  announce(`Renamed \`${old}\` in ${files.join(", ")}. Your game's own code was not changed.`);
}

/**
 * The mistakes that these edits would make.
 * @param {Edit[]} edits
 */
export const tryOut = async (edits) => (await inTurn(() => send(edits, { isTrial: true }))).mistakes;

/**
 * Edits the files. Mistakes are shown at `place`, or else on the selected behaviour.
 * @param {string} label What undoing it is called.
 * @param {() => Edit[] | undefined} make It runs once earlier edits are done, and sees their result.
 * @param {Address} [place]
 */
export function edit(label, make, place) {
  const seen = editor.outline?.outside;
  return inTurn(async () => {
    const [edits, key] = [make(), keyOf(place ?? selectedCard()?.address ?? [])];
    editor.selectedMeanwhile = null;
    if (!edits) return null;
    // An address from before a change on disk may lead to something else now.
    const step = edits[0]?.do === "rename" ? `the renaming to ${edits[0].to}` : label;
    const outcome = await send(edits, { label: step, outside: seen });
    // A mistake outlasts the next edit only while its text is still in a field.
    const typed = [...document.querySelectorAll("[data-edited]")].map((field) => field.getAttribute("data-key"));
    for (const other of editor.mistakes.keys())
      if (other === key || !typed.includes(other)) editor.mistakes.delete(other);
    // Its field may have gone from view meanwhile.
    const isInView = !place || place[0] === "@code" || cardAround(place) === selectedCard();
    if (!outcome.isDone && isInView) editor.mistakes.set(key, outcome.mistakes);
    else if (!outcome.isDone) announce(`Nothing was written for ${label}: ${outcome.mistakes[0]?.text}`, true);
    else if (outcome.renamed) tellOf(outcome.renamed, step);
    await fetchOutline().catch(() => {});
    changed();
    return outcome.isDone ? outcome : null;
  });
}
