// A brain as a stack of cards: one for each chooser on the way to what runs, or to what is being asked about.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { lanes, layers, plan, scores } from "./lists.js";
import { machine } from "./machine.js";
import { askedAbout, childrenOf, lineage, standsFor, terms } from "./parts.js";
import { tree } from "./tree.js";

/** @import { View } from "../dom.js" */
/** @import { Behaviour } from "../protocol.js" */
/** @import { Subject } from "../state.js" */

/**
 * Any other kind is drawn as a tree.
 * @type {Record<string, { title: string, draw: typeof tree }>}
 */
const FORMS = {
  machine: { title: "state machine", draw: machine },
  layers: { title: "layers", draw: layers },
  actions: { title: "action list", draw: lanes },
  utility: { title: "utility", draw: scores },
  planner: { title: "planner", draw: plan },
};

/** @param {Behaviour} behaviour */
const hasOwnForm = (behaviour) => Object.hasOwn(FORMS, behaviour.kind);

/**
 * Of the behaviours on a card, those whose insides get cards of their own.
 * @param {Subject} shown
 * @param {Behaviour[]} candidates
 */
function opened({ agent, brain }, candidates) {
  const asked = lineage(brain, askedAbout(brain)).find((behaviour) => candidates.includes(behaviour));
  return asked ? [asked] : candidates.filter((behaviour) => agent.running.includes(behaviour.id));
}

/**
 * @param {Subject} shown
 * @param {Behaviour} owner
 * @returns {View[]}
 */
function cards(shown, owner) {
  const { brain } = shown;
  if (owner.children.length === 0) return [];
  const body = owner.kind === "behaviour" ? brain.behaviours[owner.children[0]] : owner;
  const form = hasOwnForm(body) ? FORMS[body.kind] : null;
  /** @type {(at: Behaviour) => Behaviour[]} */
  const choosersWithin = (at) => (hasOwnForm(at) ? [at] : childrenOf(brain, at).flatMap(choosersWithin));
  const named = lineage(brain, owner).find((behaviour) => behaviour.name !== null) ?? owner;
  const card = h(
    "section.card",
    { key: owner.path, "aria-label": `${named.label}: ${form?.title ?? "tree"}` },
    h(
      "header",
      {},
      h(
        "span.name",
        { ...standsFor(shown, form ? body : owner), "aria-label": null },
        icon(form ? body.kind : "branches"),
        named.label,
      ),
      h("span.kind", {}, form?.title ?? "tree"),
      form && terms(body, ["margin", "inertia", "every", "history"]),
    ),
    (form?.draw ?? tree)(shown, body, hasOwnForm),
  );
  const inner = opened(shown, form ? childrenOf(brain, body) : choosersWithin(body));
  return [card, ...inner.flatMap((each) => cards(shown, each))];
}

/** @param {Subject} shown */
export function brainTab(shown) {
  const stack = cards(shown, shown.brain.behaviours[0]);
  return stack.length > 0 ? stack : h("p.hint", {}, "This brain chooses nothing: it has no run.");
}
