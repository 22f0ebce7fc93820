// The brain that is being edited, as a tree of behaviours over the parts of its definition.

/** @import { FieldType, Kind, Language, Mistake, Outline, Part, Renamed, Span, TableSchema } from "../protocol.js" */

/** @typedef {(string | number)[]} Address The way from the brain to a part. */

/**
 * @typedef {object} Card One behaviour.
 * @property {Part} part
 * @property {Address} address
 * @property {string} key Its address as text.
 * @property {Kind} kind
 * @property {string} path As the running game knows it.
 * @property {string | null} name
 * @property {TableSchema} role The fields that its parent gives it.
 * @property {Card | null} parent
 * @property {Card[]} children
 */

/** @typedef {{ address: Address, form: "list" | "map" | "single", role: TableSchema, part: Part | undefined }} Container */
/** @typedef {{ name: string, about: string, icon: string, choose: () => unknown }} PaletteEntry */

/** @type {TableSchema} */
const NO_FIELDS = { name: "", noun: "", fields: [], items: null, example: "{}" };

export const editor = {
  /** @type {Language} */
  language: { kinds: [], behaviour: NO_FIELDS, brain: NO_FIELDS },
  /** @type {Outline | null} */
  outline: null,
  /** @type {Map<string, Card>} Depth first. */
  cards: new Map(),
  /** @type {Address} */
  selected: [],
  /** @type {string | null} The path of what the user has selected since the last edit was sent. */
  selectedMeanwhile: null,
  /** @type {Set<string>} By path. */
  folded: new Set(),
  search: "",
  /** @type {{ title: string, entries: PaletteEntry[], search: string, active: number } | null} */
  palette: null,
  /** @type {Map<string, Mistake[]>} By address. */
  mistakes: new Map(),
  /** @type {Map<string, string | null>} Of the expressions on show, for the chosen agent. */
  values: new Map(),
  /** @type {(Renamed & { label: string })[]} Those that left the old name somewhere, until dismissed or undone. */
  unfinished: [],
  /** @type {string | null} The id of the element to focus, once it is there. */
  focus: null,
};

/** @param {Address} address */
export const keyOf = (address) => JSON.stringify(address);

/**
 * @param {Part | null | undefined} part
 * @param {...(string | number)} steps
 * @returns {Part | undefined}
 */
export function partAt(part, ...steps) {
  if (!part || steps.length === 0) return part ?? undefined;
  const [step, ...rest] = steps;
  return partAt(
    typeof step === "number" ? part.items?.[step] : part.fields?.find(([name]) => name === step)?.[1],
    ...rest,
  );
}

/** @param {string | undefined} name */
export const kindNamed = (name) => editor.language.kinds.find((kind) => kind.name === name);

/**
 * @param {FieldType | null | undefined} type
 * @returns {TableSchema | undefined}
 */
export function roleIn(type) {
  if (type?.is === "either") return type.of.map(roleIn).find(Boolean);
  return type?.is === "behaviour" ? type.of : ["list", "map"].includes(type?.is ?? "") ? roleIn(type?.of) : undefined;
}

/**
 * @param {Part} part
 * @param {Address} address
 * @param {Card | null} parent
 */
function gather(part, address, parent) {
  const kind = kindNamed(part.behaviour?.kind);
  if (part.behaviour && kind) {
    const step = address[parent?.address.length ?? 0];
    const { fields = [], items } = parent?.kind.schema ?? {};
    const role = parent ? roleIn(fields.find(({ name }) => name === step)?.holds ?? items) : editor.language.brain;
    const { path, name } = part.behaviour;
    /** @type {Card} */
    const card = {
      part,
      address,
      key: keyOf(address),
      kind,
      path,
      name,
      role: role ?? NO_FIELDS,
      parent,
      children: [],
    };
    editor.cards.set(card.key, card);
    parent?.children.push(card);
    parent = card;
  }
  part.items?.forEach((item, index) => gather(item, [...address, index], parent));
  part.fields?.forEach(([name, field]) => gather(field, [...address, name], parent));
}

/** @type {Map<string, Uint8Array>} */
const encoded = new Map();

/** @param {Outline} outline */
export function adopt(outline) {
  const { path, part } = selectedCard() ?? {};
  const isFromOutside = outline.outside !== editor.outline?.outside;
  Object.assign(editor, { outline, cards: new Map() });
  encoded.clear();
  if (outline.root) gather(outline.root, [], null);
  // Its position may have changed, but not its name.
  const same = isFromOutside && part?.behaviour?.name && [...editor.cards.values()].find((card) => card.path === path);
  if (same) editor.selected = same.address;
}

/** @param {Address} address */
export function cardAround(address) {
  for (let length = address.length; length > 0; length--) {
    const card = editor.cards.get(keyOf(address.slice(0, length)));
    if (card) return card;
  }
  return editor.cards.get("[]");
}

export const selectedCard = () => cardAround(editor.selected);

/** @param {Span | undefined} span */
export function sourceOf(span) {
  if (!span) return "";
  const bytes = encoded.get(span.file) ?? new TextEncoder().encode(editor.outline?.files[span.file] ?? "");
  encoded.set(span.file, bytes);
  return new TextDecoder().decode(bytes.subarray(span.start, span.end));
}

/** @param {Span} span */
export const lineOf = (span) => sourceOf({ ...span, start: 0, end: span.start }).split("\n").length;

/** @param {Card} card */
export const isEmpty = ({ part }) => sourceOf(part.written) === "{}";

/** The key under which its parent has it, if it is a state or the like. */
export function mapKeyOf(/** @type {Card} */ { address, parent }) {
  const step = address.at(-1);
  return typeof step === "string" && address.length === (parent?.address.length ?? -9) + 2 ? step : null;
}

/**
 * Where children can go.
 * @param {Card} card
 * @returns {Container[]}
 */
export function containersOf({ kind, part, address }) {
  const { fields, items } = kind.schema;
  const [role, isPositional] = [roleIn(items), kind.form === "arguments"];
  if (role && fields.some(({ name }) => name === "node")) {
    const step = partAt(part, "node") ? "node" : 0;
    return [{ address: [...address, step], form: "single", role, part: partAt(part, step) }];
  }
  if (role) return [{ address, form: "list", role, part }];
  return fields.flatMap(({ name, holds }, index) => {
    const [inner, step] = [roleIn(holds), isPositional ? index : name];
    const form = holds.is === "list" || holds.is === "map" ? holds.is : "single";
    return inner ? [{ address: [...address, step], form, role: inner, part: partAt(part, step) }] : [];
  });
}

/**
 * @param {string} wanted
 * @param {(string | null)[]} taken
 */
export function freeName(wanted, taken) {
  const stem = wanted.replace(/_\d+$/, "");
  for (let number = 1; ; number++) {
    const name = number === 1 ? wanted : `${stem}_${number}`;
    if (!taken.includes(name)) return name;
  }
}

/** Every key that an expression can name, as it is written there. */
export function declaredKeys() {
  const groups = ["memory", "config", "world", "data"];
  const declared = [...editor.cards.values()].flatMap(({ part }) =>
    groups.flatMap(
      (group) => partAt(part, group)?.fields?.map(([key]) => (group === "memory" ? key : `${group}.${key}`)) ?? [],
    ),
  );
  const body = partAt(editor.outline?.root, "body");
  return [
    ...new Set([
      ...declared,
      ...(body ? ["position", "heading"] : []),
      ...(partAt(body, "radius") ? ["velocity"] : []),
    ]),
  ];
}
