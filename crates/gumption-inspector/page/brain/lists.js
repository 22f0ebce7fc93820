// The choosers that are best seen as lists: layers, lanes, ranked scores and a plan.

import { h } from "../dom.js";
import { brief, fraction, percent } from "../format.js";
import { icon } from "../icons.js";
import { childrenOf, isPursued, standsFor, summary } from "./parts.js";

/** @import { View } from "../dom.js" */
/** @import { Behaviour, Score } from "../protocol.js" */
/** @import { Subject } from "../state.js" */

/**
 * @param {Subject} shown
 * @param {Behaviour} chooser
 */
export function layers(shown, chooser) {
  return childrenOf(shown.brain, chooser).map((layer, index) => {
    const about = summary(shown, layer, ["start", "when", "done", "urgency", "commit"]);
    return h("div.item", standsFor(shown, layer), h("span.rank", {}, index + 1), about);
  });
}

/**
 * @param {Subject} shown
 * @param {Behaviour} chooser
 */
export function lanes(shown, chooser) {
  const items = childrenOf(shown.brain, chooser);
  const lanesOf = (/** @type {Behaviour} */ { details }) => /** @type {string[]} */ ([details.lanes ?? []].flat());
  const names = [...new Set([chooser, ...items].flatMap(lanesOf))];
  const rows = items.map((item, index) => {
    const own = lanesOf(item);
    const reason = shown.agent.running.includes(item.id) ? "" : (shown.agent.reasons[item.id]?.text ?? "");
    const cells = names.map((name) => {
      const used = own.length === 0 || own.includes(name);
      const blocked = used && (reason.includes(`holds the lane \`${name}\``) || reason.includes("blocks it"));
      return h(
        "span.lane",
        { title: blocked ? `${name} is blocked` : name, is: { used, blocked } },
        blocked && icon("close"),
      );
    });
    const about = summary(shown, item, ["start", "when", "blocking", "commit"]);
    return h("div.item", standsFor(shown, item), h("span.rank", {}, index + 1), about, h("span.lanes", {}, cells));
  });
  const heads = names.map((name) => h("span.lane", { title: name }, name));
  return [names.length > 0 && h("div.lanes.heads", {}, heads), rows];
}

/**
 * Rows that slide into the order of their scores, with those that cannot start last. They keep their places in the
 * document, and so their focus.
 * @param {Behaviour[]} options
 * @param {Score[]} all
 * @param {(option: Behaviour, props: { style: string }, score: View) => View} row
 */
export function ranking(options, all, row) {
  const scoreOf = new Map(all.map((each) => [each.behaviour, each.score]));
  const of = (/** @type {Behaviour} */ option) => scoreOf.get(option.id) ?? 0;
  const barred = new Set(all.filter((each) => !each.eligible).map((each) => each.behaviour));
  const order = options.toSorted((a, b) => Number(barred.has(a.id)) - Number(barred.has(b.id)) || of(b) - of(a));
  const top = Math.max(1, ...options.map(of));
  const rows = options.map((option) => {
    const bar = h("span.track", {}, h("span.fill", { style: `width: ${percent(fraction(of(option), 0, top))}` }));
    const score = h(
      "span.score",
      {
        is: { vetoed: of(option) === 0, barred: barred.has(option.id) },
        title: barred.has(option.id) && "It cannot start now, whatever it scores",
      },
      bar,
      h("b", {}, of(option) < 10 ? of(option).toFixed(2) : brief(of(option))),
    );
    return row(option, { style: `--rank: ${order.indexOf(option)}` }, score);
  });
  return h("div.ranking", { style: `--count: ${options.length}` }, rows);
}

/**
 * @param {Subject} shown
 * @param {Behaviour} chooser
 */
export function scores(shown, chooser) {
  const options = childrenOf(shown.brain, chooser).filter((child) => child.weight !== null);
  return ranking(options, shown.agent.scores, (option, props, score) => {
    const own = { ...standsFor(shown, option), ...props, is: { running: isPursued(shown, option) } };
    return h("div.item", own, summary(shown, option, ["pre", "each", "commit"]), score);
  });
}

/**
 * @param {Subject} shown
 * @param {Behaviour} chooser
 */
export function plan(shown, chooser) {
  const children = childrenOf(shown.brain, chooser);
  const steps = shown.agent.running.includes(chooser.id) ? shown.agent.plan : [];
  const chain = steps.flatMap((name, index) => {
    const step = children.find((child) => child.name === name);
    if (!step) return [];
    const props = {
      ...standsFor(shown, step),
      key: index,
      "aria-label": `step ${index + 1}: ${name}`,
      is: { running: index === 0 },
    };
    return [
      h("li", {}, index > 0 && icon("sequence"), h("span.node", props, step.weight !== null && icon("flag"), name)),
    ];
  });
  const tasks = children
    .filter((child) => child.weight === null)
    .map((task) => h("div.item", standsFor(shown, task), summary(shown, task, ["pre", "post", "expect", "cost"])));
  return [
    h("h4.caption", {}, "Plan"),
    h("ol.chain", { "aria-label": "Plan" }, chain.length > 0 ? chain : h("li.hint", {}, "There is no plan now.")),
    h("h4.caption", {}, "Goals"),
    scores(shown, chooser),
    tasks.length > 0 && h("details", { open: true }, h("summary.caption", {}, `Tasks (${tasks.length})`), tasks),
  ];
}
