// What every drawing of a chooser is made of.

import { h, pressable } from "../dom.js";
import { sentence } from "../format.js";
import { set, state } from "../state.js";

/** @import { Children } from "../dom.js" */
/** @import { Behaviour, Brain } from "../protocol.js" */
/** @import { Subject } from "../state.js" */

/** The fields that say when a behaviour runs, in the order in which they are shown. */
const TERMS = [
  "start",
  "when",
  "done",
  "timeout",
  "cooldown",
  "claim",
  "commit",
  "times",
  "attempts",
  "need",
  "where",
  "from",
];

/**
 * @param {Brain} brain
 * @param {Behaviour} parent
 */
export const childrenOf = (brain, parent) => parent.children.map((id) => brain.behaviours[id]);

/**
 * The behaviour and then each one around it.
 * @param {Brain} brain
 * @param {Behaviour | undefined} behaviour
 */
export function lineage(brain, behaviour) {
  const line = [];
  for (let at = behaviour; at; at = at.parent === null ? undefined : brain.behaviours[at.parent]) line.push(at);
  return line;
}

/**
 * Whether the option runs, or is the goal of the plan and waits for its own turn.
 * @param {Subject} shown
 * @param {Behaviour} option
 */
export function isPursued({ agent }, { id, parent, name }) {
  return agent.running.includes(id) || (agent.running.includes(parent ?? 0) && agent.plan.includes(name ?? ""));
}

/** @param {Behaviour} behaviour */
export const isTunable = ({ weight, considerations }) => weight !== null || considerations.length > 0;

/** @param {Brain} brain */
export const askedAbout = (brain) => brain.behaviours.find((behaviour) => behaviour.path === state.behaviour);

/**
 * Props for anything that stands for a behaviour: it is lit while that runs, and pressing it asks why.
 * @param {Subject} shown
 * @param {Behaviour} behaviour
 */
export function standsFor({ agent }, behaviour) {
  const isAsked = state.behaviour === behaviour.path;
  const running = agent.running.includes(behaviour.id);
  return {
    ...pressable(() => set({ behaviour: isAsked ? null : behaviour.path })),
    key: behaviour.path,
    "aria-label": `${behaviour.label}${running ? ", running" : ""}`,
    "aria-pressed": isAsked,
    is: { running },
  };
}

/**
 * Why it runs or does not, in a line. Showing this is what makes the next frame bring it.
 * @param {Subject} shown
 * @param {Behaviour} behaviour
 */
function reasonLine({ agent }, behaviour) {
  state.explained.add(behaviour.id);
  const text = agent.reasons[behaviour.id]?.text ?? "";
  // The row already says whose reason it is.
  const rest = text.replace(/^`[^`]*` is (not running: (its `\w+` does not hold: )?|running: )?/, (all, lead) =>
    all.startsWith(`\`${behaviour.label}\``) && (lead || agent.running.includes(behaviour.id)) ? "" : all,
  );
  return h("span.reason", { title: text }, sentence(rest));
}

/**
 * @param {unknown} value A field as it was written.
 * @returns {string}
 */
export function written(value) {
  if (Array.isArray(value)) return value.map(String).join(", ");
  if (typeof value !== "object" || value === null) return String(value);
  return Object.entries(value)
    .map(([field, inner]) => `${field} = ${written(inner)}`)
    .join(", ");
}

/**
 * @param {Behaviour} behaviour
 * @param {string[]} [fields]
 * @returns {import("../dom.js").View[]}
 */
export function terms({ details }, fields = TERMS) {
  return fields
    .filter((field) => field in details)
    .map((field) => h("span.term", {}, field, details[field] !== true && h("code", {}, written(details[field]))));
}

/**
 * A behaviour as a row of a list: its name and terms, and under them its reason.
 * @param {Subject} shown
 * @param {Behaviour} behaviour
 * @param {string[]} fields
 */
export function summary(shown, behaviour, fields) {
  const name = h("span.name", {}, behaviour.label);
  const title = fields
    .flatMap((field) => (field in behaviour.details ? `${field}: ${written(behaviour.details[field])}` : []))
    .join("\n");
  return h(
    "span.summary",
    {},
    h("span.title", { title }, name, terms(behaviour, fields)),
    reasonLine(shown, behaviour),
  );
}
