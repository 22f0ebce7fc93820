// The cards of the canvas, and the lines between them. Each is kept from frame to frame while it looks the same.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { subject } from "../state.js";
import { cardId, isState, toggleFold } from "./actions.js";
import { CARD, layout, transitionsOf } from "./layout.js";
import { editor, isEmpty, mapKeyOf, partAt, selectedCard, sourceOf } from "./model.js";

/** @import { View } from "../dom.js" */
/** @import { CardBox } from "./layout.js" */
/** @import { Card } from "./model.js" */

/** @param {Card} card */
export function titleOf(card) {
  const source = sourceOf(card.part.written);
  const local = /^[\w.]+$/.test(source) ? source : null;
  return card.name ?? local ?? (isEmpty(card) ? "empty" : card.kind.name === "step" ? "function" : card.kind.name);
}

/**
 * What sets it apart from a behaviour that is written once, where it stands.
 * @param {Card} card
 * @returns {[icon: string, text: string][]}
 */
export function marksOf({ part, parent }) {
  // What is inside a marked behaviour needs no mark of its own.
  /** @type {[unknown, string, string][]} */
  const marks = [
    [part.isInherited, "layers", "From extends"],
    [
      part.byCode || (part.generator && part.generator.span.start !== parent?.part.generator?.span.start),
      "code",
      "Made by code",
    ],
    [part.users && part.users.count !== parent?.part.users?.count, "shared", "Shared"],
  ];
  return marks.filter(([applies]) => applies).map(([, picture, text]) => [picture, text]);
}

export function matches() {
  const wanted = editor.search.trim().toLowerCase();
  const wordsOf = (/** @type {Card} */ card) => {
    const values = [...(card.part.items ?? []), ...(card.part.fields ?? []).map(([, field]) => field)];
    return [titleOf(card), card.kind.name, ...values.map(({ value }) => (typeof value === "string" ? value : ""))].join(
      "\n",
    );
  };
  return wanted ? [...editor.cards.values()].filter((card) => wordsOf(card).toLowerCase().includes(wanted)) : [];
}

function runningPaths() {
  const shown = subject();
  if (!shown || shown.brain.name !== editor.outline?.brain) return new Set();
  return new Set(shown.agent.running.map((id) => shown.brain.behaviours[id]?.path));
}

/**
 * @param {CardBox} box
 * @param {Record<string, boolean>} is
 */
function cardView({ card, x, y, height, lines }, is) {
  const [title, isFolded] = [titleOf(card), editor.folded.has(card.path)];
  const role = card.parent && card.role.fields.length > 0 ? card.role.name.toLowerCase() : card.parent ? "" : "brain";
  const isFirst = isState(card) && partAt(card.parent?.part, "initial")?.value === mapKeyOf(card);
  const kind =
    card.kind.name === "behaviour" || title === card.kind.name ? role : card.kind.name.replace("step", "function");
  const fold = h(
    "span.fold",
    { "aria-hidden": true, title: isFolded ? "Unfold" : "Fold", onclick: () => toggleFold(card) },
    isFolded ? card.children.length : icon("minus"),
  );
  return h(
    "div.behaviour",
    {
      key: card.key,
      id: cardId(card.address),
      role: "treeitem",
      tabindex: is.selected ? 0 : -1,
      "aria-label": title,
      "aria-selected": is.selected,
      "aria-level": card.address.length + 1,
      "aria-expanded": card.children.length > 0 ? !isFolded : null,
      "data-key": card.key,
      is: {
        ...is,
        blank: isEmpty(card) && !card.name,
        chooser: card.children.length > 0 && card.kind.name !== "behaviour",
      },
      style: `left: ${x}px; top: ${y}px; width: ${CARD.width}px; height: ${height}px`,
    },
    h(
      "header",
      {},
      h("span.glyph", {}, icon(card.kind.name)),
      h("span.name", {}, title),
      marksOf(card).map(([picture, text]) => h("span.mark", { title: text }, icon(picture))),
      kind !== title && h("span.kind", {}, isFirst ? "initial" : kind),
    ),
    lines.map(([word, value]) =>
      h("p", { title: `${word} ${value}` }, word && h("span", {}, word), h("code", {}, value)),
    ),
    card.children.length > 0 && fold,
    isState(card) && h("span.port", { title: "Drag to another state for a transition" }),
  );
}

/**
 * @param {CardBox} from
 * @param {CardBox} to
 */
function wire(from, to) {
  const [x, start, end] = [from.x + CARD.width, from.y + CARD.head / 2, to.y + CARD.head / 2];
  const bend = Math.min(8, Math.abs(end - start) / 2) * Math.sign(end - start);
  const turn = Math.abs(bend);
  return `M${x} ${start}h${20 - turn}q${turn} 0 ${turn} ${bend}V${end - bend}q0 ${bend} ${turn} ${bend}H${to.x}`;
}

/**
 * @param {CardBox} from
 * @param {CardBox} to
 */
function arrow(from, to) {
  const isDown = to.y >= from.y;
  const [start, end] = [from.y + (isDown ? 27 : 7), to.y + (isDown ? 7 : 27)];
  const reach = Math.min(80, 26 + Math.sqrt(Math.abs(end - start)) * (isDown ? 1.6 : 2.6));
  return `M${from.x} ${start}C${from.x - reach} ${start} ${to.x - reach} ${end} ${to.x - 1} ${end}m-6 -4l6 4l-6 4`;
}

/**
 * @param {Set<string | undefined>} running
 * @param {Card | undefined} selected
 */
function wiresView(running, selected) {
  const { boxes } = layout();
  /** @type {Record<string, string[]>} */
  const paths = { wire: [], "wire.running": [], way: [], "way.selected": [] };
  for (const [card, box] of boxes) {
    const parent = card.parent && boxes.get(card.parent);
    if (parent) paths[running.has(card.path) ? "wire.running" : "wire"].push(wire(parent, box));
    for (const way of isState(card) ? transitionsOf(card) : []) {
      const state = card.parent?.children.find((one) => mapKeyOf(one) === partAt(way, "to")?.value);
      const target = state && boxes.get(state);
      if (target) paths[card === selected ? "way.selected" : "way"].push(arrow(box, target));
    }
  }
  const drawn = Object.entries(paths).map(([name, all]) => h(`path.${name}`, { key: name, d: all.join("") }));
  return h("svg.wires", { "aria-hidden": true }, drawn);
}

/** @type {WeakMap<object, { look: string, view: View }>} */
const kept = new WeakMap();

/** @type {(owner: object, look: unknown, make: () => View) => View} */
function keep(owner, look, make) {
  const [old, text] = [kept.get(owner), JSON.stringify(look)];
  const view = old?.look === text ? old.view : make();
  kept.set(owner, { look: text, view });
  return view;
}

export function cardsView() {
  const [arranged, running, selected] = [layout(), runningPaths(), selectedCard()];
  const isWrong = (/** @type {Card} */ card) => card === selected && editor.mistakes.size > 0;
  return keep(arranged, [[...running], selected?.key, editor.search, editor.mistakes.size], () => {
    const found = new Set(matches());
    const cards = [...arranged.boxes.values()].map((box) => {
      const { card } = box;
      const is = {
        selected: card === selected,
        running: running.has(card.path),
        found: found.has(card),
        wrong: isWrong(card),
      };
      return keep(box, is, () => cardView(box, is));
    });
    return h("div.cards", { role: "tree", "aria-label": "Behaviours" }, wiresView(running, selected), cards);
  });
}
