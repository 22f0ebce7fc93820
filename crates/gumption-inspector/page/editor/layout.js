// Where each card goes: a tree from left to right.

import { written } from "../brain/parts.js";
import { shownText } from "./lua.js";
import { editor, mapKeyOf, partAt } from "./model.js";

/** @import { Card } from "./model.js" */
/** @import { Part } from "../protocol.js" */

/** @typedef {{ card: Card, x: number, y: number, height: number, lines: string[][] }} CardBox */

export const CARD = { width: 196, head: 34, line: 17 };
const GAP = { across: 36, down: 10, transitions: 56 };
const MOST_LINES = 5;
/** These are on the card in another way, or too long for it. */
const UNLISTED = ["(behaviours)", "name", "extends", "look", "initial", "any", "transitions"];

/** @type {(part: Part) => string} */
function brief(part) {
  if (part.isFunction) return "function";
  if (!part.items) return shownText({ is: "text" }, { ...part, isLiteral: true });
  const names = part.items.map((item) =>
    item.items ? brief(partAt(item, "name") ?? partAt(item, "input") ?? { value: "…" }) : brief(item),
  );
  return written([
    ...names,
    ...(part.fields ?? []).map(([name, field]) => (field.isLiteral ? `${name} ${brief(field)}` : name)),
  ]);
}

/** @param {Card} card */
export const transitionsOf = ({ part }) => ["any", "transitions"].flatMap((field) => partAt(part, field)?.items ?? []);

/** @type {(part: Part) => boolean} */
const holdsBehaviours = (part) =>
  Boolean(part.behaviour) ||
  [...(part.items ?? []), ...(part.fields ?? []).map(([, field]) => field)].some(holdsBehaviours);

/**
 * What its card says of it, each line as a word and a value.
 * @param {Card} card
 */
function linesOf(card) {
  const { part, kind } = card;
  const given =
    kind.form === "arguments" ? (part.items ?? []).filter((item) => !item.behaviour && !item.isFunction) : [];
  const fields = (part.fields ?? []).filter(
    ([name, field]) => !UNLISTED.includes(name) && (name === "body" || !holdsBehaviours(field)),
  );
  const ways = transitionsOf(card).map((way) => {
    const reasons = (way.fields ?? [])
      .filter(([name]) => name !== "to")
      .map(([name, field]) => `${name} ${brief(field)}`);
    return [`→ ${partAt(way, "to")?.value ?? "previous"}`, reasons.join(", ")];
  });
  const lines = [
    ...given.map((item) => ["", brief(item)]),
    ...fields.map(([name, field]) => [name, brief(field)]),
    ...ways,
  ];
  return lines.length > MOST_LINES
    ? [...lines.slice(0, MOST_LINES - 1), [`and ${lines.length - MOST_LINES + 1} more`, ""]]
    : lines;
}

/** @param {Card} card */
const shownChildren = (card) => (editor.folded.has(card.path) ? [] : card.children);

function arrange() {
  /** @type {Map<Card, CardBox>} */
  const boxes = new Map();
  /** @type {(card: Card, x: number, top: number) => number} Gives the bottom of all that it has placed. */
  const place = (card, x, top) => {
    const [lines, children] = [linesOf(card), shownChildren(card)];
    const box = { card, x, y: top, lines, height: CARD.head + lines.length * CARD.line + (lines.length > 0 ? 5 : 0) };
    boxes.set(card, box);
    const next =
      x + CARD.width + GAP.across + (children.some((child) => mapKeyOf(child) !== null) ? GAP.transitions : 0);
    const bottom = children.reduce((above, child) => place(child, next, above) + GAP.down, top) - GAP.down;
    // Heads line up, so that a chain is a straight line.
    if (children.length > 0)
      box.y = ((boxes.get(children[0])?.y ?? top) + (boxes.get(children[children.length - 1])?.y ?? top)) / 2;
    return Math.max(bottom, box.y + box.height);
  };
  const root = editor.cards.get("[]");
  const height = root ? place(root, 0, 0) : 0;
  return { boxes, height, width: [...boxes.values()].reduce((most, { x }) => Math.max(most, x), 0) + CARD.width };
}

/** @type {{ cards: unknown, folded: string, layout: ReturnType<typeof arrange> } | null} */
let cached = null;

export function layout() {
  const folded = JSON.stringify([...editor.folded]);
  if (cached?.cards !== editor.cards || cached.folded !== folded)
    cached = { cards: editor.cards, folded, layout: arrange() };
  return cached.layout;
}
