// The form of the selected behaviour.

import { h } from "../dom.js";
import { sentence } from "../format.js";
import { icon, iconButton } from "../icons.js";
import { changed } from "../state.js";
import { saveBar } from "../tune/tab.js";
import { addChild, newChildren, select } from "./actions.js";
import { titleOf } from "./cards.js";
import { openCode } from "./code.js";
import { editField, finishFields, mistakesAt } from "./input.js";
import { isCode, quoted, shownText } from "./lua.js";
import { editor, lineOf, mapKeyOf, partAt, selectedCard, sourceOf } from "./model.js";
import { showBrain } from "./sync.js";
import { codeButton, fieldRows, keyInput } from "./widgets.js";

/** @import { Card } from "./model.js" */
/** @import { Field, Frame, Span } from "../protocol.js" */

/** The sections of the fields that every behaviour has, each with the field that it begins at. */
const SECTIONS = [
  ["When it runs", "start"],
  ["Functions", "on_enter"],
  ["Keys", "memory"],
  ["Inheritance", "extends"],
];

/** @type {Map<string, boolean>} The sections that the user has opened or closed. */
const toggled = new Map();

/**
 * @param {Card} card
 * @param {string} title
 * @param {Field[]} fields
 * @param {boolean} [isMain]
 */
function section(card, title, fields, isMain) {
  const key = `${card.key} ${title}`;
  const isOpen = toggled.get(key) ?? (isMain || fields.some(({ name }) => partAt(card.part, name)));
  const rows = isOpen
    ? fieldRows(fields, card.address, card.kind.form === "arguments" && fields === card.kind.schema.fields)
    : [];
  if (isOpen && rows.length === 0) return null;
  const toggle = h(
    "button.caption",
    { "aria-expanded": isOpen, onclick: () => (toggled.set(key, !isOpen), changed()) },
    icon("chevron"),
    title,
  );
  return h("section", { key: title }, toggle, rows);
}

/** @param {Card} card */
function nameRow(card) {
  const [address, name] = [[...card.address, "name"], partAt(card.part, "name")];
  const isComputed = isCode({ is: "text" }, name);
  /** @param {string} text */
  const edits = (text) => {
    if (text.trim() === "") return name && [{ do: "remove", at: address }];
    if (isComputed) return [{ do: "put", at: address, text }];
    return [
      name?.isLiteral && card.parent
        ? { do: "rename", at: address, to: text }
        : { do: "put", at: address, text: quoted(text) },
    ];
  };
  const isKeyed = mapKeyOf(card) !== null;
  const input = isKeyed
    ? keyInput(
        card.address,
        "name",
        (to) => editor.selected.join() === card.address.join() && (editor.selected = card.address.with(-1, to.trim())),
      )
    : editField({
        address,
        label: "name",
        text: shownText({ is: "text" }, name),
        isCode: isComputed,
        edits,
        then: (to) => card.parent || isComputed || showBrain(to),
      });
  const about = card.parent
    ? editor.language.behaviour.fields[0].about
    : "The game, scenes and saves know the brain by this.";
  return h(
    "div.row.given",
    {},
    h("span.label", {}, "name"),
    input,
    h("p.about", {}, about),
    mistakesAt(isKeyed ? [...card.address, "@key"] : address),
  );
}

/** @param {Card} card */
function origins({ part }) {
  const link = (/** @type {Span | undefined} */ span) =>
    span && h("button.link", { onclick: () => openCode(span) }, `${span.file}:${lineOf(span)}`);
  const { generator, users } = part;
  const more = users && users.count > users.names.length ? ` and ${users.count - users.names.length} more` : "";
  const note = (/** @type {string} */ picture, /** @type {import("../dom.js").Child[]} */ text) =>
    h("p.origin", {}, icon(picture), h("span", {}, text));
  return [
    part.isInherited &&
      note("layers", ["It comes from ", h("code", {}, "extends"), ", and is written at ", link(part.written)]),
    part.byCode && note("code", ["Code puts it here, at ", link(part.byCode)]),
    generator &&
      note("code", [
        ...sentence(`It is made by ${generator.name ? `the function \`${generator.name}\`` : "a function"} at `),
        link(generator.span),
      ]),
    users && note("shared", [`An edit changes it for all that share it: ${users.names.join(", ")}${more}.`]),
  ];
}

/** @param {Frame} frame */
export function formView(frame) {
  const card = selectedCard();
  if (!card) return h("aside.form");
  const { kind, role, part } = card;
  const common = editor.language.behaviour.fields.filter(
    ({ name }) => !kind.schema.fields.some((own) => own.name === name) || kind.form === "arguments",
  );
  const starts = SECTIONS.map(([, first]) => common.findIndex(({ name }) => name === first));
  const shared = SECTIONS.map(([title], index) =>
    section(
      card,
      title,
      common.slice(starts[index], starts[index + 1]),
      card.parent ? title === "When it runs" && kind.name === "behaviour" && role.name !== "State" : title === "Keys",
    ),
  );
  const children = newChildren(card).map(({ name, container }) =>
    h("button.small", { "aria-label": `Add ${name}`, onclick: () => addChild(container) }, icon("plus"), name),
  );
  const view = h(
    "aside.form",
    { "aria-label": "Form", onkeydown: (event) => (event.key === "Escape" ? select(editor.selected) : undefined) },
    h(
      "header",
      {},
      h("span.glyph", {}, icon(kind.name)),
      h(
        "div.who",
        {},
        h("h2", {}, titleOf(card)),
        h("span.kind", {}, card.parent ? (kind.form ? `ai.${kind.name}` : role.noun.replaceAll("`", "")) : "a brain"),
      ),
      part.made && iconButton("code", "Show its Lua", () => openCode(part.made)),
    ),
    h(
      "fieldset.scroll",
      { key: `${editor.outline?.brain} ${card.key}` },
      card.parent && h("p.hint", {}, sentence(kind.about)),
      mistakesAt(card.address),
      origins(card),
      children.length > 0 && h("div.chips", {}, children),
      nameRow(card),
      kind.name === "step" && h("div.row", {}, codeButton(part.made, sourceOf(part.made), "the function")),
      section(card, kind.name, kind.schema.fields, true),
      card.parent
        ? [section(card, role.name, role.fields, true), ...shared]
        : [shared[2], section(card, "Brain", role.fields, true), ...shared.toSpliced(2, 1)],
    ),
    saveBar(frame),
  );
  finishFields();
  return view;
}
