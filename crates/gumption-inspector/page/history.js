// How an agent came to its state: each change, its cause, and what ran before.

import { h } from "./dom.js";
import { clock, sentence } from "./format.js";
import { seek } from "./header.js";
import { set, state } from "./state.js";

/** @import { Change, Frame } from "./protocol.js" */

const TICKS_SHOWN = 80;

/** @type {Record<string, string>} */
const VERBS = {
  entered: "entered",
  success: "succeeded",
  failure: "failed",
  interrupted: "interrupted",
  message: "heard",
};

/** @param {Change[]} changes */
function byTick(changes) {
  /** @type {{ changes: Change[], before: string }[]} */
  const ticks = [];
  /** @type {Map<string, string>} */
  const running = new Map();
  for (const change of changes) {
    if (ticks.at(-1)?.changes[0].tick !== change.tick)
      ticks.push({ changes: [], before: [...running.values()].join(" › ") });
    ticks.at(-1)?.changes.push(change);
    if (change.what === "entered" && change.named && change.depth > 0) running.set(change.path, change.label);
    else if (change.what !== "message") running.delete(change.path);
  }
  return ticks;
}

/** @param {Change} change */
function changeView({ what, label, path }) {
  const explain = () => set({ tab: "Brain", behaviour: path });
  const name = what === "message" ? h("b", {}, label) : h("button.link", { onclick: explain }, label);
  return h("li", {}, h(`span.verb.${what}`, {}, VERBS[what] ?? what), " ", name);
}

/**
 * Changes that have one cause stand on one line, with that cause beneath.
 * @param {Change[]} changes
 */
function causeViews(changes) {
  /** @type {Change[][]} */
  const groups = [];
  // That something succeeded is already on the line.
  const causeOf = (/** @type {Change} */ { cause }) => (/^`[^`]*` succeeded$/.test(cause) ? "" : cause);
  for (const change of changes) {
    const last = groups.at(-1);
    if (last && causeOf(last[0]) === causeOf(change)) last.push(change);
    else groups.push([change]);
  }
  return groups.map((group) => {
    const [cause, { line }] = [causeOf(group[0]), group[0]];
    return [
      h("ul", {}, group.map(changeView)),
      cause && h("p.cause", {}, sentence(cause), line && [" · ", h("span.where", {}, line)]),
    ];
  });
}

/**
 * @param {unknown} _shown
 * @param {Frame} frame
 */
export function historyTab(_shown, frame) {
  const changes = state.changes.filter((change) => state.showsEveryStep || change.named);
  const moments = byTick(changes).slice(-TICKS_SHOWN).reverse();
  const views = moments.map((moment) => {
    const { tick, time } = moment.changes[0];
    const canGo = frame.past !== null && tick >= frame.past.first;
    return h(
      "li.moment",
      { key: tick, is: { future: tick > frame.tick, now: tick === frame.tick } },
      h("button.when", { disabled: !canGo, title: `Go to tick ${tick}`, onclick: () => seek(tick) }, clock(time)),
      h("div.what", {}, causeViews(moment.changes), moment.before && h("p.before", {}, `before: ${moment.before}`)),
    );
  });
  const onchange = () => set({ showsEveryStep: !state.showsEveryStep });
  return [
    h(
      "label.flag",
      {},
      h("input", { type: "checkbox", checked: state.showsEveryStep, onchange }),
      "Show unnamed steps too",
    ),
    views.length > 0
      ? h("ol.history", {}, views)
      : h("p.hint", {}, "Nothing has changed since this agent was first watched."),
  ];
}
