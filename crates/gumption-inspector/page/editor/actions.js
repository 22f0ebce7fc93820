// What can be done to the selected behaviour.

import { announce, changed } from "../state.js";
import { quoted, template } from "./lua.js";
import {
  cardAround,
  containersOf,
  declaredKeys,
  editor,
  freeName,
  isEmpty,
  keyOf,
  mapKeyOf,
  partAt,
  selectedCard,
  sourceOf,
} from "./model.js";
import { edit } from "./sync.js";

/** @import { Address, Card, Container, PaletteEntry } from "./model.js" */
/** @import { Edit } from "./sync.js" */
/** @import { Kind, TableSchema } from "../protocol.js" */

/** @type {{ text: string, name: string | null }} */
let clipboard = { text: "", name: null };

/** @param {Address} address */
export const fieldId = (address) => `field-${keyOf(address)}`;
/** @param {Address} address */
export const cardId = (address) => `card-${keyOf(address)}`;

/**
 * @param {Address} address
 * @param {string} [focus] The id of what to focus, in place of its card.
 */
export function select(address, focus) {
  const card = cardAround(address);
  if (!card) return;
  if (card !== selectedCard()) {
    editor.mistakes.clear();
    editor.selectedMeanwhile = card.path;
  }
  for (let above = card.parent; above; above = above.parent) editor.folded.delete(above.path);
  Object.assign(editor, { selected: card.address, focus: focus ?? cardId(card.address) });
  changed();
}

/**
 * @param {string} label
 * @param {(card: Card) => Edit[] | undefined} make
 * @param {(address: Address) => string} [focus]
 */
async function change(label, make, focus) {
  const made = () => {
    const card = selectedCard();
    return card && make(card);
  };
  const outcome = await edit(label, made);
  const address = outcome?.address ?? editor.selected;
  selectResult(address, outcome ? focus?.(address) : undefined);
}

/**
 * The user may have gone on to select, type or open the palette while the edit was made.
 * @param {Address} address
 * @param {string} [focus]
 */
function selectResult(address, focus) {
  const other = [...editor.cards.values()].find((card) => card.path === editor.selectedMeanwhile);
  if (other) select(other.address);
  else select(address, focus);
  editor.selectedMeanwhile = null;
  if (editor.palette) editor.focus = "palette";
  else if (document.activeElement?.matches("input:not(#palette), textarea")) editor.focus = null;
}

/** @param {string[][]} needs Paths, each with its Lua. */
export function provide(needs) {
  const isMissing = (/** @type {string[]} */ at) =>
    at[0] === "memory" ? !declaredKeys().includes(at[1]) : !partAt(editor.outline?.root, ...at);
  return needs.map(([path, text]) => ({ do: "put", at: path.split("."), text })).filter(({ at }) => isMissing(at));
}

/** @param {Card} card */
const nameAddress = (card) => (mapKeyOf(card) === null ? [...card.address, "name"] : [...card.address, "@key"]);
/** @param {Address} address */
const nameField = (address) => fieldId(nameAddress(/** @type {Card} */ (cardAround(address))));

/**
 * Where a new child of this behaviour goes, or for a leaf a new sibling. `joins` says that something is already there.
 * @param {Card} card
 * @param {string} name For a state.
 * @param {Container} [container]
 * @returns {{ at: Address, inserts?: boolean, joins?: boolean, isKeyed?: boolean }}
 */
export function placeIn(card, name, container = containersOf(card).at(-1)) {
  const step = card.address.at(-1);
  if (isEmpty(card) && typeof step === "number") return { at: card.address };
  if (!container) {
    const isListed =
      card.parent && typeof step === "number" && containersOf(card.parent).some(({ form }) => form === "list");
    return isListed ? { at: card.address.with(-1, step + 1), inserts: true } : { at: card.address, joins: true };
  }
  const { address, form, part } = container;
  if (form === "list") return { at: [...address, part?.items?.length ?? 0], inserts: true };
  if (form === "map")
    return { at: [...address, freeName(name, part?.fields?.map(([key]) => key) ?? [])], isKeyed: true };
  const child = editor.cards.get(keyOf(address));
  if (!child || isEmpty(child)) return { at: address };
  return child.kind.name === "sequence" ? placeIn(child, name) : { at: address, joins: true };
}

/**
 * @param {ReturnType<typeof placeIn>} place
 * @param {string} text
 * @returns {Edit}
 */
function putAt({ at, inserts, joins }, text) {
  if (!joins) return { do: "put", at, text, inserts };
  return { do: "put", at, with: at, text: `ai.sequence {\n\t$,\n\t${text.replaceAll("\n", "\n\t")},\n}` };
}

/** @param {Kind} kind */
async function addKind(kind) {
  let joins = false;
  const outcome = await edit(`adding ${kind.name}`, () => {
    const card = selectedCard();
    if (!card) return;
    const place = placeIn(card, kind.name);
    joins = Boolean(place.joins);
    return [...provide(kind.needs), putAt(place, template(kind.schema.example).replace("$", "{}"))];
  });
  selectResult(outcome?.address ? [...outcome.address, ...(joins ? [1] : [])] : editor.selected);
}

/** @param {TableSchema} role */
const wordFor = (role) => (role.fields.length > 0 ? role.name.toLowerCase() : "branch");

/** @param {Container} container */
export function addChild(container) {
  const word = wordFor(container.role);
  return change(
    `adding a ${word}`,
    (card) => {
      const { at, inserts, isKeyed } = placeIn(card, word, container);
      const name = quoted(
        freeName(
          word,
          card.children.map((child) => child.name),
        ),
      );
      return [{ do: "put", at, inserts, text: isKeyed ? "{}" : `{\n\tname = ${name},\n}` }];
    },
    nameField,
  );
}

/** @param {Card} card */
export const newChildren = (card) =>
  containersOf(card)
    .filter(({ form }) => form !== "single")
    .map((container) => ({ name: wordFor(container.role), container }));

/**
 * @param {string} title
 * @param {PaletteEntry[]} entries
 */
function offer(title, entries) {
  Object.assign(editor, { palette: { title, entries, search: "", active: 0 }, focus: "palette" });
  changed();
}

/** @type {(kind: Kind, choose: () => unknown) => PaletteEntry} */
const entryFor = ({ name, about }, choose) => ({ name, about, icon: name, choose });

export function offerAdding() {
  const card = selectedCard();
  if (!card) return;
  const own = newChildren(card).map(({ name, container }) => {
    const about = `With a name and conditions: ${container.role.noun}.`;
    return { name, about, icon: "plus", choose: () => addChild(container) };
  });
  const kinds = editor.language.kinds.filter((kind) => kind.isBehaviour);
  offer("Add", [...own, ...kinds.map((kind) => entryFor(kind, () => addKind(kind)))]);
}

/** Those of its fields that only its parent understands, such as an option's weight or a state's transitions. */
const roleFields = (/** @type {Card} */ { role, part }) =>
  role.fields.map(({ name }) => name).filter((name) => partAt(part, name));

/** A state has no conditions, so a behaviour with any becomes the `run` of one. */
const isGated = (/** @type {import("../protocol.js").Part | undefined} */ part) =>
  ["start", "when"].some((name) => partAt(part, name));

/**
 * What its parent understands stays outermost.
 * @param {Card} card
 * @param {Kind} kind
 * @returns {Edit}
 */
function wrapping(card, kind) {
  const own = roleFields(card);
  const isOfRun = own.length > 0 && partAt(card.part, "run");
  const at = isOfRun ? [...card.address, "run"] : card.address;
  const needsState = kind.name === "machine" && isGated(partAt(editor.outline?.root, ...at));
  const text = template(kind.schema.example).replace("$", () => (needsState ? "{ run = $ }" : "$"));
  return { do: "put", at, with: at, text, keeps: own.length > 0 && !isOfRun ? ["name", ...own] : [] };
}

export function offerWrapping() {
  /** @param {Kind} kind */
  const wrap = (kind) =>
    change(`wrapping in ${kind.name}`, (card) => [
      ...provide(kind.needs),
      wrapping(card.parent ? card : (card.children[0] ?? card), kind),
    ]);
  const kinds = editor.language.kinds.filter((kind) => kind.isBehaviour && kind.schema.example.includes("$"));
  offer(
    "Wrap in",
    kinds.map((kind) => entryFor(kind, () => wrap(kind))),
  );
}

/** @param {Card} card */
export function canUnwrap(card) {
  const { children, address, parent } = card;
  // A state's transitions or an option's scores would be lost.
  if (roleFields(card).length > 0) return false;
  const isInList = parent && typeof address.at(-1) === "number" && containersOf(parent)[0]?.form === "list";
  return Boolean(parent) && (children.length === 1 || (children.length > 1 && Boolean(isInList)));
}

export const unwrap = () =>
  change("the unwrapping", (card) => {
    if (!canUnwrap(card)) return void announce("This behaviour cannot be unwrapped.");
    const [first, ...rest] = card.children;
    const after = rest.map((child, index) => {
      const at = card.address.with(-1, Number(card.address.at(-1)) + 1 + index);
      return { do: "put", at, with: child.address, text: "$", inserts: true };
    });
    return [...after, { do: "put", at: card.address, with: first.address, text: "$" }];
  });

/** @param {Card} card */
export const isState = (card) => card.role.fields.some(({ name }) => name === "transitions");

/**
 * A state takes the transitions to it along.
 * @param {Card} card
 * @returns {Edit[]}
 */
function removalOf(card) {
  const [machine, name] = [card.parent, mapKeyOf(card)];
  if (!machine || !isState(card)) return [{ do: "remove", at: card.address }];
  const others = machine.children.filter((state) => state !== card);
  const lists = [[...machine.address, "any"], ...others.map((state) => [...state.address, "transitions"])];
  const ways = lists.flatMap((list) =>
    (partAt(editor.outline?.root, ...list)?.items ?? []).flatMap((way, index) =>
      partAt(way, "to")?.value === name ? [{ do: "remove", at: [...list, index] }] : [],
    ),
  );
  const wasFirst = partAt(machine.part, "initial")?.value === name && others.length > 0;
  const initial = wasFirst
    ? [{ do: "put", at: [...machine.address, "initial"], text: quoted(others[0].name ?? "") }]
    : [];
  return [...ways, ...initial, { do: "remove", at: card.address }];
}

export const remove = () => change("the deletion", removalOf);

export function copy() {
  const { part, name = null } = selectedCard() ?? {};
  // A local's name would mean nothing in another file.
  clipboard = { text: sourceOf(part?.generator ? part.written : (part?.made ?? part?.written)), name };
  navigator.clipboard?.writeText(clipboard.text).catch(() => {});
  announce("Copied.");
}

/**
 * @param {ReturnType<typeof placeIn>} place
 * @param {string | null | undefined} name
 */
function nameOfCopy({ at, isKeyed }, name) {
  const taken = cardAround(at.slice(0, -1))?.children.map((child) => child.name) ?? [];
  return name && !isKeyed && taken.includes(name) ? freeName(name, taken) : undefined;
}

export const paste = (text = clipboard.text) =>
  change("the pasting", (card) => {
    const name = /^[\w. ]*\{\s*name = ["'](.*?)["']/.exec(text)?.[1];
    const place = placeIn(card, name ?? (text === clipboard.text ? clipboard.name : null) ?? "copy");
    return text.trim() === ""
      ? undefined
      : [{ ...putAt(place, text), name: place.joins ? undefined : nameOfCopy(place, name) }];
  });

export const duplicate = () =>
  change("the duplicate", (card) => {
    const { parent, address, name } = card;
    if (!parent) return;
    const isListed = typeof address.at(-1) === "number" && containersOf(parent)[0]?.form === "list";
    const place = isListed
      ? { at: address.with(-1, Number(address.at(-1)) + 1), inserts: true }
      : placeIn(parent, name ?? "copy");
    if (place.joins)
      return [
        { do: "put", at: address, with: address, text: `ai.sequence {\n\t$,\n\t${sourceOf(card.part.written)},\n}` },
      ];
    return [{ ...putAt(place, "$"), with: address, name: nameOfCopy(place, name) }];
  });

/** @param {ReturnType<typeof placeIn>} place */
export const moveTo = (place) =>
  change("the move", ({ address, part }) => {
    if (place.joins) return [putAt(place, sourceOf(part.written)), { do: "remove", at: address }];
    return [{ do: "move", from: address, to: place.isKeyed && isGated(part) ? [...place.at, "run"] : place.at }];
  });

/** @param {1 | -1} way */
export const shift = (way) =>
  change("the move", ({ address }) => {
    const index = address.at(-1);
    const count = partAt(editor.outline?.root, ...address.slice(0, -1))?.items?.length ?? 0;
    if (typeof index !== "number" || index + way < 0 || index + way >= count) return;
    return [{ do: "move", from: address, to: address.with(-1, index + (way > 0 ? 2 : -1)) }];
  });

/** It is never taken until it has been given a reason. */
export const connectTo = (/** @type {Card} */ target) =>
  change(
    "the transition",
    ({ address, part }) => {
      const at = [...address, "transitions", partAt(part, "transitions")?.items?.length ?? 0];
      return [{ do: "put", at, inserts: true, text: `{ to = ${quoted(target.name ?? "")}, when = false }` }];
    },
    (address) => fieldId([...address, "when"]),
  );

export function offerTransition() {
  const card = selectedCard();
  if (!card?.parent || !isState(card)) return;
  /** @type {(state: Card) => PaletteEntry} */
  const entry = (state) => ({ name: state.name ?? "", about: "", icon: "sequence", choose: () => connectTo(state) });
  offer("Transition to", card.parent.children.map(entry));
}

export const focusName = () => select(editor.selected, nameField(editor.selected));

/** @param {Card | undefined} card */
export function toggleFold(card = selectedCard()) {
  if (card && card.children.length > 0 && !editor.folded.delete(card.path)) editor.folded.add(card.path);
  if (card) select(card.address);
}
