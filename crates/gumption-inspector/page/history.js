// How an agent came to its state: each change, its cause, and what ran before.

import { h } from "./dom.js";
import { clock, sentence } from "./format.js";
import { seek } from "./header.js";
import { MOMENTS_A_PAGE, set, state } from "./state.js";

/** @import { Change, Frame } from "./protocol.js" */

const LONGEST_CYCLE = 8;

/** @type {Record<string, string>} */
const VERBS = {
  entered: "entered",
  success: "succeeded",
  failure: "failed",
  interrupted: "interrupted",
  message: "heard",
  removed: "removed from the world",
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

/**
 * Shows only the latest of a run of equal moments, or of equal cycles of them.
 * @param {ReturnType<typeof byTick>} moments The newest first.
 */
function folded(moments) {
  const marks = moments.map(({ changes }) =>
    JSON.stringify(changes.map(({ what, path, label }) => [what, path, label])),
  );
  const rows = [];
  for (let at = 0; at < moments.length;) {
    let best = { period: 1, times: 1 };
    for (let period = 1; period <= LONGEST_CYCLE; period++) {
      let end = at + period;
      while (end < marks.length && marks[end] === marks[end - period]) end++;
      const times = Math.floor((end - at) / period);
      if (times > 2 && times * period > best.times * best.period) best = { period, times };
    }
    const since = moments[at + best.period * best.times - 1].changes[0].time;
    const what = best.period === 1 ? "this" : `these ${best.period}`;
    const note = best.times > 1 && `${what} ${best.times} times since ${clock(since)}`;
    rows.push(
      ...moments
        .slice(at, at + best.period)
        .map((moment, index) => ({ ...moment, note: index === best.period - 1 && note })),
    );
    at += best.period * best.times;
  }
  return rows;
}

/** @param {Change} change */
function changeView({ what, label, path }) {
  const explain = () => set({ tab: "Brain", behaviour: path });
  const name =
    what === "message" || what === "removed" ? h("b", {}, label) : h("button.link", { onclick: explain }, label);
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
  const moments = folded(byTick(changes).reverse());
  const hidden = moments.length - state.momentsShown;
  const more = () => set({ momentsShown: state.momentsShown + MOMENTS_A_PAGE });
  const views = moments.slice(0, state.momentsShown).map((moment) => {
    const { tick, time } = moment.changes[0];
    const canGo = frame.past !== null && tick >= frame.past.first;
    return h(
      "li.moment",
      { key: tick, is: { future: tick > frame.tick, now: tick === frame.tick } },
      h("button.when", { disabled: !canGo, title: `Go to tick ${tick}`, onclick: () => seek(tick) }, clock(time)),
      h(
        "div.what",
        {},
        causeViews(moment.changes),
        moment.before && h("p.before", {}, `before: ${moment.before}`),
        moment.note && h("span.badge", {}, moment.note),
      ),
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
    hidden > 0 && h("button", { onclick: more }, `Show earlier ones (${hidden})`),
    hidden <= 0 && frame.isHistoryCut && h("p.hint", {}, "Only the last 1,000 changes are kept."),
  ];
}
