// Sequences, selectors and the like, as an indented tree.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { childrenOf, standsFor, terms } from "./parts.js";

/** @import { Children } from "../dom.js" */
/** @import { Behaviour } from "../protocol.js" */
/** @import { Subject } from "../state.js" */

/**
 * @param {Subject} shown
 * @param {Behaviour} root
 * @param {(behaviour: Behaviour) => boolean} isDrawnApart
 * @returns {Children}
 */
export function tree(shown, root, isDrawnApart) {
  /** @type {(behaviour: Behaviour) => import("../dom.js").View} */
  const branch = (behaviour) => {
    const { kind, name, label } = behaviour;
    const children = isDrawnApart(behaviour) ? [] : childrenOf(shown.brain, behaviour);
    const node = h(
      "div.node",
      standsFor(shown, behaviour),
      icon(kind),
      h("span.name", {}, label),
      name !== null && kind !== "behaviour" && h("span.kind", {}, kind),
      terms(behaviour),
      isDrawnApart(behaviour) && icon("chevron"),
    );
    const running = shown.agent.running.includes(behaviour.id);
    return h(
      "li",
      { key: behaviour.path, is: { running } },
      node,
      children.length > 0 && h("ul", {}, children.map(branch)),
    );
  };
  return h("ul.tree", {}, branch(root));
}
