// The control for each type of field.

import { h } from "../dom.js";
import { sentence } from "../format.js";
import { icon, iconButton } from "../icons.js";
import { changed } from "../state.js";
import { fieldId, isState, provide } from "./actions.js";
import { openCode } from "./code.js";
import { editField, mistakesAt } from "./input.js";
import { EXPRESSIONS, isCode, quoted, shownText, toLua } from "./lua.js";
import {
  cardAround,
  declaredKeys,
  editor,
  freeName,
  keyOf,
  kindNamed,
  mapKeyOf,
  partAt,
  roleIn,
  sourceOf,
} from "./model.js";
import { edit } from "./sync.js";

/** @import { Children, View } from "../dom.js" */
/** @import { Address } from "./model.js" */
/** @import { Edit } from "./sync.js" */
/** @import { Field, FieldType, Part, TableSchema } from "../protocol.js" */

/** @typedef {{ type: FieldType, address: Address, label: string, usual?: number | null }} Slot */

const FUNCTIONS = [
  "distance(",
  "line_of_sight(",
  "path_length(",
  "influence(",
  "free_slots(",
  "time_since(",
  "runs_since(",
  "running(",
  "held_for(",
  "random(",
  "math.min(",
  "math.max(",
  "math.abs(",
];
/** The types of a key, each with its first value. */
const DECLARATIONS = {
  number: "0",
  flag: "false",
  text: '""',
  vector: "vector.zero",
  agent: "ai.agent",
  table: "{}",
  meter: "ai.meter { rate = 1, min = 0, max = 100 }",
};
const ACHIEVE = "(achieve)";
/** What one member of each of these fields is called. */
const MEMBERS = {
  memory: "key",
  config: "key",
  world: "key",
  data: "key",
  on: "handler",
  replace: "stand-in",
  steps: "step",
  points: "point",
  bars: "bar",
  slots: "slot",
  links: "link",
};
const TRIGGERS = ["on", "after", "result"];

/** @param {Address} address */
const partOf = (address) => partAt(editor.outline?.root, ...address);

/**
 * @param {Address} address
 * @param {string} label
 * @param {Edit[]} edits
 */
async function change(address, label, edits, focus = "") {
  if (await edit(label, () => edits, address)) editor.focus = focus || null;
  changed();
}

/** @param {Address} address */
function statesAround(address) {
  const card = cardAround(address);
  const machine = card && isState(card) && address[card.address.length] === "transitions" ? card.parent : card;
  return machine?.children.flatMap((child) => mapKeyOf(child) ?? []) ?? [];
}

/** Whether it is a step of a planner's method: a task's name, or `ai.achieve`. */
const isStep = (/** @type {FieldType} */ { is, of }) => is === "either" && of[0].is === "name";

/**
 * The steps that a method can have, each a name and its Lua.
 * @param {Address} address
 */
function stepsAround(address) {
  const owner = cardAround(address);
  const tasks = owner?.parent?.children.filter((card) => card !== owner && card.role.name === "Task") ?? [];
  return [
    ...tasks.flatMap(({ name }) => (name ? [[name, quoted(name)]] : [])),
    [ACHIEVE, kindNamed("achieve")?.schema.example ?? ""],
  ];
}

/**
 * The edits that write a new value, with the keys that it names and the brain lacks.
 * @param {FieldType} type
 * @param {Address} at
 * @param {string} [key]
 * @returns {Edit[]}
 */
function creation(type, at, key = "") {
  const { is, of } = type;
  if (isStep(type)) return [{ do: "put", at, text: stepsAround(at)[0][1], inserts: true }];
  if (is === "either") return creation(of[0], at, key);
  if (is === "key") return [...provide([["memory.value", of]]), { do: "put", at, text: '"value"', inserts: true }];
  const parameters =
    is === "function" ? [...(/\((.*?)\)/.exec(of)?.[1].matchAll(/(\w+):/g) ?? [])].map(([, name]) => name) : [];
  /** @type {Record<string, string>} */
  const texts = {
    function: `function(${parameters.join(", ")})\nend`,
    flag: "true",
    text: quoted(key || "name"),
    vector: "vector.zero",
    declaration: "0",
    any: at.at(-2) === "replace" ? "{}" : "1",
  };
  /** @type {TableSchema | undefined} */
  const schema = is === "table" ? of : undefined;
  const text = schema?.example.replace("$", quoted(statesAround(at)[0] ?? "")) ?? texts[is] ?? "1";
  const keys = (schema?.fields ?? []).flatMap(({ name, holds }) => {
    const named = holds.is === "key" && new RegExp(`\\b${name} = "(\\w+)"`).exec(text);
    return named ? [[`memory.${named[1]}`, holds.of]] : [];
  });
  // To look around takes a body, and a key for each one that is found.
  const isNearby = schema?.name === "Nearby";
  const found = isNearby && !partOf(at.with(-1, "as")) ? [{ do: "put", at: at.with(-1, "as"), text: '"other"' }] : [];
  if (isNearby) keys.push(["body", "{}"], ...found.map(() => ["memory.other", "ai.agent"]));
  return [...provide(keys), ...found, { do: "put", at, text, inserts: true }];
}

/**
 * Declares the lanes that an item names and its action list lacks.
 * @param {Address} address
 * @param {string} text
 * @returns {Edit[]}
 */
function newLanes(address, text) {
  const list = cardAround(address)?.parent;
  const declared = partAt(list?.part, "lanes");
  if (list?.kind.name !== "actions" || isCode({ is: "words" }, declared)) return [];
  const [known, named] = [shownText({ is: "words" }, declared), text].map((words) =>
    words
      .split(",")
      .map((word) => word.trim())
      .filter(Boolean),
  );
  const all = [...new Set([...known, ...named])];
  return all.length > known.length
    ? [{ do: "put", at: [...list.address, "lanes"], text: `{ ${all.map(quoted).join(", ")} }` }]
    : [];
}

/**
 * @param {Slot} slot
 * @param {string} text
 * @returns {Edit[] | undefined}
 */
function writing({ type, address }, text) {
  const part = partOf(address);
  if (text.trim() === "") return part ? [{ do: "remove", at: address }] : undefined;
  const isNewKey = type.is === "key" && /^[a-z_]\w*$/i.test(text) && !isCode(type, part);
  const never = [...address.slice(0, -1), "when"];
  // A new transition has `when = false`, until it is given another reason.
  const isWaiting =
    TRIGGERS.includes(String(address.at(-1))) && partOf(never.with(-1, "to")) && partOf(never)?.value === false;
  return [
    ...(address.at(-1) === "lanes" && !isCode(type, part) ? newLanes(address, text) : []),
    ...(isNewKey ? provide([[`memory.${text}`, type.of]]) : []),
    { do: "put", at: address, text: isCode(type, part) ? text : toLua(type, text) },
    ...(isWaiting ? [{ do: "remove", at: never }] : []),
  ];
}

/** @param {Slot} slot */
function textInput(slot) {
  const { type, address, label, usual } = slot;
  const [part, isExpression] = [partOf(address), EXPRESSIONS.includes(type.is)];
  const names = () => [...editor.cards.values()].flatMap(({ name }) => name ?? []);
  const words = isExpression ? () => [...declaredKeys(), ...FUNCTIONS] : { key: declaredKeys, name: names }[type.is];
  const [text, code] = [shownText(type, part), isCode(type, part)];
  if (text.includes("\n")) return codeButton(part?.written, text, label);
  const computed = code && typeof part?.value === "string" ? part.value : undefined;
  const edits = (/** @type {string} */ typed) => writing(slot, typed);
  return editField({
    address,
    label,
    text,
    edits,
    words,
    hasValue: isExpression && type.is !== "assignments" && (code ? computed !== undefined : text !== ""),
    computed,
    isCode: code,
    placeholder: String(usual ?? ""),
  });
}

/** @type {(span: import("../protocol.js").Span | undefined, text: string, label: string) => View} */
export const codeButton = (span, text, label) =>
  h(
    "button.snippet",
    { "aria-label": `Code of ${label}`, onclick: () => openCode(span) },
    icon("code"),
    h("code", {}, text.replace(/\s+/g, " ").slice(0, 80)),
  );

/**
 * @param {Slot} slot
 * @param {string[][]} options Each a name and its Lua.
 * @param {string} current
 */
function choice(slot, options, current) {
  const { address, label } = slot;
  /** @param {{ currentTarget: HTMLInputElement }} event */
  const onchange = ({ currentTarget: { value } }) => {
    const text = options.find(([name]) => name === value)?.[1] ?? "";
    change(address, `the ${label}`, writing({ ...slot, type: { is: "any" } }, text) ?? []);
  };
  const names = [...new Set([...options.map(([name]) => name), current])];
  return h(
    "select",
    { id: fieldId(address), "aria-label": label, value: current, onchange },
    names.map((name) => h("option", { value: name }, name)),
  );
}

/** @type {(slot: Slot) => View} */
const removeButton = ({ address, label }) =>
  iconButton("close", `Remove ${label}`, () => change(address, `removing ${label}`, [{ do: "remove", at: address }]));

/** @type {(label: string, onclick: () => unknown, name?: string) => View} */
const addButton = (label, onclick, name = label) =>
  h("button.small.quiet.add", { "aria-label": `Add ${name}`, onclick }, icon("plus"), label);

/**
 * @param {Address} address
 * @param {string} label
 * @param {(name: string) => unknown} [then]
 */
export function keyInput(address, label, then) {
  const edits = (/** @type {string} */ to) =>
    to.trim() === "" ? undefined : [{ do: "rename", at: address, to: to.trim() }];
  return editField({ address: [...address, "@key"], label, text: String(address.at(-1)), edits, then });
}

/** @param {Slot} slot */
function declaration(slot) {
  const { value, kind, items } = partOf(slot.address) ?? {};
  const plain =
    typeof value === "object" ? "vector" : { number: "number", boolean: "flag", string: "text" }[String(typeof value)];
  const is = kind ?? (items ? "table" : (plain ?? "number"));
  const types = choice({ ...slot, label: `type of ${slot.label}` }, Object.entries(DECLARATIONS), is);
  const meter = is === "meter" && kindNamed(is)?.schema;
  const input = !kind && control({ ...slot, type: { is: is === "table" ? "any" : is } });
  return [
    { ...types, props: { ...types.props, id: null } },
    input,
    meter && h("div.nested", {}, fieldRows(meter.fields, slot.address)),
  ];
}

/** @type {(card: import("./model.js").Card | undefined) => string[]} */
const namesBelow = (card) =>
  card?.children.flatMap((child) => [...(child.name ? [child.name] : []), ...namesBelow(child)]) ?? [];

/** @param {Slot} slot */
function collection({ type, address, label }) {
  const part = partOf(address);
  const steps =
    type.is === "list" ? (part?.items ?? []).map((_, index) => index) : (part?.fields ?? []).map(([name]) => name);
  const noun =
    type.of.is === "table" ? type.of.of.noun.replace(/^an? /, "") : (Reflect.get(MEMBERS, label) ?? `to ${label}`);
  const rows = steps.map((step) => {
    const slot = {
      type: type.of,
      address: [...address, step],
      label: typeof step === "number" ? `${noun} ${step + 1}` : step,
    };
    const earlier = () =>
      change(slot.address, "the move", [{ do: "move", from: slot.address, to: [...address, Number(step) - 1] }]);
    const head = typeof step === "number" ? h("span.label", {}, slot.label) : keyInput(slot.address, `name of ${step}`);
    const buttons = [
      typeof step === "number" && step > 0 && iconButton("up", `Move ${slot.label} up`, earlier),
      removeButton(slot),
    ];
    const props = {
      key: step,
      role: "group",
      "aria-label": slot.label,
      is: { inherited: partOf(slot.address)?.isInherited },
    };
    return h(
      "div.member",
      props,
      head,
      control(slot),
      h("span.buttons", {}, buttons),
      mistakesAt(slot.address),
      mistakesAt([...slot.address, "@key"]),
    );
  });
  const replaceable =
    label === "replace" ? namesBelow(cardAround(address)).filter((name) => !steps.map(String).includes(name)) : null;
  const add = () => {
    const key =
      replaceable?.[0] ??
      freeName(noun.startsWith("to ") ? "name" : noun, [
        ...steps.map(String),
        ...declaredKeys().map((one) => one.replace(/.*\./, "")),
      ]);
    const at = [...address, type.is === "list" ? steps.length : key];
    change(
      address,
      `adding ${noun}`,
      creation(type.of, at),
      fieldId(type.is === "list" ? [...at, type.of.of?.fields?.[0].name ?? 0] : [...at, "@key"]),
    );
  };
  return h(
    "div.nested.members",
    {},
    rows,
    replaceable?.length !== 0 && addButton(noun, add, noun === "key" && label !== "memory" ? `${label} key` : noun),
  );
}

/**
 * Of several types, the one that the value has.
 * @param {FieldType} type
 * @param {Part | undefined} part
 * @returns {FieldType}
 */
function fitting(type, part) {
  if (type.is !== "either") return type;
  const is = part?.items?.length && !part.kind ? "list" : part?.items ? "table" : "";
  return type.of.find((/** @type {FieldType} */ one) => one.is === is) ?? type.of[0];
}

/**
 * @param {Slot} given
 * @returns {Children}
 */
function control(given) {
  const part = partOf(given.address);
  const slot = { ...given, type: fitting(given.type, part) };
  const { type, address, label } = slot;
  const create = (/** @type {FieldType} */ wanted) => async () => {
    await change(
      address,
      `adding ${label}`,
      creation(wanted, address).map((one) => ({ ...one, inserts: false })),
    );
    if (wanted.is === "function") openCode(partOf(address)?.made);
  };
  if (part?.isFunction) return codeButton(part.made ?? part.byCode, sourceOf(part.written) || "function", label);
  if (part?.behaviour) return h("span.hint", {}, "On the canvas");
  if (part?.byCode) return codeButton(part.byCode, `set by code: ${shownText({ is: "text" }, part)}`, label);
  if (type.is === "function") return addButton(label, create(type));
  if (type.is === "declaration") return declaration(slot);
  if (isStep(given.type) && (part?.isLiteral || part?.kind === "achieve")) {
    const condition =
      part.kind && textInput({ type: { is: "condition" }, address: [...address, 0], label: `condition of ${label}` });
    return [
      choice(slot, stepsAround(address), part.kind ? ACHIEVE : String(part.value)),
      condition,
      mistakesAt([...address, 0]),
    ];
  }
  if (type.is === "curve") {
    const curves = editor.language.kinds.filter(({ name }) => name.startsWith("curve."));
    const options = [
      ["default", ""],
      ...curves.map(({ name, schema }) => [name.slice("curve.".length), schema.example]),
    ];
    const { schema } = kindNamed(part?.kind) ?? {};
    const points = schema?.items && collection({ type: { is: "list", of: schema.items }, address, label: "points" });
    return [
      choice(slot, options, part?.kind?.slice("curve.".length) ?? "default"),
      points || (schema && h("div.nested", {}, fieldRows(schema.fields, address))),
    ];
  }
  if (type.is === "table") {
    if (!part && type.of.noun !== "options") return addButton(label, create(type));
    const items = type.of.items && collection({ type: { is: "list", of: type.of.items }, address, label: "steps" });
    return h("div.nested", {}, fieldRows(type.of.fields, address), items);
  }
  if (type.is === "map" || (type.is === "list" && !["text", "number"].includes(type.of.is))) return collection(slot);
  if (type.is === "state") {
    const options = statesAround(address).map((name) => [name, quoted(name)]);
    return choice(
      slot,
      address.at(-1) === "to" ? [...options, ["(previous)", "ai.PREVIOUS"]] : options,
      String(part?.value ?? "(previous)"),
    );
  }
  if (type.is === "choice" && given.type.is !== "either") {
    return choice(
      slot,
      [["none", ""], ...type.of.map((/** @type {string} */ word) => [word, quoted(word)])],
      String(part?.value ?? "none"),
    );
  }
  if (type.is === "flag" && !isCode(type, part)) {
    const checked = part?.value === true;
    const isDeclared =
      typeof address.at(-2) === "string" && ["memory", "config", "world", "data"].includes(String(address.at(-2)));
    const onchange = () =>
      change(
        address,
        `the ${label}`,
        writing(slot, checked ? (isDeclared || part?.isInherited ? "false" : "") : "true") ?? [],
      );
    return h("input", { type: "checkbox", id: fieldId(address), "aria-label": label, checked, onchange });
  }
  const table = given.type.is === "either" && given.type.of.find((/** @type {FieldType} */ one) => one.is === "table");
  return [textInput(slot), table && iconButton("down", `Make ${label} ${table.of.noun}`, create(table))];
}

/**
 * A row for each field that holds no behaviour.
 * @param {Field[]} fields
 * @param {Address} owner
 * @param {boolean} [arePositional]
 * @returns {View[]}
 */
export function fieldRows(fields, owner, arePositional) {
  return fields.flatMap(({ name, holds, about, default: usual }, index) => {
    if (roleIn(holds) && name !== "links") return [];
    const slot = { type: holds, address: [...owner, arePositional ? index : name], label: name, usual };
    const part = partOf(slot.address);
    if (holds.is === "table" && holds.of.noun === "options") return fieldRows(holds.of.fields, slot.address);
    const source =
      part?.isInherited && iconButton("layers", `${name} comes from extends: show it`, () => openCode(part.written));
    const canGo = part && !part.isInherited && (part.isFunction || fitting(holds, part).is === "table");
    return h(
      "div.row",
      { key: keyOf(slot.address), role: "group", "aria-label": `${name} field`, is: { given: part } },
      h("span.label", {}, name),
      control(slot),
      (source || canGo) && h("span.buttons", {}, source, canGo && removeButton(slot)),
      h("p.about", {}, sentence(about)),
      mistakesAt(slot.address),
    );
  });
}
